//! What `benches/tuner.rs` needs from the engine. It is built only for tests and with the feature `tuning`, and is no
//! part of the public interface.

use super::Solver;
use super::dfpn::Heuristic;
use crate::budget::{Budget, Limited};
use crate::model::{Positional, Side};

/// A heuristic whose weights can be changed.
#[derive(Clone, Copy, Debug)]
pub struct Trial(Heuristic);

impl Trial {
    /// The heuristic that the engine uses for this game.
    pub fn current(game: &Positional) -> Self {
        Self(Heuristic::of(&game.convention))
    }

    /// The factors of the features, for each side and each number.
    pub fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        let Heuristic { attacker, defender, .. } = &mut self.0;
        [attacker, defender].into_iter().flat_map(|weights| weights.proof.iter_mut().chain(&mut weights.disproof))
    }

    /// The steps taken to find out whether side one wins. The search gives up after about `effort`.
    ///
    /// # Errors
    /// The board is too large for the engine.
    pub fn steps(&self, game: &Positional, effort: u64) -> Limited<u64> {
        let budget = Budget::default();
        let mut solver = Solver::new(game);
        solver.parts.heuristic = self.0;
        solver.wins_within(Side::One, effort, &budget)?;
        Ok(solver.work())
    }

    /// The heuristic as Rust code, with its weights rounded to two decimals.
    pub fn source(mut self) -> String {
        // A precision in the format would also cut `false` to two letters.
        for weight in self.weights() {
            *weight = (*weight * 100.0).round() / 100.0;
        }
        format!("{:?}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Trial;
    use crate::model::{Hypergraph, Positional};

    #[test]
    fn the_source_rounds_weights_and_keeps_words_whole() {
        let board = Hypergraph::new(2, vec![vec![0, 1]]).unwrap();
        let mut trial = Trial::current(&Positional::maker_breaker(&board));
        *trial.weights().next().unwrap() = 1.23456;
        let source = trial.source();
        assert!(source.contains("proof: [1.23, "), "{source}");
        assert!(source.contains("is_thorough: false }"), "{source}");
    }
}
