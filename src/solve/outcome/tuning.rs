//! What `benches/tuner.rs` needs from the engine. It is built only for tests and with the feature `tuning`, and is no
//! part of the public interface.

use super::Solver;
use super::dfpn::Heuristic;
use super::patterns::PatternStyle;
use super::shortcuts::PairingStyle;
use crate::budget::{Budget, Limited};
use crate::model::{Convention, Hypergraph, Positional, Side};

/// A heuristic whose constants can be changed.
#[derive(Clone, Copy, Debug)]
pub struct Trial(Heuristic);

/// Constants that are fitted together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    /// The factors of the features, for each side and each number. Only these can be negative.
    Weights,
    /// What steers the search for patterns.
    Patterns,
    /// What steers the search for a pairing at a leaf.
    Pairings,
    /// What orders the moves of an endgame.
    Endgames,
}

/// The game in which the first to own an edge loses.
pub fn avoidance(board: &Hypergraph) -> Positional {
    Positional::new(board, Convention::Avoidance, Side::One)
}

impl Trial {
    /// The heuristic that the engine uses for this game.
    pub fn current(game: &Positional) -> Self {
        Self(Heuristic::of(&game.convention))
    }

    /// The constants of a group.
    pub fn constants(&mut self, group: Group) -> Vec<&mut f32> {
        let Heuristic { attacker, defender, patterns, pairings, endgame_threat, .. } = &mut self.0;
        let PatternStyle { decay, opposing, gap, rank, refund, ripe, unripe, pass, step } = patterns;
        let PairingStyle { steps, patience, served, habit, trouble } = pairings;
        match group {
            Group::Weights => {
                let sides = [attacker, defender].into_iter();
                sides.flat_map(|weights| weights.proof.iter_mut().chain(&mut weights.disproof)).collect()
            }
            Group::Patterns => vec![decay, opposing, gap, rank, refund, ripe, unripe, pass, step],
            Group::Pairings => vec![steps, patience, served, habit, trouble],
            Group::Endgames => vec![endgame_threat],
        }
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

    /// The heuristic as Rust code, with the constants of a group rounded to two decimals.
    pub fn source(mut self, group: Group) -> String {
        // A precision in the format would also cut `false` to two letters.
        for constant in self.constants(group) {
            *constant = (*constant * 100.0).round() / 100.0;
        }
        format!("{:?}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::{Group, Trial};
    use crate::model::{Hypergraph, Positional};

    #[test]
    fn the_source_rounds_weights_and_keeps_words_whole() {
        let board = Hypergraph::new(2, vec![vec![0, 1]]).unwrap();
        let mut trial = Trial::current(&Positional::maker_breaker(&board));
        *trial.constants(Group::Weights)[0] = 1.23456;
        let source = trial.source(Group::Weights);
        assert!(source.contains("proof: [1.23, "), "{source}");
        assert!(source.contains("is_thorough: false }"), "{source}");
    }
}
