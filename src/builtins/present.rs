//! How a value is printed: in a script, at the prompt or as JSON.

use super::Style;
use super::export::figure_of;
use super::json::to_json;
use crate::eval::answer::Answered;
use crate::eval::family::{as_family, is_endless};
use crate::eval::ops::to_text;
use crate::eval::{Flow, Machine, Result};
use crate::games::Game;
use crate::model::{Hypergraph, Table, Value};
use crate::render::text;

const PROMPT_BYTES: usize = 1_200;
const PROMPT_LINES: usize = 60;
/// How much of a family the prompt computes in order to show it.
pub const PROMPT_MEMBERS: usize = 12;

pub fn present(machine: &mut Machine, value: Value, style: Style) -> Result<String> {
    if style == Style::Prompt && as_family(&value).is_some() {
        return opening_of(machine, &value);
    }
    let value = machine.settle(value)?;
    machine.host.notice(&value);
    if style == Style::Json {
        return to_json(machine, &value);
    }
    if let Some(game) = value.downcast::<Game>()
        && let Some(picture) = game.shown_by_its_rules(machine)?
    {
        return Ok(if style == Style::Prompt { first_lines(&picture) } else { picture });
    }
    let mut lines = Vec::new();
    let board = value.downcast::<Hypergraph>();
    // In a script a board or a map prints as source that reads back.
    let is_drawn = style == Style::Prompt || board.is_none() && !value.is_collection();
    let picture = if is_drawn { figure_of(&value, 1).and_then(|figure| text::draw(&figure)) } else { None };
    if let Some(answer) = value.downcast::<Answered>() {
        lines = caption(&value);
        if picture.is_none() {
            lines.extend(answer.0.witness().map(|witness| witness.shortened(PROMPT_BYTES)));
        }
    } else if picture.is_some() {
        lines = caption(&value);
    }
    lines.extend(picture.filter(|picture| !picture.is_empty()));
    if style == Style::Prompt {
        lines.extend(Table::of_results(&value).map(|table| table.to_text(PROMPT_LINES)));
    }
    Ok(match (style, lines.is_empty()) {
        (Style::Prompt, true) => shortened(machine, &value)?,
        (Style::Prompt, false) => first_lines(&lines.join("\n")),
        (_, true) => to_text(machine, &value)?,
        (_, false) => lines.join("\n"),
    })
}

/// The lines that say what a picture of this value shows.
pub(super) fn caption(value: &Value) -> Vec<String> {
    if let Some(answer) = value.downcast::<Answered>() {
        return vec![answer.verdict(), format!("reason: {}", answer.0.reason())];
    }
    let title = value.downcast::<Hypergraph>().map(Hypergraph::title);
    title.or_else(|| value.downcast::<Game>().map(Game::describe)).into_iter().collect()
}

fn shortened(machine: &mut Machine, value: &Value) -> Result<String> {
    if value.is_integer() {
        let digits = to_text(machine, value)?;
        let length = digits.trim_start_matches('-').len();
        let ends =
            || format!("{}…{} ({length} digits; `print(ans)` shows all)", &digits[..40], &digits[digits.len() - 40..]);
        return Ok(if length > PROMPT_BYTES { ends() } else { digits });
    }
    let text = value.shortened(PROMPT_BYTES);
    if !text.ends_with('…') {
        return Ok(text);
    }
    let size =
        if value.is_collection() { format!("{} members; ", machine.count(value)?.brief()) } else { String::new() };
    Ok(format!("{text} ({size}`print(ans)` shows all)"))
}

fn first_lines(text: &str) -> String {
    let count = text.lines().count();
    if count <= PROMPT_LINES + 4 {
        return text.to_owned();
    }
    format!(
        "{}\n… and {} more lines",
        text.lines().take(PROMPT_LINES).collect::<Vec<_>>().join("\n"),
        count - PROMPT_LINES
    )
}

fn opening_of(machine: &mut Machine, family: &Value) -> Result<String> {
    let mut members = Vec::new();
    let flow = machine.each(family, |_, member| {
        members.push(member);
        Ok(Flow::until(members.len() > PROMPT_MEMBERS))
    })?;
    if flow == Flow::Next {
        return present(machine, members.into(), Style::Prompt);
    }
    let size = match machine.known_count(family)? {
        Some(count) => format!("{} members", count.brief()),
        None if is_endless(family) => "it never ends".to_owned(),
        None => "`count(ans)` counts them".to_owned(),
    };
    let shown = machine.settle(Value::list(members.drain(..PROMPT_MEMBERS)))?.shortened(PROMPT_BYTES);
    Ok(format!("{}, …] (a family; {size})", shown.strip_suffix([']', '…']).unwrap_or(&shown)))
}
