//! Winners, scores, best moves and durations, each as one or more searches.

use std::ops::ControlFlow::Break;

use super::avoiding::Avoiding;
use super::certificate;
use super::offers::Offers;
use super::position::Position;
use super::rules::Rules;
use super::scoring::Scoring;
use super::search::{Found, Halt, Search, finished};
use super::timed::Timed;
use crate::budget::{Budget, Limit, Limited, Stop};
use crate::model::bits::Bits;
use crate::model::policy::Policy;
use crate::model::{Action, Fewer, Positional, Side, Turns};

const MAX_VERTICES: Limit = Limit::new(4_096, "vertices in the search of a game of this convention");

/// A solver for any convention and width. What it proves for one question serves the next.
pub trait AnySolver {
    /// Turns to another position of the same game.
    fn move_to(&mut self, game: &Positional) -> Limited<()>;

    /// Whether the value reaches a target, or `None` if about `effort` steps in all do not tell.
    fn reaches_within(&mut self, target: i64, effort: u64) -> Limited<Option<bool>>;

    /// The winner, or `None` for a draw.
    fn winner(&mut self) -> Limited<Option<Side>>;

    /// The score or, in a game without one, 1 if an edge is completed and otherwise 0.
    fn value(&mut self) -> Limited<i64>;

    /// All moves that keep the value.
    fn best_moves(&mut self) -> Limited<Vec<Action>>;

    /// A move that keeps the value, unless the game is over.
    fn good_move(&mut self) -> Limited<Option<Action>>;

    /// The move that looks best without a search.
    fn likely_move(&mut self) -> Limited<Option<Action>>;

    /// The number of moves when the winner hurries and the loser stalls.
    fn duration(&mut self) -> Limited<Option<usize>>;

    /// The winner's policy, or both sides' in a game with a score.
    fn policies(&mut self) -> Limited<Vec<Policy>>;

    /// The steps of search so far.
    fn work(&self) -> u64;

    /// Uses even on the smallest positions the shortcuts that pay only on large ones.
    #[cfg(test)]
    fn use_every_shortcut(&mut self);
}

/// The solver for a game whose convention is searched depth first.
pub fn solver_for(game: &Positional, budget: &Budget) -> Limited<Box<dyn AnySolver>> {
    Ok(match game.convention.turns() {
        Turns::Bundles { bias, fewer } => of_some_width(game, Offers::new(bias, fewer), budget)?,
        Turns::AtLeast { bias } => of_some_width(game, Avoiding::new(bias), budget)?,
        Turns::Cyclic { bias } => of_some_width(game, Scoring::new(Turns::Cyclic { bias }), budget)?,
        Turns::Opened { bias, opening } => of_some_width(game, Scoring::new(Turns::Opened { bias, opening }), budget)?,
        Turns::Listed(_) | Turns::Offers { .. } => unreachable!("these games are searched by proof numbers"),
    })
}

fn of_some_width<R>(game: &Positional, rules: R, budget: &Budget) -> Limited<Box<dyn AnySolver>>
where
    R: Rules<1> + Rules<4> + Rules<64> + 'static,
{
    Ok(match game.board.size() {
        0..=64 => Box::new(Solver::<1, R>::new(game, rules, budget)?),
        65..=256 => Box::new(Solver::<4, R>::new(game, rules, budget)?),
        257..=4_096 => Box::new(Solver::<64, R>::new(game, rules, budget)?),
        _ => return Err(Stop::Beyond(&MAX_VERTICES)),
    })
}

struct Solver<const WORDS: usize, R> {
    game: Positional,
    search: Search<R>,
    /// The value before the start.
    banked: i64,
    start: Position<WORDS>,
}

/// The value that is still to come in a position, by halving its bounds.
fn value_of<const WORDS: usize, R: Rules<WORDS>>(search: &mut Search<R>, position: &Position<WORDS>) -> Found<i64> {
    let [mut least, mut greatest] = search.rules.bounds(position);
    while least < greatest {
        let middle = least + (greatest - least + 1) / 2;
        if search.start_reaches(position, middle)? {
            least = middle;
        } else {
            greatest = middle - 1;
        }
    }
    Ok(least)
}

impl<const WORDS: usize, R: Rules<WORDS>> Solver<WORDS, R> {
    fn new(game: &Positional, rules: R, budget: &Budget) -> Limited<Self> {
        let (banked, start) = rules.start(game, budget)?;
        Ok(Self { game: game.clone(), search: Search::new(rules, budget), banked, start })
    }

    fn reaches(&mut self, target: i64) -> Limited<bool> {
        finished(self.search.start_reaches(&self.start, target - self.banked))
    }

    /// The target about which a side gets his way exactly if he keeps this value.
    fn target_for(&self, side: Side, value: i64) -> i64 {
        value + i64::from(side != self.search.rules.maximiser())
    }

    /// Whether a value is the worst there is for a side, so that all his moves keep it.
    fn is_lost(&self, side: Side, value: i64) -> bool {
        !self.game.convention.has_score() && (value == 1) != (side == self.search.rules.maximiser())
    }

