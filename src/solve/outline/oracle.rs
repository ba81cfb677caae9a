//! Asking the engines which moves keep the prover's aim.

use super::plan::Aim;
use crate::budget::{Budget, Limited};
use crate::model::{Action, Positional, Searched, Side};
use crate::solve::depth_first::{AnySolver, solver_for};
use crate::solve::outcome::Solver;

/// One solver serves all the positions of a plan, since they share most of their proofs.
enum Engine {
    ByProofNumbers(Box<Solver>),
    DepthFirst(Box<dyn AnySolver>),
}

pub struct Oracle<'a> {
    engine: Engine,
    prover: Side,
    aim: Aim,
    budget: &'a Budget,
}

impl<'a> Oracle<'a> {
    pub fn new(game: &Positional, prover: Side, aim: Aim, budget: &'a Budget) -> Limited<Self> {
        let engine = match game.convention.searched() {
            Searched::ByProofNumbers => Engine::ByProofNumbers(Box::new(Solver::new(game))),
            Searched::DepthFirst => Engine::DepthFirst(solver_for(game, budget)?),
        };
        Ok(Self { engine, prover, aim, budget })
    }

    /// The steps of search so far.
    pub fn work(&self) -> u64 {
        match &self.engine {
            Engine::ByProofNumbers(solver) => solver.work(),
            Engine::DepthFirst(solver) => solver.work(),
        }
    }

    /// Whether the prover can reach his aim in a position, or `None` if about so many more steps do not tell.
    pub fn is_good(&mut self, game: &Positional, steps: u64) -> Limited<Option<bool>> {
        let (prover, effort) = (self.prover, self.work() + steps);
        let (answer, wanted) = match &mut self.engine {
            Engine::ByProofNumbers(solver) => {
                let must_win = self.aim == Aim::Win;
                solver.move_to(game);
                (solver.wins_within(if must_win { prover } else { !prover }, effort, self.budget)?, must_win)
            }
            Engine::DepthFirst(solver) => {
                let (target, maximises) = match self.aim {
                    Aim::Score(score) => (score + i64::from(prover == Side::Two), prover == Side::One),
                    Aim::Win | Aim::Draw => (1, prover == game.convention.winner_by_edge(Side::One)),
                };
                solver.move_to(game)?;
                (solver.reaches_within(target, effort)?, maximises)
            }
        };
        Ok(answer.map(|answer| answer == wanted))
    }

    /// A move that keeps the result of a position in which play goes on.
    pub fn good_move(&mut self, game: &Positional) -> Limited<Action> {
        let chosen = match &mut self.engine {
            Engine::ByProofNumbers(solver) => {
                solver.move_to(game);
                solver.good_move(self.budget)?.map(Action::from)
            }
            Engine::DepthFirst(solver) => {
                solver.move_to(game)?;
                solver.good_move()?
            }
        };
        Ok(chosen.expect("play goes on"))
    }
}
