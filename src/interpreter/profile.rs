//! The table that `--profile` prints.

use std::fmt::Write;
use std::time::Duration;

use super::Interpreter;
use crate::eval::profile::{Entry, Part};
use crate::model::escaped;

const MOST_ROWS: usize = 20;

impl Interpreter {
    /// Where the time has gone so far, as a table, if [`Options::profile`](super::Options::profile) is set.
    pub fn profile(&self) -> Option<String> {
        let mut entries = self.loader.profile.as_ref()?.entries();
        entries.retain(|entry| entry.part != Part::Statement || !entry.span.source.is_shipped);
        let total: Duration = entries.iter().map(|entry| entry.time).sum();
        let mut table = format!("profile of {:.3} s, each row without the rows that it calls\n", total.as_secs_f64());
        let mut add_row = |time: Duration, what: String| {
            let _ =
                writeln!(table, "{:9.3} s {:5.1}%  {what}", time.as_secs_f64(), 100.0 * time.div_duration_f64(total));
        };
        let (shown, others) = entries.split_at(entries.len().min(MOST_ROWS));
        for entry in shown {
            add_row(entry.time, escaped(&label(entry)).into_owned());
        }
        if !others.is_empty() {
            add_row(others.iter().map(|entry| entry.time).sum(), format!("{} more", others.len()));
        }
        Some(table)
    }
}

fn label(Entry { part, span, .. }: &Entry) -> String {
    let kind = match part {
        Part::Statement => "statement",
        Part::Function => "function",
        Part::Question => "question",
    };
    let place =
        if span.source.is_shipped { String::new() } else { format!("  ({}:{})", span.source.name, span.line()) };
    format!("{kind:9}  {}{place}", span.brief())
}
