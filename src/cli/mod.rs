//! The `couplet` command.

mod allocation;
mod arguments;
mod fmt;
mod monitor;
mod slurm;
mod submit;
mod test;

use std::cell::RefCell;
use std::ffi::OsString;
use std::io;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::CommandFactory;

use crate::budget::{Budget, Stop};
use crate::builtins::files::verify;
use crate::builtins::quoted;
use crate::eval::loader::read_source;
use crate::eval::{Error, ErrorKind, Result};
use crate::formats::text::read_all;
use crate::interpreter::{Interpreter, reference};
use crate::lsp;
use crate::repl;
use crate::repl::terminal;
use arguments::{Arguments, Command};

/// Runs the `couplet` command with this process's arguments.
pub fn run_command() -> ExitCode {
    ExitCode::from(run(&Arguments::read(None, std::env::args_os().skip(1).collect())))
}

/// Runs the command inside a process that does nothing else, such as Python's, and returns its exit status.
/// `launcher` is the words that start such a process again, which `couplet submit` needs. Wrong usage, and a run that
/// overstays its limit, end the process.
pub fn run_command_as(launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    run(&Arguments::read(Some(launcher), arguments))
}

fn run(arguments: &Arguments) -> u8 {
    let options = arguments.options();
    let at_prompt = arguments.opens_the_prompt();
    monitor::start(&options, at_prompt);

    std::panic::set_hook(Box::new(|panic| {
        // The error that follows has the message, and asks for a report.
        terminal::complain(&panic.location().map_or(String::new(), |place| format!("a fault at {place}\n")));
    }));
    let result = Error::catching(|| {
        // A finished process gives its memory back faster than it could be freed.
        let mut interpreter = ManuallyDrop::new(RefCell::new(Interpreter::new(options)));
        interpreter.get_mut().send_to(terminal::show);
        let result = if at_prompt {
            repl::run(&interpreter).map(|()| 0)
        } else {
            // The monitor draws the progress. One more thread would take 64 MB of what `ulimit -v` allows.
            interpreter.get_mut().withhold_progress();
            dispatch(arguments, interpreter.get_mut())
        };
        // It matters most when the run was stopped.
        interpreter.get_mut().profile().inspect(|profile| terminal::complain(profile));
        result
    });

    let status = result.unwrap_or_else(|error| report(&error));
    terminal::hide_progress();
    status
}

/// Shows an error, and returns its exit status.
fn report(error: &Error) -> u8 {
    terminal::show_error(error);
    error.exit_status()
}

fn dispatch(arguments: &Arguments, interpreter: &mut Interpreter) -> Result<u8> {
    match (&arguments.command, &arguments.code, arguments.script()) {
        (Some(Command::Test { paths, filter }), ..) => return test::run(interpreter, paths, filter.as_deref()),
        (Some(Command::Submit(submission)), _, Some(script)) => {
            return submit::run(submission, script, &arguments.state.clone().unwrap_or_default(), interpreter);
        }
        (Some(Command::Check { files }), ..) => {
            return each_file(&test::scripts_in(files)?, |path| {
                let findings = interpreter.review(path, &read_source(path)?.text);
                Ok(findings.iter().map(report).max().unwrap_or(0))
            });
        }
        (Some(Command::Fmt { paths, check }), ..) => return fmt::run(interpreter, paths, *check),
        (Some(Command::Lsp { .. }), ..) => return lsp::serve(interpreter),
        (Some(Command::Verify { files, full }), ..) => {
            let mut machine = interpreter.machine();
            return each_file(files, |path| {
                let verdict = machine.enforcing(|machine| verdict_on(path, *full, arguments.json, machine.budget()))?;
                say(interpreter, &verdict).map(|()| 0)
            });
        }
        (Some(Command::Doc { file }), ..) => {
            let text = match file {
                Some(path) => reference::markdown(&interpreter.compile(read_source(path)?)?),
                None => {
                    let sections: Vec<_> = interpreter.shipped().iter().map(reference::markdown).collect();
                    format!(
                        "# Reference\n\nEvery shipped name. `couplet doc` writes this page.\n\n{}",
                        sections.join("\n")
                    )
                }
            };
            say(interpreter, text.trim_end())?;
        }
        (Some(Command::Completions { shell }), ..) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "couplet", &mut script);
            say(interpreter, String::from_utf8_lossy(&script).trim_end())?;
        }
        (None, Some(code), _) => interpreter.run("-e", code)?,
        (.., Some(path)) if path.as_os_str() != "-" => interpreter.run_file(path)?,
        _ => interpreter.run("<stdin>", &read_all(io::stdin(), "standard input")?)?,
    }
    Ok(interpreter.status())
}

/// Prints a line of a command's report. If nobody reads it, the command goes on to its true exit status.
fn say(interpreter: &Interpreter, line: &str) -> Result<()> {
    match interpreter.print(line) {
        Err(error) if error.kind() == ErrorKind::OutputClosed => Ok(()),
        written => written,
    }
}

/// What `verify` prints for a good certificate.
fn verdict_on(path: &Path, is_full: bool, as_json: bool, budget: &Budget) -> Result<String> {
    let (name, (claim, statement)) = (path.display().to_string(), verify(path, budget)?);
    let problem = is_full.then(|| claim.problem());
    if !as_json {
        // A file's name must not be able to pose as a verdict of its own.
        let verdict = format!("{}: verified: {statement}", name.replace('\n', "\\n").replace('\r', "\\r"));
        return Ok(problem.map_or(verdict.clone(), |problem| format!("{verdict}\n{problem}")));
    }
    let fields =
        [("file", Some(name)), ("verified", Some(statement)), ("digest", Some(claim.digest())), ("problem", problem)];
    let present = fields.into_iter().filter_map(|(key, text)| Some(format!("{}:{}", quoted(key), quoted(&text?))));
    Ok(format!("{{{}}}", present.collect::<Vec<_>>().join(",")))
}

/// Does the work for every file, even after one fails; returns the worst status.
fn each_file(files: &[PathBuf], mut work: impl FnMut(&PathBuf) -> Result<u8>) -> Result<u8> {
    let mut status = 0;
    for file in files {
        match work(file) {
            Err(error) if ends_the_run(&error) => return Err(error),
            Err(error) => status = status.max(report(&error)),
            Ok(own) => status = status.max(own),
        }
    }
    Ok(status)
}

fn ends_the_run(error: &Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::Finished
            | ErrorKind::OutputClosed
            | ErrorKind::Stopped(Stop::Interrupted | Stop::RunTimeout | Stop::Memory)
    )
}
