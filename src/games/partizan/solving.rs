//! The value of a partizan game, its winner and its best moves.

use hashbrown::HashMap;

use super::PartizanGame;
use super::game::Summand;
use crate::eval::{Machine, Result};
use crate::games::grundy::Valuer;
use crate::games::lazy::Lazy;
use crate::games::rule_set::{RuleSet, RulesKey};
use crate::games::tables::{Subject, table, tidily};
use crate::games::{Game, RuleGame};
use crate::model::short::{Calculator, ShortGame};
use crate::model::{Side, Value};
use crate::solve::search::partizan::{self, Sums, ValueSearch};

/// The value of a summand that needs no search of two sides: it is a short game, or has a Grundy value.
fn plain_value(
    machine: &mut Machine,
    game: &RuleGame,
    summand: &Summand,
    position: &Value,
) -> Result<Option<ShortGame>> {
    let value = match &*summand.rules[Side::One] {
        RuleSet::Options(_) => ShortGame::of(position).expect("the position is a short game")?,
        rules if summand.is_impartial() => {
            ShortGame::nimber(Valuer::of(machine, game, rules).value(machine, position)?)
        }
        _ => return Ok(None),
    };
    Ok(Some(with_its_sign(summand, value)))
}

fn with_its_sign(summand: &Summand, value: ShortGame) -> ShortGame {
    if summand.is_negated { Calculator::lend(|calculator| calculator.negative(&value)) } else { value }
}

/// A game and its negative share their table.
fn value_search<'a>(machine: &Machine, game: &'a RuleGame, summand: &'a Summand) -> ValueSearch<Lazy<'a>> {
    let table = table(machine, Subject::ShortGames(summand.rules.each_ref().map(|rules| rules.key())));
    let sides = summand.rules.each_ref().map(|rules| Lazy::whole(machine, game, rules, table.clone()).of_one_side());
    ValueSearch::new(sides, summand.rules[Side::One].has_parts(), table)
}

pub fn value(machine: &mut Machine, game: &PartizanGame) -> Result<ShortGame> {
    tidily(machine, |machine| {
        let (unjudged, mut total) = (game.played_by(Side::One), ShortGame::default());
        for (summand, position) in game.with_positions() {
            let value = match plain_value(machine, &unjudged, summand, &position)? {
                Some(value) => value,
                None => with_its_sign(summand, value_search(machine, &unjudged, summand).value(machine, &position)?),
            };
            total = Calculator::lend(|calculator| calculator.sum(&total, &value));
        }
        Ok(total)
    })
}

/// Who wins when the side that is to move starts.
pub fn winner(machine: &mut Machine, game: &PartizanGame) -> Result<Side> {
    let (first, unjudged) = (game.mover()?, game.played_by(Side::One));
    let key_of = |summand: &Summand| (summand.rules.each_ref().map(|rules| rules.key()), summand.is_negated);
    tidily(machine, |machine| {
        // Summands with the same rules are one to the search, so that it can swap their parts.
        let mut places: HashMap<([RulesKey; 2], bool), usize> = HashMap::new();
        let (mut searched, mut keys, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (summand, position) in game.with_positions() {
            machine.tick()?;
            if let Some(value) = plain_value(machine, &unjudged, summand, &position)? {
                values.push(value);
                continue;
            }
            let place = *places.entry(key_of(summand)).or_insert(searched.len());
            if place == searched.len() {
                let search = value_search(machine, &unjudged, summand);
                searched.push(partizan::Summand::new(search, summand.is_negated));
                keys.push(key_of(summand));
            }
            searched[place].starts.push(position);
        }
        Sums::new(searched, values, table(machine, Subject::PartizanWinners(keys))).winner(machine, first)
    })
}

/// The winning moves, or all the moves if none wins.
pub fn best_moves(machine: &mut Machine, game: &PartizanGame) -> Result<Vec<Value>> {
    least_best_moves(machine, game, usize::MAX)
}

/// The least of the best moves.
pub fn good_move(machine: &mut Machine, game: &PartizanGame) -> Result<Option<Value>> {
    Ok(least_best_moves(machine, game, 1)?.pop())
}

/// No move is searched once so many are found.
fn least_best_moves(machine: &mut Machine, game: &PartizanGame, most: usize) -> Result<Vec<Value>> {
    let (mover, options, mut best) = (game.mover()?, game.options(machine)?, Vec::new());
    let is_lost = winner(machine, game)? != mover;
    for next in options {
        if best.len() == most {
            break;
        }
        if is_lost || winner(machine, &next)? == mover {
            best.push(next.position);
        }
    }
    Ok(best)
}

/// The move that leaves the mover the most moves beyond those of his opponent.
pub fn likely_move(machine: &mut Machine, game: &PartizanGame) -> Result<Option<Value>> {
    let (mover, mut judged) = (game.mover()?, Vec::new());
    for next in game.options(machine)? {
        let mut count = |side| Game::Rule(next.played_by(side)).moves(machine).map(|moves| moves.len() as i64);
        judged.push((count(!mover)? - count(mover)?, next.position));
    }
    Ok(judged.into_iter().min().map(|(_, next)| next))
}
