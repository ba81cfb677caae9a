//! The output of `--json`. It is made for other programs to read, and does not load back.

use crate::budget::{Stop, deeper};
use crate::eval::answer::Answered;
use crate::eval::ops::{field, field_names, to_text};
use crate::eval::{ErrorKind, Machine, Result};
use crate::model::short::ShortGame;
use crate::model::{Value, is_unprintable};

pub fn to_json(machine: &mut Machine, value: &Value) -> Result<String> {
    let mut json = String::new();
    write(machine, value, &mut json)?;
    Ok(json)
}

pub fn quoted(text: &str) -> String {
    let (plain, mut json) = (serde_json::Value::from(text).to_string(), String::new());
    for character in plain.chars() {
        // JSON allows some that a terminal would obey.
        if is_unprintable(character) {
            json += &format!("\\u{:04x}", u32::from(character))
        } else {
            json.push(character)
        }
    }
    json
}

fn write(machine: &mut Machine, value: &Value, json: &mut String) -> Result<()> {
    machine.tick()?;
    match value {
        Value::None => json.push_str("null"),
        Value::False | Value::True | Value::Int(_) | Value::Big(_) => json.push_str(&to_text(machine, value)?),
        Value::Str(text) => {
            machine.meter.spend(text.len() / 16)?;
            json.push_str(&quoted(text));
        }
        _ if value.is_collection() => {
            let members = machine.items(value)?;
            json.push('[');
            for (index, member) in members.iter().enumerate() {
                json.push_str(if index == 0 { "" } else { "," });
                deeper(|| write(machine, member, json))?;
            }
            json.push(']');
        }
        _ if shown_fields(value).is_empty() => json.push_str(&quoted(&to_text(machine, value)?)),
        _ => {
            for (index, (name, member)) in fields(machine, value)?.into_iter().enumerate() {
                json.extend([if index == 0 { "{" } else { "," }, &quoted(name), ":"]);
                deeper(|| write(machine, &member, json))?;
            }
            json.push('}');
        }
    }
    Ok(())
}

/// A short game is its notation. Its options would repeat that, and a nimber has too many.
fn shown_fields(value: &Value) -> Vec<&str> {
    if value.downcast::<ShortGame>().is_some() { Vec::new() } else { field_names(value) }
}

/// An answer shows what was found, without the problem. A field that a second search could not get is left
/// out, like an unknown verdict, since `null` would say that there is none.
pub(super) fn fields<'a>(machine: &mut Machine, value: &'a Value) -> Result<Vec<(&'a str, Value)>> {
    let is_unknown = |kind| matches!(kind, ErrorKind::Stopped(Stop::Timeout) | ErrorKind::Unknown(_));
    let mut fields = Vec::new();
    for name in value.downcast::<Answered>().map_or_else(|| shown_fields(value), |answer| answer.readable()) {
        match field(machine, value, name) {
            Ok(member) => fields.push((name, member)),
            Err(error) if is_unknown(error.kind()) && machine.budget().check().is_ok() => {
                machine.host.warn(&format!("`{name}` is left out: {error}"));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(fields)
}
