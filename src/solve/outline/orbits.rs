//! Which moves a symmetry of the position connects. Any true symmetries will do, since a missing one costs only cases.

use hashbrown::HashMap;

use super::rules::{Position, Rules};
use crate::budget::{Budget, Limited};
use crate::model::{Action, Positional, Side};
use crate::solve::permutations::{Permutation, compose, elements, identity, inverse};
use crate::solve::symmetry::Structure;

/// Going through a larger group takes longer than a search for the symmetries of one position.
const MAX_LISTED: usize = 1_000;
/// On more vertices and edges, a search for symmetries could take longer than the plan.
const MAX_NODES: usize = 5_000;
/// What a search for symmetries is taken to cost, for each vertex and edge.
const EFFORT_FOR_A_NODE: usize = 500;

pub enum Symmetries {
    /// Those of the empty board, without the identity.
    Listed(Vec<Permutation>),
    /// They are searched for in each position.
    Many,
}

/// Moves that are connected, by their indices. The first is the least index.
pub struct Orbit {
    pub members: Vec<usize>,
    /// For each member, a symmetry that takes the first to it. It is left empty for an orbit of one move.
    from_first: Vec<Permutation>,
}

impl Orbit {
    /// A symmetry that takes one member to another, by their places in the orbit.
    pub fn symmetry(&self, from: usize, to: usize) -> Permutation {
        compose(&self.from_first[to], &inverse(&self.from_first[from]))
    }
}

fn nodes(game: &Positional) -> usize {
    game.board.size() + game.edges_of(Side::One).len() + game.edges_of(Side::Two).len()
}

impl Symmetries {
    pub fn of(game: &Positional, budget: &Budget) -> Limited<Self> {
        if nodes(game) > MAX_NODES {
            return Ok(Self::Listed(Vec::new()));
        }
        let all = elements(game.board.size(), &Structure::of_game(game).generators(budget)?, MAX_LISTED, budget)?;
        Ok(all.map_or(Self::Many, |mut all| Self::Listed(all.split_off(1))))
    }

    fn generators<const WORDS: usize>(
        &self,
        rules: &Rules<'_, WORDS>,
        at: &Position<WORDS>,
        budget: &Budget,
    ) -> Limited<Vec<Permutation>> {
        match self {
            Self::Listed(all) => {
                rules.spend(8 * all.len());
                Ok(all.iter().filter(|image| at.is_fixed_by(image)).cloned().collect())
            }
            Self::Many => {
                rules.spend(EFFORT_FOR_A_NODE * nodes(rules.game));
                Structure::of_position(rules.game, &rules.state(at)).generators(budget)
            }
        }
    }

    /// The orbits of all the moves of a position, in the order of their first members.
    pub fn orbits<const WORDS: usize>(
        &self,
        rules: &Rules<'_, WORDS>,
        at: &Position<WORDS>,
        moves: &[Action],
        budget: &Budget,
    ) -> Limited<Vec<Orbit>> {
        let generators = self.generators(rules, at, budget)?;
        if generators.is_empty() {
            return Ok((0..moves.len()).map(|index| Orbit { members: vec![index], from_first: Vec::new() }).collect());
        }
        budget.reserve(moves.len(), 64 + 4 * rules.game.board.size())?;
        let (mut unseen, mut orbits) = (moves.iter().zip(0..).collect::<HashMap<&Action, usize>>(), Vec::new());
        for first in moves {
            let Some(first) = unseen.remove(first) else { continue };
            let mut orbit = Orbit { members: vec![first], from_first: vec![identity(rules.game.board.size())] };
            let mut place = 0;
            while place < orbit.members.len() {
                rules.spend(32 * generators.len() + rules.game.board.size());
                for generator in &generators {
                    if let Some(image) = unseen.remove(&moves[orbit.members[place]].permuted(generator)) {
                        orbit.members.push(image);
                        orbit.from_first.push(compose(generator, &orbit.from_first[place]));
                    }
                }
                place += 1;
            }
            orbits.push(orbit);
        }
        Ok(orbits)
    }
}
