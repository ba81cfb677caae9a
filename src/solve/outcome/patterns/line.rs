//! The line of play that the search for patterns is in, and the moves that look good there.

use smallvec::{SmallVec, smallvec};

use super::board::Board;
use super::pattern::{Holdings, Pattern};
use super::style::PatternStyle;
use super::tally::Tally;
use crate::model::Vertex;
use crate::model::bits::Bits;
use crate::solve::outcome::logarithm::log2;

/// The most moves that the attacker tries in one position.
const MAX_WIDTH: usize = 24;
/// Centrality changes a weight by no more than this share, so that it only breaks ties.
const TIE_BREAK: f32 = 1.0 / 256.0;
/// The most symmetries times stones at which to look for symmetric moves.
const SYMMETRY_EFFORT: usize = 600;

pub struct Line<'a, const WORDS: usize> {
    board: &'a Board<WORDS>,
    pub at: Holdings<WORDS>,
    pub hash: u64,
    attacker: Tally<'a, WORDS>,
    /// There is none if the defender has no edges.
    defender: Option<Tally<'a, WORDS>>,
}

#[inline(always)]
fn code(vertex: Vertex, is_attack: bool) -> u64 {
    Bits::<1>::of_word(u64::from(vertex)).scrambled(u64::from(is_attack) << 32) as u64
}

impl<'a, const WORDS: usize> Line<'a, WORDS> {
    pub fn new(board: &'a Board<WORDS>, at: Holdings<WORDS>, weight_by_lack: [f32; 256]) -> Self {
        let has_edges = !board.opposing.sets.is_empty();
        Self {
            board,
            at,
            hash: at.hash(),
            attacker: Tally::new(&board.winning, at.attacker, at.free, weight_by_lack),
            defender: has_edges.then(|| Tally::new(&board.opposing, at.defender, at.free, weight_by_lack)),
        }
    }

    #[inline(always)]
    pub fn hash_after_attack(&self, vertex: Vertex) -> u64 {
        self.hash ^ code(vertex, true)
    }

    #[inline(always)]
    pub fn hash_after_defence(&self, vertex: Vertex) -> u64 {
        self.hash ^ code(vertex, false)
    }

    #[inline(always)]
    pub fn attack(&mut self, vertex: Vertex) {
        self.at.free.remove(vertex);
        self.at.attacker.insert(vertex);
        (self.hash, self.at.moves) = (self.hash_after_attack(vertex), self.at.moves - 1);
        self.attacker.gain(vertex, self.at.free);
        if let Some(defender) = &mut self.defender {
            defender.lose(vertex, self.at.free);
        }
    }

    #[inline(always)]
    pub fn defend(&mut self, vertex: Vertex) {
        self.at.free.remove(vertex);
        self.at.defender.insert(vertex);
        self.hash = self.hash_after_defence(vertex);
        self.attacker.lose(vertex, self.at.free);
        if let Some(defender) = &mut self.defender {
            defender.gain(vertex, self.at.free);
        }
    }

    #[inline(always)]
    pub fn take_back_attack(&mut self, vertex: Vertex) {
        self.at.attacker.remove(vertex);
        (self.hash, self.at.moves) = (self.hash_after_attack(vertex), self.at.moves + 1);
        self.release(vertex);
    }

    #[inline(always)]
    pub fn take_back_defence(&mut self, vertex: Vertex) {
        self.at.defender.remove(vertex);
        self.hash = self.hash_after_defence(vertex);
        self.release(vertex);
    }

    #[inline(always)]
    fn release(&mut self, vertex: Vertex) {
        self.at.free.insert(vertex);
        self.attacker.take_back(vertex);
        if let Some(defender) = &mut self.defender {
            defender.take_back(vertex);
        }
    }

    /// A pattern for each vertex that completes an edge of the attacker's.
    #[inline(always)]
    pub fn threats(&self) -> impl Iterator<Item = Pattern<WORDS>> {
        let mut unseen = self.at.free;
        self.attacker.lacking(1).filter_map(move |(index, edge)| {
            let vertex = (edge & unseen).first()?;
            unseen.remove(vertex);
            Some(Pattern::of_edge(index, vertex, self.board))
        })
    }

