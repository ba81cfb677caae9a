//! Playing by a plan.

use super::plan::{Link, Node, Plan, Reason};
use super::reasons::weight;
use crate::budget::checkpoint;
use crate::model::{Action, Positional, Vertex};
use crate::solve::permutations::{Permutation, compose, identity, inverse};

#[derive(Clone)]
pub struct Follower<'a> {
    plan: &'a Plan,
    link: Link,
    /// The opponent has left this threat unanswered.
    open_threat: Option<Vertex>,
    /// The symmetry that takes the play to the one that the plan speaks of, and the position there.
    frame: Permutation,
    game: Positional,
}

impl<'a> Follower<'a> {
    /// `game` is the one that the plan was made for.
    pub fn new(plan: &'a Plan, game: &Positional) -> Self {
        Self { plan, link: plan.start, open_threat: None, frame: identity(game.board.size()), game: game.clone() }
    }

    /// Notes a legal move. One of the prover's must be the plan's.
    pub fn play(&mut self, chosen: &Action) {
        let mut chosen = chosen.permuted(&self.frame);
        match &self.plan.nodes[self.link as usize] {
            _ if self.open_threat.is_some() => {}
            Node::End(_) => {}
            Node::Play(_, next) => self.link = *next,
            Node::Forced(vertex, next) if chosen == Action::Take(*vertex) => self.link = *next,
            Node::Forced(vertex, _) => self.open_threat = Some(*vertex),
            Node::Fork(fork) => {
                if let Some(symmetry) = fork.symmetry_for(&chosen) {
                    (chosen, self.frame) = (chosen.permuted(symmetry), compose(symmetry, &self.frame));
                }
                self.link = fork.cases[fork.case_of(&chosen).expect("the plan was replayed")].1;
            }
        }
        self.game = self.game.played(chosen);
    }

    /// The prover's move. It must be his turn.
    pub fn next_move(&self) -> Action {
        let chosen = match (self.open_threat, &self.plan.nodes[self.link as usize]) {
            (Some(vertex), _) => Some(Action::Take(vertex)),
            (None, Node::Play(chosen, _)) => Some(chosen.clone()),
            (None, Node::End(reason)) => self.move_for(reason),
            (None, Node::Forced(..) | Node::Fork(_)) => unreachable!("it is the opponent's turn"),
        };
        let chosen = chosen.or_else(|| self.game.each_move(&self.game.state).next());
        chosen.expect("play goes on").permuted(&inverse(&self.frame))
    }

    /// The move that a reason calls for, or `None` if any will do.
    fn move_for(&self, reason: &Reason) -> Option<Action> {
        let state = &self.game.state;
        match reason {
            Reason::Completed | Reason::Blocked | Reason::Stopped | Reason::Scored => None,
            Reason::Threats(vertices) | Reason::Awaited(vertices) => {
                let is_at_hand = |vertex: &&Vertex| {
                    state.is_free(**vertex) && state.offer.as_ref().is_none_or(|offer| offer.contains(vertex))
                };
                vertices.iter().find(is_at_hand).copied().map(Action::Take)
            }
            Reason::BlockingPairs(pairs) | Reason::BuildingPairs(pairs) => self.move_in_pairs(pairs),
            Reason::Potential => self.vertex_by_weight().map(Action::Take),
        }
    }

    /// The prover answers in the pair that the opponent has entered, and otherwise starts on a whole pair.
    fn move_in_pairs(&self, pairs: &[[Vertex; 2]]) -> Option<Action> {
        let state = &self.game.state;
        let whole = pairs.iter().find(|pair| pair.iter().all(|&vertex| state.is_free(vertex)));
        if self.game.convention.turns().picker().is_some() {
            return whole.map(|&pair| Action::set(pair));
        }
        let mut both_ways = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let entered = both_ways.find(|&(a, b)| state.owners[a as usize] == Some(!self.plan.prover) && state.is_free(b));
        entered.map(|(_, partner)| partner).or(whole.map(|pair| pair[0])).map(Action::Take)
    }

    /// The vertex that weighs most in the live edges of the builder or, for a prover who is the builder, least.
    fn vertex_by_weight(&self) -> Option<Vertex> {
        let (state, prover) = (&self.game.state, self.plan.prover);
        let (builder, mut weights) = (self.game.convention.builder_for(!prover), vec![0; state.owners.len()]);
        for edge in self.game.edges_of(builder) {
            checkpoint(4 * edge.len());
            if edge.iter().all(|&vertex| state.owners[vertex as usize] != Some(!builder)) {
                let weight = weight(edge.iter().filter(|&&vertex| state.is_free(vertex)).count() as u32);
                edge.iter().for_each(|&vertex| weights[vertex as usize] += weight);
            }
        }
        let pool = state.offer.clone().unwrap_or_else(|| state.free().collect()).into_iter();
        match builder == prover {
            true => pool.min_by_key(|&vertex| weights[vertex as usize]),
            false => pool.min_by_key(|&vertex| std::cmp::Reverse(weights[vertex as usize])),
        }
    }
}
