//! Couplet: a language, interpreter and prompt for combinatorial games.
//!
//! [`Interpreter`] runs Couplet code, and offers all that the prompt is built from: entries, [`Output`],
//! completion, help and play. The solvers in [`solve`] know nothing of the language, and take the plain data
//! of [`model`] and a [`Budget`].
//!
//! ```
//! let mut couplet = couplet::Interpreter::new(couplet::Options::default());
//! assert_eq!(couplet.capture("winner(strong(tictactoe))")?, "Draw\n");
//! # Ok::<(), couplet::Error>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod budget;
mod builtins;
mod certify;
mod cli;
mod eval;
mod formats;
mod games;
mod interpreter;
mod lsp;
pub mod model;
mod render;
mod repl;
pub mod solve;
mod state;
mod sweep;
mod syntax;

pub use budget::{Budget, Limit, Limited, Stop};
pub use builtins::{Data, Output, Progress, Shown, Style};
pub use cli::{run_command, run_command_as};
pub use eval::loader::Sources;
pub use eval::{Diagnostic, Error, ErrorKind, Place};
pub use interpreter::{
    Analysis, Completion, Contents, Handle, Heading, Highlight, Interpreter, Mention, Move, Moves, OpenCall, Options,
    Position, Reply, Suggestion, Symbol, SymbolKind, Turn, entries_in, highlight, is_unfinished,
};
