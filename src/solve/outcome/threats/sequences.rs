//! Threat sequences: a side wins by moves that each leave one answer, until one leaves two.
//!
//! It is sound because the sides alternate, so each answer is forced. An answer may make a counter-threat, which the
//! next move must then block. As in Allis's dependency-based search, most threats must use a vertex taken earlier in
//! the sequence. That misses some wins, which the main search then finds.

use smallvec::SmallVec;

use crate::model::bits::Bits;
use crate::model::{Side, Vertex};
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::position::{Position, UNLIMITED};
use crate::solve::outcome::shortcuts::Shortcuts;

/// Larger edges seldom take part in a sequence.
const MAX_EDGE: u32 = 4;
const FILTER_WORDS: usize = 32;
const LANES: usize = 4;

/// How hard to look for a sequence.
#[derive(Clone, Copy, Debug)]
pub struct SequenceEffort {
    pub steps: u32,
    /// So many threats, after the first, need not build on earlier ones.
    pub free_threats: u32,
    /// Whether a threat is tried that does not prepare another at once.
    pub is_thorough: bool,
}

/// A winning sequence.
pub struct Sequence<const WORDS: usize> {
    pub first: Vertex,
    /// One more enemy vertex outside this changes nothing.
    pub zone: Bits<WORDS>,
}

/// A search for the sequences of one side.
pub struct ThreatSearch<'a, const WORDS: usize> {
    /// Filled up with empty sets to a multiple of `LANES`.
    own: Vec<Bits<WORDS>>,
    enemy: &'a [Bits<WORDS>],
    effort: SequenceEffort,
    steps_left: u32,
    /// A bit for the hash of each set of own vertices that was tried.
    tried: [u64; FILTER_WORDS],
    /// The moves of the latest sequence, the last first.
    line: SmallVec<[Vertex; 32]>,
}

/// What taking each vertex would do for the side that makes the threats.
struct Prospects<const WORDS: usize> {
    threatens: Bits<WORDS>,
    /// It makes threats in two edges.
    threatens_twice: Bits<WORDS>,
    /// It makes a threat in an edge that the sequence has already used.
    builds_on: Bits<WORDS>,
    /// It leaves an edge that lacks two, and so prepares another threat.
    prepares: Bits<WORDS>,
    /// It lies in some edge that lacks more than two.
    advances: Bits<WORDS>,
}

impl Goal {
    /// The search for a side, if it has a threat to make and the rules allow sequences.
    #[inline(always)]
    pub fn threat_search<'a, const WORDS: usize>(
        &self,
        position: &'a Position<WORDS>,
        side: Side,
    ) -> Option<ThreatSearch<'a, WORDS>> {
        let [own, enemy] = self.edges_of(side, position);
        let applies = self.allows(Shortcuts::THREAT_SEQUENCES) && position.limit == UNLIMITED;
        if !applies || !own.iter().any(|edge| edge.rest().rest().is_empty()) {
            return None;
        }
        let mut own = own.to_vec();
        own.retain(|edge| edge.len() <= MAX_EDGE);
        own.resize(own.len().next_multiple_of(LANES), Bits::EMPTY);
        Some(ThreatSearch {
            own,
            enemy,
            effort: self.heuristic.sequences,
            steps_left: 0,
            tried: [0; FILTER_WORDS],
            line: SmallVec::new(),
        })
    }
}

