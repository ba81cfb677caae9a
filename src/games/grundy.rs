//! The Grundy values of a game given by rules.

use super::counting::graph_of_parts;
use super::lazy::Lazy;
use super::rule_set::RuleSet;
use super::tables::{Subject, table, tidily};
use super::{Game, GameRules, RuleGame};
use crate::budget::{Stop, deeper};
use crate::eval::{Error, Machine, Result};
use crate::model::{Value, mex};
use crate::solve::count;
use crate::solve::search::GrundySearch;

/// Finds the values of a game's positions, with one search for each summand.
pub(super) enum Valuer<'a> {
    Single(Box<GrundySearch<Lazy<'a>>>),
    Sum(Vec<Self>),
}

impl<'a> Valuer<'a> {
    pub fn new(machine: &Machine, game: &'a RuleGame) -> Self {
        Self::of(machine, game, &game.rules)
    }

    pub fn of(machine: &Machine, game: &'a RuleGame, rules: &'a RuleSet) -> Self {
        let rules = rules.with_repeats();
        if let RuleSet::Sum(summands) = rules {
            return Self::Sum(summands.iter().map(|summand| deeper(|| Self::of(machine, game, summand))).collect());
        }
        let table = table(machine, Subject::grundy_values(rules));
        let lazy = Lazy::whole(machine, game, rules, table.clone()).by_parts();
        Self::Single(Box::new(GrundySearch::new(lazy, rules.has_parts(), table)))
    }

    pub fn value(&mut self, machine: &mut Machine, position: &Value) -> Result<u32> {
        let summands = match self {
            Self::Single(search) => return search.value(machine, position),
            Self::Sum(summands) => summands,
        };
        let mut sum = 0;
        for (summand, own) in summands.iter_mut().zip(position.members().into_iter().flatten()) {
            sum ^= machine.nested(|machine| summand.value(machine, &own))?;
        }
        Ok(sum)
    }
}

/// The rule game, if it has Grundy values. `what` needs them.
fn in_normal_play<'a>(whole: &'a Game, what: &str) -> Result<&'a RuleGame> {
    let game = whole.by_rules(what)?;
    game.require_impartial(what)?;
    if game.misere {
        return Err(Error::new("Grundy values belong to normal play, and this game is misère")
            .advise("`winner` works on misère games"));
    }
    Ok(game)
}

pub fn grundy(machine: &mut Machine, whole: &Game) -> Result<u32> {
    let game = in_normal_play(whole, "`grundy`")?;
    tidily(machine, |machine| Valuer::new(machine, game).value(machine, &game.position))
}

/// Each reachable position with its value, or each reachable part if the game has `parts:`.
pub fn grundy_values(machine: &mut Machine, whole: &Game) -> Result<Vec<(Value, Value)>> {
    let game = in_normal_play(whole, "`grundy_values`")?;
    if let rules @ RuleSet::Parts(_) = game.rules.with_repeats() {
        let graph = graph_of_parts(machine, game, rules)?;
        let nodes = graph.positions().zip(count::grundy_values(&graph, machine.budget())?);
        return Ok(nodes.filter_map(|(node, value)| Some((super::parts::part_of(&node)?, value.into()))).collect());
    }
    let (graph, mut values) = (GameRules::new(machine, whole)?.graph()?, Vec::new());
    graph.fold(machine.budget(), |node, moves, _| {
        let value = mex(moves.iter().map(|(value, _)| **value));
        values.push((graph.position(node), value.into()));
        Ok::<_, Stop>(value)
    })?;
    Ok(values)
}
