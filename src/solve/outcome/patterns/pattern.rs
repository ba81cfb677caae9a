//! A pattern: a win of the attacker's, on his move, with the least that a position needs for it.
//!
//! The smallest pattern is an edge that lacks one vertex. A larger one is a move and some smaller patterns, such that
//! no defence spoils them all. Anshelevich (2002) combines virtual connections in Hex by the same two rules.
//!
//! Where the defender has edges of his own, each has a margin: the most vertices of it that he can get before the
//! attacker wins or blocks it. The pattern holds if every such edge lacks more than its margin.

use std::sync::Arc;

use super::board::Board;
use crate::model::Vertex;
use crate::model::bits::Bits;

pub struct Pattern<const WORDS: usize> {
    /// The attacker must hold these.
    pub stones: Bits<WORDS>,
    /// These must be free, or the attacker's.
    pub zone: Bits<WORDS>,
    /// These must not be free.
    pub taken: Bits<WORDS>,
    /// By edge of the defender's. Those past the end are zero.
    pub margins: Box<[u8]>,
    /// The most moves that the attacker makes.
    pub length: u32,
    pub origin: Origin<WORDS>,
}

pub enum Origin<const WORDS: usize> {
    /// The attacker completes the edge with this index by taking this vertex.
    Edge(u32, Vertex),
    /// He takes this vertex, and meets each defence by the first case that answers it.
    Move(Vertex, Vec<Case<WORDS>>),
    /// The image of a pattern under the symmetry with this index.
    Image(usize, Arc<Pattern<WORDS>>),
}

/// A pattern as the answer to some defences.
#[derive(Clone)]
pub struct Case<const WORDS: usize> {
    pub pattern: Arc<Pattern<WORDS>>,
    /// The defences that it leaves unanswered: its zone, and any that would use up a margin.
    pub spoilers: Bits<WORDS>,
}

/// Who holds what. A vertex in none of the sets is out of play, and blocks the edges of both sides.
#[derive(Clone, Copy)]
pub struct Holdings<const WORDS: usize> {
    pub attacker: Bits<WORDS>,
    pub defender: Bits<WORDS>,
    pub free: Bits<WORDS>,
    /// How many more moves the attacker may make.
    pub moves: u32,
}

impl<const WORDS: usize> Holdings<WORDS> {
    /// How many vertices each edge of the defender's lacks. One that is blocked lacks more than any margin.
    #[inline(always)]
    pub fn lacks(&self, board: &Board<WORDS>) -> Vec<u8> {
        let mut lacks = vec![u8::MAX; board.opposing.sets.len()];
        for (lacks, edge) in lacks.iter_mut().zip(&board.opposing.sets) {
            if edge.is_within(self.defender | self.free) {
                *lacks = u8::try_from(edge.count_shared(&self.free)).unwrap_or(u8::MAX);
            }
        }
        lacks
    }

    pub fn hash(&self) -> u64 {
        (self.attacker.scrambled(u64::from(self.moves)) ^ self.free.scrambled(1 << 32)) as u64
    }
}

impl<const WORDS: usize> Pattern<WORDS> {
    pub fn of_edge(index: u32, vertex: Vertex, board: &Board<WORDS>) -> Self {
        Self {
            stones: board.winning.sets[index as usize].without(vertex),
            zone: Bits::one(vertex),
            taken: Bits::EMPTY,
            margins: Box::default(),
            length: 1,
            origin: Origin::Edge(index, vertex),
        }
    }

    /// The pattern that starts with `vertex`. Whatever it leaves unanswered must not be free.
    pub fn of_move(vertex: Vertex, cases: Vec<Case<WORDS>>, board: &Board<WORDS>) -> Self {
        let [mut stones, mut zone, mut taken] = [Bits::EMPTY; 3];
        let (mut unanswered, mut length) = (board.vertices, 0);
        let mut margins = vec![0; board.opposing.sets.len()];
        for Case { pattern, spoilers } in &cases {
            let answered = unanswered - *spoilers;
            for (index, (margin, edge)) in margins.iter_mut().zip(&board.opposing.sets).enumerate() {
                *margin = (pattern.margin(index) + u8::from(edge.meets(answered))).max(*margin);
            }
            (stones, zone) = (stones | pattern.stones, zone | pattern.zone);
            // A lone defence is taken by the time that its answer starts.
            taken = taken | (pattern.taken - answered.only_if(answered.rest().is_empty()));
            (unanswered, length) = (unanswered & *spoilers, length.max(pattern.length));
        }
        for (margin, edge) in margins.iter_mut().zip(&board.opposing.sets) {
            *margin *= u8::from(!edge.has(vertex));
        }
        // A vertex of the zone that is not free is the attacker's.
        taken = taken | unanswered;
        stones = stones | (taken & zone);
        Self {
            stones: stones.without(vertex),
            zone: (zone - stones).with(vertex),
            taken: (taken - stones).without(vertex),
            margins: margins.into(),
            length: length + 1,
            origin: Origin::Move(vertex, cases),
        }
    }