impl<const WORDS: usize> ThreatSearch<'_, WORDS> {
    /// A winning sequence after the enemy has taken `lost`. Neither side may have won yet, or be about to.
    #[inline(always)]
    pub fn sequence(&mut self, lost: Bits<WORDS>) -> Option<Sequence<WORDS>> {
        debug_assert!(self.own.iter().all(|edge| edge.len() != 1));
        debug_assert!(self.enemy.iter().all(|edge| !edge.is_within(lost)));
        (self.steps_left, self.tried) = (self.effort.steps, [0; FILTER_WORDS]);
        self.line.clear();
        extend(self, Bits::EMPTY, lost)
    }

    /// The moves of both sides in the sequence that has just been found, up to the completed edge.
    pub fn line(&self) -> Vec<Vertex> {
        self.line.iter().rev().copied().collect()
    }

    /// The vertices that complete an enemy edge, and those with which the enemy would make a threat.
    #[inline(always)]
    fn counter_threats(&self, taken: Bits<WORDS>, answers: Bits<WORDS>) -> (Bits<WORDS>, Bits<WORDS>) {
        let (mut forced, mut risky) = (Bits::EMPTY, Bits::EMPTY);
        for &edge in self.enemy {
            let (left, is_open) = (edge - answers, !edge.meets(taken));
            forced = forced | left.only_if(is_open & left.rest().is_empty());
            risky = risky | left.only_if(is_open & left.rest().rest().is_empty());
        }
        (forced, risky)
    }

    /// It takes four edges at a time and does not branch, so that the compiler uses vector instructions.
    #[inline(always)]
    fn prospects(&self, taken: Bits<WORDS>, answers: Bits<WORDS>) -> Prospects<WORDS> {
        let [mut once, mut twice, mut builds_on, mut prepares, mut advances] = [[Bits::EMPTY; LANES]; 5];
        for edges in self.own.as_chunks::<LANES>().0 {
            for (lane, &edge) in edges.iter().enumerate() {
                let left = (edge - taken).only_if(!edge.meets(answers));
                let pair = left.only_if(left.rest().rest().is_empty());
                (twice[lane], once[lane]) = (twice[lane] | once[lane] & pair, once[lane] | pair);
                builds_on[lane] = builds_on[lane] | pair.only_if(edge.meets(taken));
                prepares[lane] = prepares[lane] | (left - pair).only_if(left.rest().rest().rest().is_empty());
                advances[lane] = advances[lane] | (left - pair);
            }
        }
        let (mut threatens, mut threatens_twice) = (Bits::EMPTY, Bits::union_of(&twice));
        for lane in once {
            (threatens, threatens_twice) = (threatens | lane, threatens_twice | threatens & lane);
        }
        Prospects {
            threatens,
            threatens_twice,
            builds_on: Bits::union_of(&builds_on),
            prepares: Bits::union_of(&prepares),
            advances: Bits::union_of(&advances),
        }
    }

    /// The threats to try, in groups from the most to the least promising. Under a counter-threat, only a threat
    /// that also blocks it will do.
    #[inline(always)]
    fn options(&self, prospects: &Prospects<WORDS>, taken: Bits<WORDS>, forced: Bits<WORDS>) -> [Bits<WORDS>; 4] {
        let &Prospects { threatens, threatens_twice, builds_on, prepares, advances } = prospects;
        if !forced.is_empty() {
            return [forced & threatens, Bits::EMPTY, Bits::EMPTY, Bits::EMPTY];
        }
        let single = if taken.len() <= self.effort.free_threats { threatens } else { builds_on } - threatens_twice;
        let slow = (single & (advances - prepares)).only_if(self.effort.is_thorough);
        [threatens_twice, single & prepares & builds_on, (single & prepares) - builds_on, slow]
    }

    /// Notes a set of own vertices, and returns whether it seems new. A collision only loses a sequence.
    #[inline(always)]
    fn is_new(&mut self, taken: Bits<WORDS>) -> bool {
        let hash = taken.scrambled(1) as usize % (64 * FILTER_WORDS);
        let (word, bit) = (&mut self.tried[hash / 64], 1 << (hash % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    /// The vertices of the edges in which taking `vertex` has made a threat.
    #[inline(always)]
    fn threatening_edges(&self, vertex: Vertex, taken: Bits<WORDS>, answers: Bits<WORDS>) -> Bits<WORDS> {
        let mut vertices = Bits::EMPTY;
        for &edge in &self.own {
            let is_threat = edge.meets(Bits::one(vertex)) & !edge.meets(answers) & (edge - taken).rest().is_empty();
            vertices = vertices | edge.only_if(is_threat);
        }
        vertices
    }
}

/// Goes on from a sequence in which the side has `taken` some vertices, and the enemy the `answers`.
#[multiversion::multiversion(targets("x86_64+popcnt+bmi1+bmi2+lzcnt+avx2"))]
fn extend<const WORDS: usize>(
    search: &mut ThreatSearch<'_, WORDS>,
    taken: Bits<WORDS>,
    answers: Bits<WORDS>,
) -> Option<Sequence<WORDS>> {
    search.steps_left = search.steps_left.checked_sub(1)?;
    let (forced, risky) = search.counter_threats(taken, answers);
    if !forced.rest().is_empty() {
        return None;
    }
    let prospects = search.prospects(taken, answers);
    for first in search.options(&prospects, taken, forced).into_iter().flat_map(Bits::iter) {
        let now = taken.with(first);
        if !search.is_new(now) && !prospects.threatens_twice.has(first) {
            continue;
        }
        let edges = search.threatening_edges(first, now, answers);
        let threats = edges - now;
        if !threats.rest().is_empty() {
            search.line.extend(threats.iter().take(2).chain([first]));
            return Some(Sequence { first, zone: edges | risky });
        }
        if let Some(later) = extend(search, now, answers | threats) {
            search.line.extend(threats.iter().chain([first]));
            return Some(Sequence { first, zone: edges | risky | later.zone });
        }
    }
    None
}
