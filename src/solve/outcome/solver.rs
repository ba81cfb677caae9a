//! Winners, best moves and durations, each as one or more attacks.

use std::sync::Arc;

use super::dfpn::Heuristic;
use super::goal::AtLimit;
use super::notes::Archive;
use super::parts::{Attack, Parts};
use super::shortcuts::Shortcuts;
use crate::budget::{Budget, Limited};
use crate::model::tactics::Strategy;
use crate::model::{Move, Payoff, Positional, Side};
use crate::solve::permutations::Permutation;

/// Answers questions about a game, each under a budget of its own. What it proves for one serves the next.
pub struct Solver {
    game: Positional,
    pub(super) parts: Parts,
}

/// The attack that tells which moves keep a result.
struct MoveTest {
    attacker: Side,
    attacker_must_win: bool,
}

impl Solver {
    pub fn new(game: &Positional) -> Self {
        Self { game: game.clone(), parts: Parts::new(Shortcuts::all(), Heuristic::of(&game.convention)) }
    }

    /// This solver at another position, or `None` if that belongs to another game.
    pub fn moved_to(self, game: &Positional) -> Option<Self> {
        self.game.shares_board_and_rules(game).then(|| Self { game: game.clone(), ..self })
    }

    /// Turns to another position of the same game.
    pub fn move_to(&mut self, game: &Positional) {
        self.game = game.clone();
    }

    /// From now on, long searches keep their notes in this archive, or nowhere.
    pub fn keep_notes_in(&mut self, archive: Option<Arc<dyn Archive>>) {
        self.parts.archive = archive;
    }

    /// The steps of search so far.
    pub fn work(&self) -> u64 {
        self.parts.work()
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.parts.bytes()
    }

    /// Whether a side wins by getting an edge completed. Any other side wins by preventing that.
    fn is_attacker(&self, side: Side) -> bool {
        self.game.convention.winner_without_edge() != Some(side)
    }

    fn attacker_wins(&mut self, game: &Positional, attack: Attack, budget: &Budget) -> Limited<bool> {
        Ok(self.parts.attacker_wins(game, attack, u64::MAX, budget)?.expect("no search takes that many steps"))
    }

    /// Whether a side can force a win.
    pub fn wins(&mut self, side: Side, budget: &Budget) -> Limited<bool> {
        let attacker = if self.is_attacker(side) { side } else { !side };
        Ok(self.attacker_wins(&self.game.clone(), Attack::by(attacker), budget)? == (attacker == side))
    }

    /// Whether a side can force a win, or `None` if about `effort` steps in all do not tell.
    pub fn wins_within(&mut self, side: Side, effort: u64, budget: &Budget) -> Limited<Option<bool>> {
        let attacker = if self.is_attacker(side) { side } else { !side };
        let attacker_wins = self.parts.attacker_wins(&self.game, Attack::by(attacker), effort, budget)?;
        Ok(attacker_wins.map(|wins| wins == (attacker == side)))
    }

    /// The winner, or `None` for a draw.
    pub fn winner(&mut self, budget: &Budget) -> Limited<Option<Side>> {
        let first = self.game.mover(&self.game.state).unwrap_or(Side::One);
        for side in [first, !first] {
            if self.wins(side, budget)? {
                return Ok(Some(side));
            }
        }
        Ok(None)
    }

    /// There is no test if the mover has lost, since then every move keeps the result.
    fn move_test(&self, result: Option<Side>) -> Option<MoveTest> {
        let mover = self.game.mover(&self.game.state)?;
        if result == Some(!mover) {
            return None;
        }
        let mover_attacks = result == Some(mover) && self.is_attacker(mover);
        let attacker = if mover_attacks { mover } else { !mover };
        Some(MoveTest { attacker, attacker_must_win: mover_attacks })
    }

    /// A move that keeps the result, unless the game is over.
    pub fn good_move(&mut self, budget: &Budget) -> Limited<Option<Move>> {
        let result = self.winner(budget)?;
        if self.game.ending(&self.game.state).is_some() {
            return Ok(None);
        }
        if let Some(test) = self.move_test(result)
            && let Some(chosen) = self.parts.winning_move(&self.game, test.attacker, budget)?
        {
            return Ok(Some(chosen));
        }
        self.likely_move(budget)
    }

    /// The move that looks best without a search.
    pub fn likely_move(&mut self, budget: &Budget) -> Limited<Option<Move>> {
        let attacker = Side::one_if(self.is_attacker(Side::One));
        self.parts.likely_move(&self.game, attacker, budget)
    }

    /// All moves that keep the result.
    pub fn best_moves(&mut self, budget: &Budget) -> Limited<Vec<Move>> {
        let result = self.winner(budget)?;
        let (game, legal) = (self.game.clone(), self.game.short_moves());
        let Some(MoveTest { attacker, attacker_must_win }) = self.move_test(result) else { return Ok(legal) };
        let symmetries = self.parts.symmetries(&game);
        let stabiliser: Vec<&Permutation> =
            symmetries.iter().filter(|image| game.state.permuted(image) == game.state).collect();
        let mut best = Vec::new();
        for chosen in legal {
            let earlier_image = stabiliser.iter().map(|image| chosen.permuted(image)).find(|image| *image < chosen);
            let keeps_result = match earlier_image {
                Some(image) => best.contains(&image),
                None => {
                    let next = game.played(chosen);
                    self.attacker_wins(&next, Attack::by(attacker), budget)? == attacker_must_win
                }
            };
            if keeps_result {
                best.push(chosen);
            }
        }
        Ok(best)
    }

    /// Whether a side can force a win within so many moves of both sides.
    pub fn wins_in(&mut self, side: Side, moves: usize, budget: &Budget) -> Limited<bool> {
        let (attacker, at_limit) = match self.game.convention.rules().payoff {
            _ if self.is_attacker(side) => (side, AtLimit::AttackerFails),
            // The defender has won once every winning set is blocked.
            Payoff::EdgeWins | Payoff::EdgesCount => (!side, AtLimit::AttackerWins),
            // Avoider has won only when the board is full.
            Payoff::EdgeLoses => return Ok(moves >= self.game.state.free().count() && self.wins(side, budget)?),
        };
        let attack = Attack { attacker, limit: moves as u32, at_limit };
        Ok(self.attacker_wins(&self.game.clone(), attack, budget)? == (attacker == side))
    }

    /// The number of moves when the winner hurries and the loser stalls.
    pub fn duration(&mut self, budget: &Budget) -> Limited<Option<usize>> {
        let Some(winner) = self.winner(budget)? else { return Ok(None) };
        for moves in 0..=self.game.state.free().count() {
            if self.wins_in(winner, moves, budget)? {
                return Ok(Some(moves));
            }
        }
        unreachable!("the winner has won when the board is full")
    }

    /// The winner's strategy, or both sides' for a draw.
    pub fn strategies(&mut self, budget: &Budget) -> Limited<Vec<Strategy>> {
        let attackers = match self.winner(budget)? {
            Some(winner) => vec![if self.is_attacker(winner) { winner } else { !winner }],
            None => Side::BOTH.to_vec(),
        };
        attackers.into_iter().map(|attacker| self.parts.strategy(&self.game, attacker, budget)).collect()
    }
}
