//! The reasons with which a plan ends: when each holds, and how it is found.

use super::plan::Reason;
use super::rules::{Position, Rules, set_of};
use crate::model::bits::Bits;
use crate::model::{Fewer, Payoff, Side, Turns, Vertex};
use crate::solve::outcome::PairingSearch;

/// A reader has to try every choice from building pairs.
const MAX_BUILDING_PAIRS: u32 = 4;
/// A search for building pairs gives up after trying so many.
const PAIRS_TO_TRY: u32 = 300;

/// The weight of a completed edge in a potential.
const ONE: u128 = 1 << 64;

/// 2^-size, rounded up for a long edge. It at most doubles when the edge loses a vertex, which is all that Erdős and
/// Selfridge need.
pub fn weight(size: u32) -> u128 {
    ONE >> size.min(ONE.ilog2())
}

impl<const WORDS: usize> Rules<'_, WORDS> {
    /// Whether a reason holds in a position in which play goes on.
    pub fn accepts(&self, at: &Position<WORDS>, reason: &Reason) -> bool {
        match reason {
            Reason::Completed | Reason::Stopped => false,
            Reason::Blocked => self.is_blocked(at),
            Reason::Scored => self.has_scored(at),
            Reason::Threats(vertices) => {
                self.blocks_in_time(at).is_some_and(|blocks| vertices.len() > blocks)
                    && set_of(vertices).is_within(self.completions(at, self.prover))
            }
            Reason::Awaited(vertices) => {
                self.held_back(at).is_some_and(|held_back| vertices.len() > held_back)
                    && set_of(vertices).is_within(self.completions(at, self.prover))
            }
            Reason::BlockingPairs(pairs) => {
                let holds_a_pair = |edge: Bits<WORDS>| {
                    self.spend(pairs.len());
                    pairs.iter().any(|&[a, b]| edge.has(a) && edge.has(b))
                };
                self.can_block_by_pairs(at) && self.are_free(at, pairs) && self.live(at, !self.prover).all(holds_a_pair)
            }
            Reason::BuildingPairs(pairs) => {
                self.can_build_by_pairs(at) && self.are_free(at, pairs) && self.every_choice_builds(at, pairs)
            }
            Reason::Potential => self.has_low_potential(at),
        }
    }

    /// A reason that takes no search to find.
    pub fn plain_reason(&self, at: &Position<WORDS>) -> Option<Reason> {
        if self.has_scored(at) {
            return Some(Reason::Scored);
        }
        match self.outcome(at) {
            Some(false) => return None,
            Some(true) if self.completer(at).is_some() => return Some(Reason::Completed),
            _ if self.is_blocked(at) => return Some(Reason::Blocked),
            Some(true) => return Some(Reason::Stopped),
            None => {}
        }
        let more_than = |count: usize| {
            let vertices: Vec<Vertex> = self.completions(at, self.prover).iter().take(count + 1).collect();
            (vertices.len() > count).then_some(vertices)
        };
        let threats = self.blocks_in_time(at).and_then(more_than).map(Reason::Threats);
        threats.or_else(|| self.held_back(at).and_then(more_than).map(Reason::Awaited))
    }

    /// Pairs that settle a position in which play goes on, if a short search finds some.
    pub fn pairs(&self, at: &Position<WORDS>, search: &mut PairingSearch) -> Option<Reason> {
        if self.can_build_by_pairs(at) {
            return self.building_pairs(at).map(Reason::BuildingPairs);
        } else if !self.can_block_by_pairs(at) {
            return None;
        }
        let edges: Vec<Bits<WORDS>> = self.live(at, !self.prover).collect();
        let is_found = search.find_with_usual_effort(&edges, self.free(at));
        self.spend(4 * edges.len() + 1_000 * search.take_work());
        is_found.then(|| Reason::BlockingPairs(in_order(search.pairs.clone())))
    }

    /// The vertex that the opponent must take now, lest the prover complete an edge with it.
    pub fn forced_reply(&self, at: &Position<WORDS>) -> Option<Vertex> {
        self.forcing_threats(at).first()
    }

    pub fn forcing_threats(&self, at: &Position<WORDS>) -> Bits<WORDS> {
        if self.blocks_in_time(at) == Some(1) { self.completions(at, self.prover) } else { Bits::EMPTY }
    }

    /// How many vertices the opponent takes before the prover's next, if it is his turn and they complete no edge.
    fn blocks_in_time(&self, at: &Position<WORDS>) -> Option<usize> {
        if !self.is_race_for_edges() {
            return None;
        }
        let (mut clock, mut blocks) = (at.clock, 0);
        while self.turns.side_at(clock)? != self.prover && blocks < self.game.board.size() {
            (clock, blocks) = (self.turns.next_clock(clock), blocks + 1);
        }
        (blocks > 0 && self.live(at, !self.prover).all(|edge| edge.len() as usize > blocks)).then_some(blocks)
    }

    /// How many vertices need never be offered to a prover who chooses and wants an edge.
    fn held_back(&self, at: &Position<WORDS>) -> Option<usize> {
        if !self.attacks() || self.turns.picker() != Some(!self.prover) || !at.offer.is_empty() {
            return None;
        }
        let has_leftover = self.free(at).len() % 2 == 1;
        Some(usize::from(has_leftover && matches!(self.turns, Turns::Offers { last, .. } if last != self.prover)))
    }

    fn is_blocked(&self, at: &Position<WORDS>) -> bool {
        self.defends() && self.live(at, self.game.convention.builder_for(!self.prover)).next().is_none()
    }

    /// Whether the prover moves after each vertex of the opponent's, for as long as play lasts.
    fn answers(&self, at: &Position<WORDS>) -> bool {
        self.is_race_for_edges()
            && match self.turns {
                Turns::Listed(turns) => {
                    self.spend(turns.len());
                    !turns[at.clock..].windows(2).any(|pair| pair == [!self.prover; 2])
                }
                turns => turns.is_answered(!self.prover, at.clock),
            }
    }

    /// Whether the prover can offer any pair, so that each side gets one of its vertices.
    fn offers_pairs(&self, at: &Position<WORDS>) -> bool {
        let may_offer_two = matches!(
            self.turns,
            Turns::Offers { .. } | Turns::Bundles { bias: 1, .. } | Turns::Bundles { fewer: Fewer::Always, .. }
        );
        may_offer_two && self.turns.picker() == Some(self.prover) && at.offer.is_empty()
    }

    pub fn can_block_by_pairs(&self, at: &Position<WORDS>) -> bool {
        self.defends() && self.payoff == Payoff::EdgeWins && (self.answers(at) || self.offers_pairs(at))
    }

    /// Listed turns may run out before the pairs do, and an opponent with edges may be quicker.
    fn can_build_by_pairs(&self, at: &Position<WORDS>) -> bool {
        let has_time = || !matches!(self.turns, Turns::Listed(_)) && self.live(at, !self.prover).next().is_none();
        self.attacks() && (self.offers_pairs(at) || self.answers(at) && has_time())
    }

    fn are_free(&self, at: &Position<WORDS>, pairs: &[[Vertex; 2]]) -> bool {
        let paired: Bits<WORDS> = set_of(pairs.as_flattened());
        paired.len() as usize == 2 * pairs.len() && paired.is_within(self.free(at))
    }

    fn builder(&self) -> Side {
        self.game.convention.builder_for(self.prover)
    }

    fn every_choice_builds(&self, at: &Position<WORDS>, pairs: &[[Vertex; 2]]) -> bool {
        (0..1_usize << pairs.len()).all(|choice| {
            let chosen = Bits::of(pairs.iter().enumerate().map(|(index, pair)| pair[choice >> index & 1]));
            self.live(at, self.builder()).any(|edge| edge.is_within(chosen))
        })
    }

    fn building_pairs(&self, at: &Position<WORDS>) -> Option<Vec<[Vertex; 2]>> {
        let short: Vec<_> = self.live(at, self.builder()).filter(|edge| edge.len() <= MAX_BUILDING_PAIRS).collect();
        let mut tries = PAIRS_TO_TRY;
        (1..=MAX_BUILDING_PAIRS).find_map(|pairs| {
            let edges: Vec<_> = short.iter().copied().filter(|edge| edge.len() <= pairs).collect();
            can_cover(&edges).then(|| self.more_pairs(&[edges], pairs, &mut tries))?.map(in_order)
        })
    }

    /// At most `count` more pairs. For each choice so far that completes no edge, `open` has what the edges then lack.
    fn more_pairs(&self, open: &[Vec<Bits<WORDS>>], count: u32, tries: &mut u32) -> Option<Vec<[Vertex; 2]>> {
        let Some(edges) = open.iter().min_by_key(|edges| edges.len()) else { return Some(Vec::new()) };
        // The shortest edge is the likeliest to be used, and then each of its vertices is in a pair.
        let vertex = edges.iter().min_by_key(|edge| edge.len())?.first()?;
        for partner in Bits::union_of(edges).without(vertex).iter() {
            *tries = tries.checked_sub(1)?;
            if let Some(open) = self.split(open, [vertex, partner], count - 1)
                && let Some(mut pairs) = self.more_pairs(&open, count - 1, tries)
            {
                pairs.push([vertex, partner]);
                return Some(pairs);
            }
        }
        None
    }

    /// The open choices after one more pair, unless `count` further pairs are too few for one of them.
    fn split(&self, open: &[Vec<Bits<WORDS>>], [a, b]: [Vertex; 2], count: u32) -> Option<Vec<Vec<Bits<WORDS>>>> {
        let mut still_open = Vec::new();
        for edges in open {
            for (kept, lost) in [(b, a), (a, b)] {
                self.spend(32 + 4 * WORDS * edges.len());
                let left = edges.iter().filter(|edge| !edge.has(lost)).map(|edge| edge.without(kept));
                let left: Vec<_> = left.filter(|edge| edge.len() <= count).collect();
                if !can_cover(&left) {
                    return None;
                } else if !left.contains(&Bits::EMPTY) {
                    still_open.push(left);
                }
            }
        }
        Some(still_open)
    }

    /// Whether the prover can keep the weights of the edges that could harm him below that of a completed one.
    pub fn has_low_potential(&self, at: &Position<WORDS>) -> bool {
        let Some(bound) = self.potential_bound(at).filter(|_| self.defends()) else { return false };
        self.live(at, self.game.convention.builder_for(!self.prover)).map(|edge| weight(edge.len())).sum::<u128>()
            < bound
    }

    /// Who takes a heaviest vertex makes up for the next of the opponent's (Erdős and Selfridge). Who chooses from a
    /// pair can give the builder the lighter vertex, so then only a leftover can raise the potential, by doubling it.
    fn potential_bound(&self, at: &Position<WORDS>) -> Option<u128> {
        let chooses = self.turns.picker() == Some(!self.prover) && at.offer.is_empty();
        match self.turns {
            Turns::Offers { last, .. } if chooses && last != self.prover && self.free(at).len() % 2 == 1 => {
                Some(ONE / 2)
            }
            Turns::Offers { .. } | Turns::Bundles { bias: 1, .. } => chooses.then_some(ONE),
            _ => (self.answers(at) && self.mover(at) == Some(self.prover)).then_some(ONE),
        }
    }
}

/// An edge of n vertices lies in at most one in 2^n of the choices from some pairs.
fn can_cover<const WORDS: usize>(edges: &[Bits<WORDS>]) -> bool {
    edges.iter().map(|edge| weight(edge.len())).sum::<u128>() >= ONE
}

pub fn in_order(mut pairs: Vec<[Vertex; 2]>) -> Vec<[Vertex; 2]> {
    pairs.iter_mut().for_each(|pair| pair.sort_unstable());
    pairs.sort_unstable();
    pairs
}
