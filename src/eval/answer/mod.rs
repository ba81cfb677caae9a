//! Answers: what a search returns. A verdict that is not known cannot be read.

mod search;

use std::any::Any;
use std::fmt;
use std::time::Duration;

pub use search::{DEFAULT_TIMEOUT, SecondSearch, search, search_budget, second_search, within_the_run};

use super::export::Exportable;
use super::{Error, Machine, Result};
use crate::budget::Stop;
use crate::model::matrix::UNKNOWN;
use crate::model::{Object, Value};

/// The fields that an unknown answer does not have.
const VERDICT_FIELDS: [&str; 8] = ["exists", "witness", "unique", "winner", "move", "value", "holds", "counterexample"];

/// The fields that are the same in every run in which nothing ends unknown. Any other may vary with the seed
/// or the threads.
const STEADY_FIELDS: [&str; 11] = [
    "known",
    "exists",
    "unique",
    "winner",
    "value",
    "holds",
    "counterexample",
    "checked",
    "undecided",
    "game",
    "problem",
];

pub trait Answer: Exportable + Any + Send + Sync {
    /// The limit that left the verdict unknown.
    fn stop(&self) -> Option<Stop>;

    fn is_known(&self) -> bool {
        self.stop().is_none()
    }

    /// What was asked.
    fn problem(&self) -> Value;

    /// The names of the field that holds [`Self::problem`].
    fn problem_names(&self) -> &'static [&'static str] {
        &["problem"]
    }

    /// The `timeout:` that it was asked with.
    fn timeout(&self) -> Option<Duration> {
        None
    }

    /// Whatever its fields can show beyond the problem, the verdict, the reason and the witness.
    fn details(&self) -> Value {
        Value::None
    }

    /// A few words on what was found. Only a known answer is asked.
    fn verdict(&self) -> String;

    fn reason(&self) -> String;

    /// What there is to draw.
    fn witness(&self) -> Option<&Value> {
        None
    }

    /// The fields beside `known` and `reason`.
    fn field_names(&self) -> &'static [&'static str];

    /// One of [`Self::field_names`].
    fn field(&self, machine: &mut Machine, name: &str) -> Result<Value>;
}

pub struct Answered(pub Box<dyn Answer>);

impl Answered {
    pub fn verdict(&self) -> String {
        if self.0.is_known() { self.0.verdict() } else { UNKNOWN.to_owned() }
    }

    /// The fields that can be read, and say what was found.
    pub fn readable(&self) -> Vec<&'static str> {
        let own = self.0.field_names().iter().filter(|name| self.0.is_known() || !VERDICT_FIELDS.contains(name));
        ["known"].iter().chain(own).chain(&["reason"]).copied().collect()
    }

    pub fn require_known(&self) -> Result<()> {
        self.0.stop().map_or(Ok(()), |stop| Err(Error::unknown(stop, self.0.reason())))
    }

    pub fn read(&self, machine: &mut Machine, name: &str) -> Result<Option<Value>> {
        machine.variations += u64::from(!STEADY_FIELDS.contains(&name));
        Ok(Some(match name {
            "known" => self.0.is_known().into(),
            "reason" => self.0.reason().into(),
            _ if self.0.problem_names().contains(&name) => self.0.problem(),
            _ if !self.0.field_names().contains(&name) => return Ok(None),
            _ => {
                if !self.0.is_known() && VERDICT_FIELDS.contains(&name) {
                    self.require_known()?;
                }
                self.0.field(machine, name)?
            }
        }))
    }
}

impl Object for Answered {
    fn advice_on_comparing(&self) -> Option<&'static str> {
        Some("read one of its fields, such as `.exists`, `.winner` or `.holds`")
    }

    fn kind(&self) -> &'static str {
        "an answer"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.verdict())
    }

    fn recipe(&self) -> Value {
        let Self(answer) = self;
        Value::tuple([
            answer.problem(),
            self.verdict().into(),
            answer.reason().into(),
            answer.witness().cloned().into(),
            answer.details(),
        ])
    }
}

impl Machine {
    pub fn answer(&mut self, answer: impl Answer) -> Value {
        if !answer.is_known() {
            self.note_unknown();
        }
        Value::object(Answered(Box::new(answer)))
    }
}
