//! What a strategy for a game given by rules plays in each position.

use hashbrown::{HashMap, HashSet};

use crate::budget::before_growth;
use crate::eval::{Machine, Result};
use crate::games::rule_set::RuleSet;
use crate::games::{Game, RuleGame, best_play};
use crate::model::{Seq, Side, Value};

/// A position or its representative, and the side that moves there.
pub type Place = (Value, Side);

pub struct Answers {
    /// Whether positions with one representative share their answer.
    is_up_to_symmetry: bool,
    /// The place to which the prover moves, where the outline names one.
    named: HashMap<Place, Place>,
}

impl Answers {
    pub fn new(is_up_to_symmetry: bool) -> Self {
        Self { is_up_to_symmetry, named: HashMap::new() }
    }

    pub fn place(&self, machine: &mut Machine, game: &RuleGame) -> Result<Place> {
        let position = match self.is_up_to_symmetry {
            true => game.rules.representative(machine, &game.position)?,
            false => game.position.clone(),
        };
        Ok((position, game.side_to_move(machine)?))
    }

    pub fn get(&self, from: &Place) -> Option<&Place> {
        self.named.get(from)
    }

    pub fn insert(&mut self, from: Place, to: Place) {
        before_growth(self.named.len(), self.named.capacity(), 2 * size_of::<Place>());
        self.named.insert(from, to);
    }

    /// The move in a position that the strategy can reach.
    pub fn next_move(&self, machine: &mut Machine, game: &RuleGame) -> Result<Value> {
        let wanted = self.get(&self.place(machine, game)?);
        for next in game.options(machine)? {
            let is_meant = match wanted {
                Some(wanted) => self.place(machine, &next)? == *wanted,
                None => has_only_twins(machine, &next)?,
            };
            if is_meant {
                return Ok(next.position);
            }
        }
        let to_value_zero = best_play::good_move(machine, &Game::Rule(game.clone()))?;
        Ok(to_value_zero.expect("the prover has a move"))
    }

    /// Whether `canonical:` acts as a symmetry on all that the strategy can reach from some positions, as far as the
    /// outline `has_cases`. It need only keep the winner, and then a move that was left out would have no answer.
    pub fn rest_on_symmetries(
        &self,
        machine: &mut Machine,
        mut pending: Vec<RuleGame>,
        has_cases: impl Fn(&Place) -> bool,
    ) -> Result<bool> {
        let (mut seen, mut shapes) = (HashSet::new(), HashMap::new());
        while let Some(game) = pending.pop() {
            let place = self.place(machine, &game)?;
            before_growth(seen.len(), seen.capacity(), 8 * size_of::<Place>());
            if !seen.insert((game.position.clone(), place.1)) {
                continue;
            }
            let (options, answer, mut targets) = (game.options(machine)?, self.get(&place), Vec::new());
            let ending =
                if options.is_empty() { game.ending_at(machine, &game.position, place.1)? } else { Value::None };
            for next in options {
                let target = self.place(machine, &next)?;
                pending.extend((has_cases(&place) || answer == Some(&target)).then_some(next));
                targets.push(target.0);
            }
            let shape = (Value::set(targets), ending);
            if *shapes.entry(place).or_insert_with(|| shape.clone()) != shape {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether the parts of a position are games of their own, each of which ends.
pub fn is_sum_of_parts(game: &RuleGame) -> bool {
    game.has_independent_parts() && game.repetition.is_none()
}

/// Whether each part that has a move occurs an even number of times.
pub fn has_only_twins(machine: &mut Machine, game: &RuleGame) -> Result<bool> {
    if !is_sum_of_parts(game) || !matches!(game.rules.with_repeats(), RuleSet::Parts(_)) {
        return Ok(false);
    }
    for [part, copies] in game.position.written_out().seq().map_or(&[][..], Seq::entries) {
        let alone = RuleGame { position: Value::multiset([(part.clone(), Value::Int(1))]), ..game.clone() };
        if copies.to_bigint().is_some_and(|copies| copies.bit(0)) && !alone.options(machine)?.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}
