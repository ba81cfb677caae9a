//! Tests of the whole product, in one binary so that it is linked once.

mod architecture;
mod certificates;
mod command;
mod diagnostics;
mod embedding;
mod figures;
mod files;
mod fixtures;
mod formatting;
mod fuzz;
mod graphs;
mod habits;
mod handles;
mod libraries;
mod manual;
mod matching;
mod misuse;
mod octal;
mod partizan;
mod peers;
mod prompt;
mod questions;
mod readers;
mod recovery;
mod released_api;
mod rule_games;
#[cfg(unix)]
mod saving;
mod scripts;
mod searches;
mod second_checker;
#[cfg(target_os = "linux")]
mod slurm;
mod state;
mod statements;
#[cfg(unix)]
mod submit;
mod support;
mod sweeps;

// These compile here, outside the library, only as long as they use nothing but the public API.
#[allow(dead_code)]
#[path = "../src/lsp/mod.rs"]
mod lsp;
#[allow(dead_code)]
#[path = "../src/repl/mod.rs"]
mod repl;

use couplet::*;