    pub fn image(original: &Arc<Self>, symmetry: usize, board: &Board<WORDS>) -> Self {
        let (image, mut margins) = (&board.symmetries[symmetry], vec![0; original.margins.len()]);
        for (&margin, &edge) in original.margins.iter().zip(board.opposing_images(symmetry)) {
            margins[edge as usize] = margin;
        }
        Self {
            stones: original.stones.permuted(image),
            zone: original.zone.permuted(image),
            taken: original.taken.permuted(image),
            margins: margins.into(),
            length: original.length,
            origin: Origin::Image(symmetry, original.clone()),
        }
    }

    #[inline(always)]
    fn margin(&self, edge: usize) -> u8 {
        self.margins.get(edge).copied().unwrap_or(0)
    }

    /// If the pattern holds, the vertices with which the defender could spoil it. Nobody has completed an edge.
    #[inline(always)]
    pub fn spoilers(&self, at: &Holdings<WORDS>, board: &Board<WORDS>) -> Option<Bits<WORDS>> {
        self.spoilers_given(at, &at.lacks(board), board)
    }

    /// The same, with [`Holdings::lacks`] at hand.
    #[inline(always)]
    pub fn spoilers_given(&self, at: &Holdings<WORDS>, lacks: &[u8], board: &Board<WORDS>) -> Option<Bits<WORDS>> {
        let fits = self.stones.is_within(at.attacker) && self.zone.is_within(at.attacker | at.free);
        if !fits || self.taken.meets(at.free) || self.length > at.moves {
            return None;
        }
        // Without an early exit, this is done with vector instructions.
        if lacks.iter().zip(&self.margins).fold(false, |is_used_up, (lacks, margin)| is_used_up | (lacks <= margin)) {
            return None;
        }
        let mut spoilers = self.zone;
        for (index, (&lacks, &edge)) in lacks.iter().zip(&board.opposing.sets).enumerate() {
            spoilers = spoilers | edge.only_if(lacks == self.margin(index) + 1);
        }
        Some(spoilers)
    }

    pub fn first_move(&self, board: &Board<WORDS>) -> Vertex {
        match &self.origin {
            Origin::Edge(_, vertex) | Origin::Move(vertex, _) => *vertex,
            Origin::Image(symmetry, original) => board.symmetries[*symmetry][original.first_move(board) as usize],
        }
    }

    /// About how much memory it holds, without the patterns that it is made of.
    pub fn bytes(&self) -> usize {
        let cases = if let Origin::Move(_, cases) = &self.origin { size_of_val(&cases[..]) } else { 0 };
        size_of::<Self>() + self.margins.len() + cases
    }
}

impl<const WORDS: usize> Case<WORDS> {
    /// A pattern that holds after `defence`, as a case in the position before it.
    #[inline(always)]
    pub fn against(defence: Vertex, pattern: Arc<Pattern<WORDS>>, at: &Holdings<WORDS>, board: &Board<WORDS>) -> Self {
        let spoilers = pattern.spoilers(at, board).unwrap_or(board.vertices).without(defence);
        Self { pattern, spoilers }
    }
}

/// Later cases can make an earlier one needless, and the fewer there are, the smaller the zone.
pub fn drop_needless<T, const WORDS: usize>(
    cases: &mut Vec<T>,
    defences: Bits<WORDS>,
    spoilers: impl Fn(&T) -> Bits<WORDS>,
) {
    let mut before = vec![defences];
    for case in cases.iter() {
        before.push(before[before.len() - 1] & spoilers(case));
    }
    let (unanswered, mut after) = (before[cases.len()], defences);
    for index in (0..cases.len()).rev() {
        if before[index] & after == unanswered {
            cases.remove(index);
        } else {
            after = after & spoilers(&cases[index]);
        }
    }
}
