//! The native part of the Python package. It uses only the public API of the crate `couplet`.

mod batch;
mod classes;
mod engine;
mod from_python;
mod tally;
mod to_python;
mod worker;

use std::ffi::OsString;

use couplet::Highlight;
use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the `couplet` command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| couplet::run_command_as(launcher, arguments))
}

#[pyfunction]
fn is_unfinished(code: &str) -> bool {
    couplet::is_unfinished(code)
}

#[pyfunction]
fn entries_in(text: &str) -> Vec<String> {
    couplet::entries_in(text)
}

/// All of the code in pieces, each with the name of its colour.
#[pyfunction]
fn highlight(code: &str) -> Vec<(&str, &'static str)> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for (bytes, highlight) in couplet::highlight(code) {
        let colour = match highlight {
            Highlight::Comment => "comment",
            Highlight::Text => "text",
            Highlight::Number => "number",
            Highlight::Keyword => "keyword",
            Highlight::Player => "player",
            _ => "plain",
        };
        pieces.push((&code[end..bytes.start], "plain"));
        end = bytes.end;
        pieces.push((&code[bytes], colour));
    }
    pieces.push((&code[end..], "plain"));
    pieces
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{classes::Value, engine::Engine, entries_in, highlight, is_unfinished, run_command};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
