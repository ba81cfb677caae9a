//! Our own JSON files: certificates and plain data, each with a format number.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{hif, json};
use crate::certify::Claim;
use crate::certify::blocking::Defence;
use crate::model::polynomial::Polynomial;
use crate::model::short::ShortGame;
use crate::model::{Bound, Differences, Ground, Invalid, Patterns, Value, invalid};

/// A release that changes a format raises this, and keeps reading the earlier ones.
const LATEST_FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Certificate(Box<Claim>),
    Data(Value),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<T> {
    format: u32,
    couplet: T,
}

/// The keys that tell the kinds of JSON file apart.
#[derive(Default, Deserialize)]
struct Header {
    format: Option<serde_json::Value>,
    couplet: Option<IgnoredAny>,
    incidences: Option<IgnoredAny>,
}

impl Content {
    /// Format 2 has more kinds of data, of problems and of evidence. All else is written as format 1, which more
    /// releases can read.
    fn format(&self) -> u32 {
        let is_of_format_1 = match self {
            Self::Data(data) => is_of_format_1(data),
            Self::Certificate(claim) => match &**claim {
                Claim::Partition { problem, .. } => !matches!(problem.ground(), Ground::Residues(..)),
                Claim::Blocking { problem, evidence: Defence::Refutation { bound, .. } } => {
                    problem.size() == 2 && !matches!(bound, Bound::Window { tight: true, .. })
                }
                Claim::Blocking { .. }
                | Claim::Transversal { .. }
                | Claim::Signing { .. }
                | Claim::Coloring { .. }
                | Claim::OctalPeriod { .. } => true,
                _ => false,
            },
        };
        if is_of_format_1 { 1 } else { 2 }
    }
}

fn is_of_format_1(data: &Value) -> bool {
    let is_on_residues =
        data.downcast::<Differences>().is_some_and(|problem| matches!(problem.ground(), Ground::Residues(..)));
    let is_new = is_on_residues
        || data.downcast::<Patterns>().is_some()
        || data.downcast::<Polynomial>().is_some()
        || data.downcast::<ShortGame>().is_some();
    !is_new && data.seq().is_none_or(|members| members.descend(|| members.iter().all(is_of_format_1)))
}

pub fn write(content: &Content) -> Result<String, Invalid> {
    json::to_line(&File { format: content.format(), couplet: content })
}

/// Reads one of our own files, a hypergraph in HIF, or else any JSON as plain data.
pub fn read(text: &str) -> Result<Content, Invalid> {
    let header = if text.trim_start().starts_with('{') { json::parse(text)? } else { Header::default() };
    match header {
        Header { format: Some(format), couplet: Some(_), .. } if (1..=LATEST_FORMAT).any(|known| format == known) => {
            json::parse(text).map(|file: File<Content>| file.couplet)
        }
        Header { format: Some(format), couplet: Some(_), .. } => {
            Err(invalid!("it has format {format}, and this release reads formats 1 to {LATEST_FORMAT}"))
        }
        Header { couplet: Some(_), .. } => Err(invalid!("this file of Couplet's has lost its format number").at(1)),
        Header { incidences: Some(_), .. } => Ok(Content::Data(Value::object(hif::read(text)?))),
        Header { .. } => json::read_plain(text).map(Content::Data),
    }
}
