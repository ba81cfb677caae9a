//! Lengths, results and odds: part by part where that is valid, and otherwise on whole positions.

use num_bigint::BigUint;
use num_rational::BigRational;

use super::parts::ByParts;
use super::rule_set::RuleSet;
use super::{Game, GameRules, RuleGame};
use crate::budget::Budget;
use crate::eval::{Machine, Result};
use crate::model::{Digraph, Side, Value};
use crate::solve::count::{self, Lengths};
use crate::solve::rules::Graph;

/// The rule game, if its position falls into independent parts.
fn with_parts(game: &Game) -> Option<&RuleGame> {
    match game {
        Game::Rule(game) if game.rules.has_parts() => Some(game),
        _ => None,
    }
}

/// The rule game, if it has parts and the length of a play decides it.
pub(super) fn impartial_with_parts(game: &Game) -> Option<&RuleGame> {
    with_parts(game).filter(|game| game.is_impartial())
}

pub(super) fn graph_of_parts(machine: &mut Machine, game: &RuleGame, rules: &RuleSet) -> Result<Graph> {
    let budget = machine.budget().clone();
    let mut rules = ByParts::new(machine, rules, game.cycles());
    let start = rules.split(&game.position);
    Graph::explore(&mut rules, start, &budget)
}

pub fn lengths(machine: &mut Machine, game: &Game) -> Result<Lengths> {
    Ok(match with_parts(game) {
        Some(game) => count::lengths_by_parts(&graph_of_parts(machine, game, &game.rules)?, machine.budget())?,
        None => count::lengths(&GameRules::new(machine, game)?.graph()?, machine.budget())?,
    })
}

pub(super) fn count_plays(machine: &mut Machine, game: &Game) -> Result<BigUint> {
    if with_parts(game).is_some() {
        return Ok(lengths(machine, game)?.into_values().sum());
    }
    Ok(count::count_plays(&GameRules::new(machine, game)?.graph()?, machine.budget())?)
}

/// Applies a question about winners to the whole graph.
pub(super) fn judged<T>(
    machine: &mut Machine,
    game: &Game,
    question: impl FnOnce(&Graph, &mut GameRules<'_>, Side, &Budget) -> Result<T>,
) -> Result<T> {
    let budget = machine.budget().clone();
    let mut rules = GameRules::new(machine, game)?;
    let (graph, mover) = (rules.graph()?, rules.mover()?);
    question(&graph, &mut rules, mover, &budget)
}

/// The winner of a play of this length in an impartial game.
pub(super) fn winner_by_length(game: &RuleGame, length: usize) -> Side {
    if (length % 2 == 1) == game.misere { !game.mover } else { game.mover }
}

/// The numbers of plays that side one wins, that side two wins, and that are drawn.
pub fn results(machine: &mut Machine, game: &Game) -> Result<[BigUint; 3]> {
    let Some(impartial) = impartial_with_parts(game) else {
        return judged(machine, game, |graph, rules, mover, budget| count::results(graph, rules, mover, budget));
    };
    let mut counts = <[BigUint; 3]>::default();
    for (length, plays) in lengths(machine, game)? {
        counts[winner_by_length(impartial, length) as usize] += plays;
    }
    Ok(counts)
}

/// The probabilities of the three results when every move is equally likely.
pub fn odds(machine: &mut Machine, game: &Game) -> Result<[BigRational; 3]> {
    if impartial_with_parts(game).is_some()
        && let wins = results(machine, game)?.map(|plays| plays != BigUint::ZERO)
        && wins[0] != wins[1]
    {
        return Ok(wins.map(|is_certain| BigRational::from_integer(u8::from(is_certain).into())));
    }
    judged(machine, game, |graph, rules, mover, budget| count::odds(graph, rules, mover, budget))
}

/// Whether every play has the same result.
pub fn has_one_result(machine: &mut Machine, game: &Game) -> Result<bool> {
    let possible = match impartial_with_parts(game) {
        Some(_) => results(machine, game)?.map(|plays| plays != BigUint::ZERO),
        None => {
            judged(machine, game, |graph, rules, mover, budget| count::possible_results(graph, rules, mover, budget))?
        }
    };
    Ok(possible.into_iter().filter(|&occurs| occurs).count() == 1)
}

pub fn graph(machine: &mut Machine, game: &Game) -> Result<Digraph> {
    let mut rules = GameRules::new(machine, game)?;
    let graph = rules.graph_with_cycles()?;
    let labels: Vec<Value> = graph.positions().map(|position| rules.shown(&position)).collect();
    let arcs = (0..graph.size() as u32).flat_map(|from| graph.targets(from).iter().map(move |&to| (from, to)));
    Ok(Digraph::new(&labels, arcs))
}
