//! `save` and `load`.

mod import;

use std::io::ErrorKind::BrokenPipe;
use std::path::Path;
use std::time::Duration;

use super::certificates::{answer_of, checked};
use super::export::export;
use super::{Output, Session};
use crate::budget::Budget;
use crate::certify::Claim;
use crate::eval::answer::SecondSearch;
use crate::eval::native::{Natives, natives};
use crate::eval::{Error, ErrorKind, Host, Machine, Result};
use crate::formats::output::{Stream, unwritable, write_atomically, write_in_place};
use crate::formats::stored::{self, Content};
use crate::formats::text::read_text;
use crate::formats::{Doubt, Format};
use crate::model::Value;

use crate::state::Saved;

pub fn register(table: &mut Natives) {
    natives!(table, save, load);
}

/// No system has longer paths, and a message would have to repeat all of one.
fn path_of(text: &str) -> Result<&Path> {
    const LONGEST: usize = 1 << 16;
    if text.len() > LONGEST {
        return Err(Error::new(format!("this path is too long: the limit is {LONGEST} bytes")));
    }
    Ok(Path::new(text))
}

fn in_file(path: &Path, error: Error) -> Error {
    match error.kind() {
        ErrorKind::Failed => error.reworded(|message| format!("{}: {message}", path.display())),
        _ => error,
    }
}

fn save(
    machine: &mut Machine,
    value: Value,
    path: String,
    format: Option<String>,
    timeout: Option<Duration>,
) -> Result<()> {
    machine.allow_effect("`save`")?;
    let (path, session) = (path_of(&path)?, Session::of(machine));
    let format = Format::of(path, format.as_deref())?;
    let second_search = if timeout.is_some() { SecondSearch::WithinTheSave } else { SecondSearch::AsTheFirst };
    machine.within(timeout, |machine| {
        let value = machine.settle(value)?;
        if let Some(state) = session.state() {
            let varies = machine.statement_varies() || !value.is_data();
            state.note_saved(path, Saved { value: value.clone(), format, varies });
            if state.is_share() {
                return Ok(());
            }
        }
        let text = export(machine, &value, format, second_search).map_err(|error| in_file(path, error))?;
        write(&session, path, text, machine.budget())
    })
}

fn write(session: &Session, path: &Path, text: String, budget: &Budget) -> Result<()> {
    match Stream::at(path) {
        None => Ok(write_atomically(path, &text)?),
        Some(Stream::Output) => session.send(Output::Text(text)),
        Some(Stream::Errors) => session.send(Output::Trace(text)),
        Some(Stream::Other) => {
            let target = path.to_owned();
            budget.waiting(move || write_in_place(&target, &text))?.map_err(|error| match error.kind() {
                BrokenPipe => Error::new(format!("cannot write {}: its reader has gone", path.display())),
                _ => unwritable(path, &error).into(),
            })
        }
    }
}

/// A pipe may keep its reader waiting for ever.
fn read(path: &Path, budget: &Budget) -> Result<String> {
    if path.is_file() {
        return Ok(read_text(path)?);
    }
    let (path, own) = (path.to_owned(), budget.clone());
    Ok(budget.waiting(move || own.enforce(|| read_text(&path)))???)
}

/// The text of a file, which becomes part of the state's fingerprint unless the script wrote it.
fn text_of(machine: &mut Machine, path: &Path) -> Result<String> {
    let session = Session::of(machine);
    let Some(state) = session.state() else { return read(path, machine.budget()) };
    let Some(Saved { value, format, varies }) = state.saved(path) else {
        let text = read(path, machine.budget())?;
        state.note_input(path, &text)?;
        return Ok(text);
    };
    machine.variations += u64::from(varies);
    if state.is_share() {
        export(machine, &value, format, SecondSearch::AsTheFirst)
    } else {
        read(path, machine.budget())
    }
}

fn load(machine: &mut Machine, path: String, format: Option<String>) -> Result<Value> {
    let path = path_of(&path)?;
    machine.files_read += 1;
    let format = Format::of(path, format.as_deref())?;
    let reading = import::import(&text_of(machine, path)?, format).map_err(|why| why.in_file(path))?;
    if let Some(Doubt { line, message }) = reading.doubt {
        machine.host.warn(&format!("{}, line {line}: {message}", path.display()));
    }
    match reading.content {
        Content::Certificate(claim) => answer_of(machine, *claim).map_err(|error| in_file(path, error)),
        Content::Data(value) => Ok(value),
    }
}

/// Checks a certificate file, and returns it with the statement that it proves.
pub fn verify(path: &Path, budget: &Budget) -> Result<(Box<Claim>, String)> {
    match stored::read(&read(path, budget)?).map_err(|why| why.in_file(path))? {
        Content::Certificate(claim) => {
            let statement = checked(&claim, budget).map_err(|error| in_file(path, error))?;
            Ok((claim, statement))
        }
        Content::Data(_) => Err(in_file(path, Error::new("this is plain data, not a certificate"))),
    }
}
