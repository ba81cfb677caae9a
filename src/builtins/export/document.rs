//! The documents that a value can become.

use super::objects::{exportable, move_values};
use crate::budget::Budget;
use crate::certify::{Claim, Refusal};
use crate::eval::answer::{Answered, SecondSearch};
use crate::eval::convert::expected;
use crate::eval::export::Formula;
use crate::eval::ops::join_text;
use crate::eval::{Error, Machine, Result};
use crate::formats::stored::Content;
use crate::games::Game;
use crate::model::{Digraph, Hypergraph, Positional, Table, Value};
use crate::render::scene::Scene;

/// The checked certificate of an answer. Any other value is plain data.
pub fn stored(machine: &mut Machine, value: &Value, second: SecondSearch) -> Result<Content> {
    let Some(answer) = value.downcast::<Answered>() else { return Ok(Content::Data(value.clone())) };
    answer.require_known()?;
    let Some(claim) = second.run(machine, answer.0.timeout(), "the certificate", |machine| answer.0.claim(machine))?
    else {
        return Err(
            Error::new("this kind of answer has no certificate").advise("save its fields as plain data instead")
        );
    };
    check_own(&claim, machine.budget())?;
    Ok(Content::Certificate(Box::new(claim)))
}

fn check_own(claim: &Claim, budget: &Budget) -> Result<()> {
    match claim.check(budget) {
        Err(Refusal::Wrong(why)) => {
            Err(Error::internal(&format!("the certificate failed its own check, so nothing was saved: {why}")))
        }
        checked => Ok(checked.map(drop)?),
    }
}

pub fn table(machine: &mut Machine, value: &Value) -> Result<Table> {
    if !value.is_collection() || value.as_str().is_some() {
        return Err(expected("a table: a list of records, pairs, rows or values, or a map", value));
    }
    Ok(Table::of_collection(&machine.items(value)?))
}

/// A string as it is. A list has a line for each member, and any other value one line, as `print` writes them.
pub fn text(machine: &mut Machine, value: &Value) -> Result<String> {
    if let Some(text) = value.as_str() {
        return Ok(text.to_owned());
    }
    let is_list = value.is_list() || matches!(value, Value::Range(_));
    let lines = if is_list { machine.items(value)? } else { [value.clone()].into() };
    Ok(join_text(machine, &lines, "\n")? + if lines.is_empty() { "" } else { "\n" })
}

pub fn terms(machine: &mut Machine, value: &Value) -> Result<Table> {
    let table = table(machine, value)?;
    table.rows.iter().flatten().filter_map(Value::downcast).try_for_each(Answered::require_known)?;
    Ok(table)
}

pub fn scene(machine: &mut Machine, value: &Value, second: SecondSearch) -> Result<Scene> {
    let answer = value.downcast::<Answered>();
    answer.map_or(Ok(()), Answered::require_known)?;
    if let Some(figure) = move_values(value) {
        return Ok(Scene::of(&figure)?);
    }
    if let Some(object) = exportable(value)
        && let Some(figure) = object.figure_to_save(machine, second)?
    {
        return Ok(Scene::of(&figure)?);
    }
    Err(match answer {
        Some(answer) if answer.0.witness().is_none() => {
            Error::new(format!("this answer has nothing to draw ({})", answer.verdict()))
        }
        _ if value.seq().is_some_and(|entries| entries.subject().is_some()) => {
            Error::new("these moves are sets, so they have no place on the board")
                .advise("save them as .csv, .md or .tex")
        }
        _ => expected(
            "something to draw: a finite board, a position, a graph, a plot, or a pattern in up to three dimensions",
            value,
        ),
    })
}

pub fn digraph(value: &Value) -> Result<&Digraph> {
    value
        .downcast()
        .ok_or_else(|| expected("a hypergraph, a strategy or a directed graph, such as `game_graph(g)`", value))
}

pub fn board(value: &Value) -> Result<&Hypergraph> {
    value.downcast().ok_or_else(|| expected("a hypergraph", value))
}

/// A game on a finite board, or the one that an answer is about.
pub fn game(value: &Value) -> Result<Positional> {
    let subject = value.downcast::<Answered>().map_or_else(|| value.clone(), |answer| answer.0.problem());
    match subject.downcast() {
        Some(Game::Positional { game, .. }) => Ok(game.clone()),
        _ => Err(expected("a game on a finite board, such as `strong(board)`", value)),
    }
}

pub fn formula(value: &Value, budget: &Budget) -> Result<Formula> {
    if let Some(object) = exportable(value)
        && let Some(formula) = object.formula(budget)?
    {
        return Ok(formula);
    }
    let wanted =
        "differences, a hypergraph, or the answer of a search for a partition, pairing, placement or colouring";
    let hint = "with `timeout: 0`, as in `pairing(board, period: 8, timeout: 0)`, nothing is searched";
    Err(expected(wanted, value).advise(hint))
}
