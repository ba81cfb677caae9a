//! The text of a value in a format, in two steps.
//!
//! First the value becomes a document: a certificate, a table, a scene, a board or a formula. That may take a
//! search. Then an encoder, which is given nothing else, writes the document.

mod document;
mod encoder;
mod objects;

pub use document::table;
pub use objects::figure_of;

use crate::eval::answer::SecondSearch;
use crate::eval::{Machine, Result};
use crate::formats::Format;
use crate::games::explaining::Strategy;
use crate::model::Value;
use encoder::Encoder;

pub fn export(machine: &mut Machine, value: &Value, format: Format, second: SecondSearch) -> Result<String> {
    Ok(match Encoder::of(format, value)? {
        Encoder::Stored(encode) => encode(&document::stored(machine, value, second)?)?,
        Encoder::Table(encode) => encode(&document::table(machine, value)?)?,
        Encoder::Terms(encode) => encode(&document::terms(machine, value)?)?,
        Encoder::Scene(encode) => encode(&document::scene(machine, value, second)?)?,
        Encoder::Matrix(encode) => encode(value.downcast().expect("the value chose the encoder"))?,
        Encoder::Outline(encode) => {
            encode(&value.downcast::<Strategy>().expect("the value chose the encoder").outline)?
        }
        Encoder::Digraph(encode) => encode(document::digraph(value)?)?,
        Encoder::Board(encode) => encode(document::board(value)?)?,
        Encoder::Game(encode) => encode(&document::game(value)?)?,
        Encoder::Formula(encode) => encode(&document::formula(value, machine.budget())?)?,
        Encoder::Text => document::text(machine, value)?,
        Encoder::EachBoard(encode) => {
            let mut text = String::new();
            for board in value.to_slice().as_deref().unwrap_or(std::slice::from_ref(value)) {
                machine.tick()?;
                text += &encode(document::board(board)?)?;
            }
            text
        }
    })
}