    /// The vertices that complete an edge of the defender's.
    #[inline(always)]
    pub fn counter_threats(&self) -> Bits<WORDS> {
        let edges = self.defender.iter().flat_map(|defender| defender.lacking(1));
        edges.fold(Bits::EMPTY, |all, (_, edge)| all | edge) & self.at.free
    }

    /// A vertex that makes two threats at once.
    #[inline(always)]
    fn double_threat(&self) -> Option<Vertex> {
        let (mut pairs, mut covered) = (SmallVec::<[Bits<WORDS>; 8]>::new(), Bits::EMPTY);
        for (_, edge) in self.attacker.lacking(2) {
            let pair = edge & self.at.free;
            if !pair.meets(covered) {
                covered = covered | pair;
                pairs.push(pair);
            } else if !pairs.contains(&pair) {
                return (pair & covered).first();
            }
        }
        None
    }

    #[inline(always)]
    fn weight(&self, style: &PatternStyle, vertex: Vertex) -> f32 {
        let opposing = self.defender.as_ref().map_or(0.0, |defender| defender.weights()[vertex as usize]);
        self.attacker.weights()[vertex as usize] + style.opposing * opposing
    }

    #[inline(always)]
    pub fn strongest_defence(&self, style: &PatternStyle, open: Bits<WORDS>) -> Option<Vertex> {
        let (mut strongest, mut greatest) = (None, f32::MIN);
        for vertex in open.iter() {
            let weight = self.weight(style, vertex);
            if weight > greatest {
                (strongest, greatest) = (Some(vertex), weight);
            }
        }
        strongest
    }

    /// The moves that the allowance pays for, the best first, each with its cost.
    #[inline(always)]
    pub fn attacks(&self, style: &PatternStyle, allowance: f32) -> SmallVec<[(Vertex, f32); 16]> {
        let forced = self.counter_threats();
        if let Some(vertex) = forced.first() {
            return if forced.rest().is_empty() { smallvec![(vertex, 0.0)] } else { SmallVec::new() };
        }
        if let Some(vertex) = self.double_threat() {
            return smallvec![(vertex, 0.0)];
        }
        let mut moves = self.heaviest(style, allowance);
        let best = moves.first().map_or(0.0, |&(_, weight)| log2(weight));
        for rank in 0..moves.len() {
            let weight = log2(moves[rank].1);
            let cost = 1.0 + style.gap * (best - weight) + style.rank * log2(1.0 + rank as f32);
            if cost + style.unripe * (log2(style.ripe) - weight).max(0.0) > allowance {
                moves.truncate(rank);
                break;
            }
            moves[rank].1 = cost;
        }
        moves
    }

    /// The heaviest free vertices in order, with their weights, and only one of those that are symmetric.
    #[inline(always)]
    fn heaviest(&self, style: &PatternStyle, allowance: f32) -> SmallVec<[(Vertex, f32); 16]> {
        let (mut heaviest, stabiliser) = (SmallVec::<[(Vertex, f32); 16]>::new(), self.stabiliser());
        let mut least = style.least_weight(allowance);
        for (vertex, &own) in (0..).zip(self.attacker.weights()) {
            if own < least
                || !self.at.free.has(vertex)
                || stabiliser.iter().any(|image| image[vertex as usize] < vertex)
            {
                continue;
            }
            let weight = self.weight(style, vertex) * (1.0 + TIE_BREAK * self.board.centrality[vertex as usize]);
            heaviest.insert(heaviest.partition_point(|&(_, other)| other >= weight), (vertex, weight));
            if heaviest.len() > MAX_WIDTH {
                least = heaviest.pop().map_or(least, |(dropped, _)| self.attacker.weights()[dropped as usize]);
            }
        }
        heaviest
    }

    /// Symmetries that leave the position as it is. Deep positions seldom have one, so they are not looked for there.
    #[inline(always)]
    fn stabiliser(&self) -> Vec<&'a [Vertex]> {
        let (Holdings { attacker, defender, free, .. }, symmetries) = (self.at, &self.board.symmetries);
        if symmetries.len() * attacker.len() as usize > SYMMETRY_EFFORT {
            return Vec::new();
        }
        let fixes = |image: &[Vertex], set: Bits<WORDS>| set.iter().all(|vertex| set.has(image[vertex as usize]));
        let all = symmetries.iter().map(Vec::as_slice);
        all.filter(|image| fixes(image, attacker) && fixes(image, defender) && fixes(image, free)).collect()
    }
}
