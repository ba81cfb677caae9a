//! The moves from one position in the search for a winner.

use super::position::{OpenPart, Position};
use super::sums::{Break, STEPS_FOR_A_SUM, Sums};
use crate::model::Value;
use crate::model::short::Calculator;
use crate::solve::search::parts::each_part;
use crate::solve::search::{LazyRules, Visit};

/// Why no more moves are made.
enum Ended<E> {
    /// The visitor needs no more, or one of them wins.
    Enough,
    By(Break<E>),
}

impl<E> From<E> for Ended<E> {
    fn from(error: E) -> Self {
        Self::By(Break::Failed(error))
    }
}

/// Hands the next positions to a visitor. A move that is seen to lose is left out, and one that is seen to win is
/// given as a move to 0.
pub(super) struct Moves<'a, R, V> {
    pub sums: &'a Sums<R>,
    pub from: Position,
    pub visit: V,
}

impl<R: LazyRules, V: Visit<Sums<R>>> Moves<'_, R, V> {
    pub fn visit_all(mut self, runner: &mut R::Runner) -> Result<(), Break<R::Error>> {
        let ended = match Calculator::lend(|calculator| self.from.verdict(calculator)) {
            Some(true) => self.offer(runner, Position::zero(!self.from.mover)),
            Some(false) => Ok(()),
            None => self.in_the_parts(runner).and_then(|()| self.in_the_values(runner)),
        };
        if let Err(Ended::By(cause)) = ended { Err(cause) } else { Ok(()) }
    }

    /// The position with the other side to move.
    fn passed(&self) -> Position {
        Position { mover: !self.from.mover, ..self.from.clone() }
    }

    /// Parts with one key are equal games, so if a move wins in the one, some move wins without touching it.
    fn in_the_parts(&mut self, runner: &mut R::Runner) -> Result<(), Ended<R::Error>> {
        for place in 0..self.from.parts.len() {
            let (earlier, open) = (self.from.parts[..place].last(), self.from.parts[place].clone());
            if earlier.is_none_or(|earlier| (earlier.summand, &earlier.key) != (open.summand, &open.key)) {
                self.in_a_part(runner, place, &open)?;
            }
        }
        Ok(())
    }

    fn in_a_part(&mut self, runner: &mut R::Runner, place: usize, open: &OpenPart) -> Result<(), Ended<R::Error>> {
        let (sums, mut others) = (self.sums, self.passed());
        others.parts.remove(place);
        for option in sums.options_of(runner, open, self.from.mover)? {
            let mut next = others.clone();
            each_part(&option, sums.splits(open.summand), |part, copies| {
                sums.add_part(runner, &mut next, (open.summand, part, copies))
            })?;
            self.offer(runner, next)?;
        }
        Ok(())
    }

    /// The rest of the sum may be a number in disguise, so the move in the number is not avoided.
    fn in_the_values(&mut self, runner: &mut R::Runner) -> Result<(), Ended<R::Error>> {
        let mover = self.from.mover;
        for place in 0..self.from.values.len() {
            let mut others = self.passed();
            for option in others.values.remove(place).options(mover) {
                let mut next = others.clone();
                next.add(option, STEPS_FOR_A_SUM);
                self.offer(runner, next)?;
            }
        }
        match self.from.number.option(mover) {
            Some(number) => self.offer(runner, Position { number, ..self.passed() }),
            None => Ok(()),
        }
    }

    fn offer(&mut self, runner: &mut R::Runner, next: Position) -> Result<(), Ended<R::Error>> {
        if !self.sums.spend((1 + next.parts.len() + next.values.len()) as u64) {
            return Err(Ended::By(Break::AllowanceSpent));
        }
        let verdict =
            if next.parts.is_empty() { Calculator::lend(|calculator| next.verdict(calculator)) } else { None };
        let next = match verdict {
            Some(true) => return Ok(()),
            Some(false) => Position::zero(next.mover),
            None => next,
        };
        let flow = (self.visit)(runner, Value::object(next)).map_err(Ended::By)?;
        if verdict.is_some() || flow.is_break() { Err(Ended::Enough) } else { Ok(()) }
    }
}
