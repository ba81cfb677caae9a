//! A strategy as a graph of moves and cases, without cycles.

use hashbrown::HashMap;

use crate::budget::before_growth;
use crate::model::{Action, Side, Vertex};
use crate::solve::permutations::Permutation;

/// What a case costs its reader, where a move of the prover's costs 1.
pub const CASE: u64 = 16;

/// The index of a node.
pub type Link = u32;

/// What the prover gets, or else something that he likes better.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Win,
    Draw,
    Score(i64),
}

pub struct Plan {
    pub prover: Side,
    pub nodes: Vec<Node>,
    pub start: Link,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    End(Reason),
    /// The prover's move.
    Play(Action, Link),
    /// The opponent takes this vertex, or else the prover completes an edge with it.
    Forced(Vertex, Link),
    Fork(Fork),
}

/// The opponent's moves.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Fork {
    /// Each names some moves, in order, and has the answer to them.
    pub cases: Vec<(Vec<Action>, Link)>,
    /// Whether the last case also answers every move that is neither named nor an image.
    pub has_rest: bool,
    /// The moves that are left out, in order, each with a symmetry of the position that takes it to a named one.
    pub images: Vec<(Action, Permutation)>,
}

/// Why the prover needs no further instructions.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Reason {
    /// An edge is complete, in his favour.
    Completed,
    /// No edge that could harm him is left.
    Blocked,
    /// Play has stopped without a complete edge.
    Stopped,
    /// No further edge can take his score from him.
    Scored,
    /// Each of these completes an edge of his, and the opponent cannot take them all.
    Threats(Vec<Vertex>),
    /// Each of these completes an edge of his, and one must be offered to him.
    Awaited(Vec<Vertex>),
    /// Each side gets at most one vertex of each pair, and every edge that could harm him holds a pair.
    BlockingPairs(Vec<[Vertex; 2]>),
    /// The builder gets a vertex of each pair, and every choice of them completes an edge.
    BuildingPairs(Vec<[Vertex; 2]>),
    /// The edges that could harm him weigh so little that he can play by their weights.
    Potential,
}

impl Fork {
    pub fn symmetry_for(&self, reply: &Action) -> Option<&Permutation> {
        let index = self.images.binary_search_by(|(image, _)| image.cmp(reply)).ok()?;
        Some(&self.images[index].1)
    }

    /// The case for a move that is no image.
    pub fn case_of(&self, reply: &Action) -> Option<usize> {
        let named = self.cases.iter().position(|(replies, _)| replies.binary_search(reply).is_ok());
        named.or(self.has_rest.then(|| self.cases.len() - 1))
    }
}

impl Reason {
    /// The vertices that it names.
    pub fn vertices(&self) -> &[Vertex] {
        match self {
            Self::Completed | Self::Blocked | Self::Stopped | Self::Scored | Self::Potential => &[],
            Self::Threats(vertices) | Self::Awaited(vertices) => vertices,
            Self::BlockingPairs(pairs) | Self::BuildingPairs(pairs) => pairs.as_flattened(),
        }
    }

    fn cost(&self) -> u64 {
        match self {
            Self::Completed | Self::Blocked | Self::Stopped | Self::Scored | Self::Threats(_) | Self::Awaited(_) => 0,
            Self::BlockingPairs(pairs) => (pairs.len() as u64).min(CASE / 2),
            // The reader has to try every choice, so many pairs are no easier than a few cases.
            Self::BuildingPairs(pairs) => (2 * pairs.len() as u64) << pairs.len(),
            // He has to weigh every edge at every move, so a few cases that end in pairings are easier.
            Self::Potential => 6 * CASE,
        }
    }
}

/// The nodes that a search has made. Equal nodes are one, so that an outline can refer to an earlier case.
#[derive(Default)]
pub struct Nodes {
    pub all: Vec<Node>,
    /// What each costs its reader, with all that follows it.
    costs: Vec<u64>,
    links: HashMap<Node, Link>,
}

impl Nodes {
    pub fn cost(&self, link: Link) -> u64 {
        self.costs[link as usize]
    }

    pub fn add(&mut self, node: Node) -> Link {
        if let Some(&link) = self.links.get(&node) {
            return link;
        }
        let cost = match &node {
            Node::End(reason) => reason.cost(),
            Node::Play(_, next) => 1 + self.cost(*next),
            Node::Forced(_, next) => 2 + self.cost(*next),
            Node::Fork(fork) => fork.cases.iter().map(|(_, next)| CASE + self.cost(*next)).sum(),
        };
        before_growth(self.all.len(), self.all.capacity(), 3 * size_of::<Node>());
        let link = self.all.len() as Link;
        // Shared nodes count each time, so the cost of a large plan could overflow.
        self.costs.push(cost.min(u32::MAX.into()));
        self.all.push(node.clone());
        self.links.insert(node, link);
        link
    }
}