    /// A legal move that starts with the steps that `choose` gives. It may give none once nothing matters any more.
    fn whole_move(
        &mut self,
        mut choose: impl FnMut(&mut Search<R>, &Position<WORDS>) -> Found<Option<Bits<WORDS>>>,
    ) -> Limited<Option<Action>> {
        let (game, mut position) = (&self.game, self.start.clone());
        let Some(any_move) = game.each_move(&game.state).next() else { return Ok(None) };
        if !matches!(game.convention.turns(), Turns::AtLeast { .. }) {
            let is_open = position.edges.iter().any(|edges| !edges.is_empty());
            let chosen = if is_open { finished(choose(&mut self.search, &position))? } else { None };
            return Ok(Some(match (chosen, any_move) {
                (None, any_move) => any_move,
                (Some(chosen), Action::Take(other)) => Action::Take(chosen.first().unwrap_or(other)),
                (Some(chosen), Action::Set(_)) => Action::set(chosen.iter()),
            }));
        }
        while !position.free.is_empty() {
            match finished(choose(&mut self.search, &position))? {
                Some(chosen) if chosen.is_empty() => break,
                Some(chosen) => position = self.search.rules.after(&position, chosen).1,
                None => return Ok(Some(any_move)),
            }
        }
        Ok(Some(Action::set(game.state.free().filter(|&vertex| !position.free.has(vertex)))))
    }
}

impl<const WORDS: usize, R: Rules<WORDS>> AnySolver for Solver<WORDS, R> {
    fn move_to(&mut self, game: &Positional) -> Limited<()> {
        (self.banked, self.start) = self.search.rules.start(game, &self.search.meter.budget)?;
        self.game = game.clone();
        Ok(())
    }

    fn reaches_within(&mut self, target: i64, effort: u64) -> Limited<Option<bool>> {
        self.search.effort = effort;
        let found = self.search.start_reaches(&self.start, target - self.banked);
        self.search.effort = u64::MAX;
        if matches!(found, Err(Halt::OutOfEffort)) { Ok(None) } else { finished(found).map(Some) }
    }

    fn winner(&mut self) -> Limited<Option<Side>> {
        let maximiser = self.search.rules.maximiser();
        if self.reaches(1)? {
            return Ok(Some(maximiser));
        }
        Ok(if self.game.convention.can_draw() && self.reaches(0)? { None } else { Some(!maximiser) })
    }

    fn value(&mut self) -> Limited<i64> {
        Ok(self.banked + finished(value_of(&mut self.search, &self.start))?)
    }

    fn best_moves(&mut self) -> Limited<Vec<Action>> {
        let (value, mut moves) = (self.value()?, self.game.moves(&self.game.state));
        let Some(mover) = self.game.mover(&self.game.state).filter(|&mover| !self.is_lost(mover, value)) else {
            return Ok(moves);
        };
        let (target, budget, mut best) = (self.target_for(mover, value), self.search.meter.budget.clone(), Vec::new());
        for chosen in moves.drain(..) {
            let (banked, next) = self.search.rules.start(&self.game.played(chosen.clone()), &budget)?;
            if finished(self.search.start_reaches(&next, target - banked))? == (target == value) {
                best.push(chosen);
            }
        }
        Ok(best)
    }

    fn good_move(&mut self) -> Limited<Option<Action>> {
        let value = self.value()?;
        let Some(mover) = self.game.mover(&self.game.state).filter(|&mover| !self.is_lost(mover, value)) else {
            return self.likely_move();
        };
        let target = self.target_for(mover, value) - self.banked;
        self.whole_move(|search, position| match search.pairing(position, true)? {
            Some(pairs) => Ok(pairs.first().map(|&pair| Bits::of(pair))),
            None => search.winning_move(position, target),
        })
    }

    fn likely_move(&mut self) -> Limited<Option<Action>> {
        self.whole_move(|search, position| {
            let mut first = None;
            let _ = search.rules.each_move(position, &mut |chosen| {
                first = Some(chosen);
                Break(())
            });
            Ok(first)
        })
    }

    fn duration(&mut self) -> Limited<Option<usize>> {
        let Some(winner) = self.winner()? else { return Ok(None) };
        if self.game.convention.has_score() {
            return Ok(Some(self.game.state.free().count()));
        }
        // Every play in which Client avoids all edges has all its rounds.
        if let (Turns::Bundles { bias, fewer: Fewer::Never }, Side::One) = (self.game.convention.turns(), winner) {
            let rounds = self.game.state.free().count() / (bias as usize + 1);
            return Ok(Some(2 * rounds - usize::from(self.game.state.offer.is_some())));
        }
        let (rules, budget) = (Timed { convention: &self.game.convention, winner }, &self.search.meter.budget);
        let (banked, start) = Rules::<WORDS>::start(&rules, &self.game, budget)?;
        let (mut search, mut moves) = (Search::new(rules, budget), 0);
        while finished(search.start_reaches(&start, moves + 1))? {
            moves += 1;
        }
        Ok(Some((banked + moves) as usize))
    }

    fn policies(&mut self) -> Limited<Vec<Policy>> {
        let (value, mut policies) = (self.value()?, Vec::new());
        for prover in Side::BOTH {
            if !self.is_lost(prover, value) {
                let target = self.target_for(prover, value) - self.banked;
                let steps = finished(certificate::write(&mut self.search, &self.start, prover, target))?;
                policies.push(Policy { prover, value, steps });
            }
        }
        Ok(policies)
    }

    fn work(&self) -> u64 {
        self.search.meter.work
    }

    #[cfg(test)]
    fn use_every_shortcut(&mut self) {
        (self.search.least_renamed, self.search.least_paired) = (0, 0);
    }
}
