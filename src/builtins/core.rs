//! Printing and errors.

use std::convert::Infallible;

use super::json::quoted;
use super::{Output, Session, Style};
use crate::eval::native::{Natives, natives};
use crate::eval::ops::{join_text, to_text};
use crate::eval::{Error, Machine, Result};
use crate::model::{Seq, Value};

pub fn register(table: &mut Natives) {
    natives!(table, print, trace, error, kind);
}

fn print(machine: &mut Machine, values: Seq) -> Result<()> {
    machine.allow_effect("`print`")?;
    let session = Session::of(machine);
    let line = match (session.style(), &values[..]) {
        (Style::Json, [only]) => super::present::present(machine, only.clone(), Style::Json)?,
        (Style::Json, _) => quoted(&join_text(machine, &values, " ")?),
        (_, [only @ Value::Object(_)]) => super::present::present(machine, only.clone(), Style::Script)?,
        _ => join_text(machine, &values, " ")?,
    };
    session.write_line(&line)
}

fn trace(machine: &mut Machine, value: Value) -> Result<Value> {
    let line = to_text(machine, &value)? + "\n";
    Session::of(machine).send(Output::Trace(line))?;
    Ok(value)
}

impl From<Infallible> for Value {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

fn error(machine: &mut Machine, message: Value) -> Result<Infallible> {
    Err(Error::new(join_text(machine, &[message], "")?))
}

fn kind(_: &mut Machine, value: Value) -> Result<&'static str> {
    Ok(value.bare_kind())
}
