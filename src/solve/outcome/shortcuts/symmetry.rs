//! Symmetry: of the moves that a symmetry of the position connects, only the least is tried.
//!
//! It is sound because renaming the vertices changes no game. Any set of true symmetries will do, so a large group is
//! used through its generators only. They come from McKay's nauty, and each is checked.

use std::sync::Arc;

use crate::budget::{Budget, Limited, checkpoint};
use crate::model::bits::{Bits, pace};
use crate::model::{Move, Positional, Side, Vertex};
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::position::Position;
use crate::solve::permutations::{Permutation, elements};
use crate::solve::symmetry::{Structure, inherited_generators};

/// A larger group is not listed.
const MAX_GROUP: usize = 1_000;
/// Finding the symmetries of more vertices and edges could take longer than the search.
const MAX_NODES: usize = 5_000;
/// The most symmetries times taken vertices at which to look for a stabiliser. Deep positions are seldom symmetric,
/// and a large group is slow to try.
const STABILISER_EFFORT: usize = 1_500;

/// Symmetries of an empty board.
#[derive(Clone, Default)]
pub struct Symmetries {
    /// Without the identity.
    pub some: Arc<[Permutation]>,
    /// Whether the group is too large to list.
    pub are_many: bool,
}

pub fn board_symmetries(game: &Positional, budget: &Budget) -> Limited<Symmetries> {
    let (size, edges) = (game.board.size(), Side::BOTH.map(|side| game.edges_of(side)));
    let generators = if size + edges[0].len() + edges[1].len() <= MAX_NODES {
        // Vertices in no edge would only swell the group, so each has a colour of its own.
        let mut colors: Vec<Vertex> = (1..=size as Vertex).collect();
        for edge in edges.into_iter().flatten() {
            checkpoint(edge.len());
            edge.iter().for_each(|&vertex| colors[vertex as usize] = 0);
        }
        Structure { colors, ..Structure::of_game(game) }.generators(budget)?
    } else if game.board.definition().is_some() && size <= MAX_NODES / 2 {
        inherited_generators(&game.board, budget)
            .or_else(|stop| if stop.is_too_large() { Ok(None) } else { Err(stop) })?
            .unwrap_or_default()
    } else {
        Vec::new()
    };
    Ok(match elements(size, &generators, MAX_GROUP, budget)? {
        Some(mut all) => Symmetries { some: all.split_off(1).into(), are_many: false },
        None => Symmetries { some: generators.into(), are_many: true },
    })
}

impl Goal {
    /// The indices of the symmetries that leave the position as it is, unless it is too deep to be worth a look.
    #[inline(always)]
    pub fn stabiliser<const WORDS: usize>(&self, position: &Position<WORDS>) -> Vec<usize> {
        if self.symmetries.len() * (position.held[0] | position.held[1]).len() as usize > STABILISER_EFFORT {
            return Vec::new();
        }
        let sets = [position.held[self.builder], position.held[!self.builder], position.free, position.offered()];
        let fixes = |image: &Permutation, set: &Bits<WORDS>| set.iter().all(|vertex| set.has(image[vertex as usize]));
        // Shortcuts may have dropped a winning set and kept its image.
        let maps_edges = |image: &Permutation| {
            position.winning_sets.iter().all(|edge| {
                pace::<WORDS>(position.winning_sets.len());
                position.winning_sets.contains(&edge.permuted(image))
            })
        };
        let stabilises = |image| sets.iter().all(|set| fixes(image, set)) && maps_edges(image);
        (0..self.symmetries.len()).filter(|&index| stabilises(&self.symmetries[index])).collect()
    }

    /// Drops each of the sorted moves that has a lesser image among them.
    #[inline(always)]
    pub fn drop_symmetric_moves<const WORDS: usize>(&self, moves: &mut Vec<Move>, stabiliser: &[usize]) {
        debug_assert!(moves.is_sorted());
        if stabiliser.is_empty() {
            return;
        }
        let all = moves.clone();
        moves.retain(|chosen| {
            pace::<WORDS>(stabiliser.len());
            let mut images = stabiliser.iter().map(|&index| chosen.permuted(&self.symmetries[index]));
            !images.any(|image| image < *chosen && all.binary_search(&image).is_ok())
        });
    }
}
