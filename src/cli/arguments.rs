//! The command line.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, ValueHint};

use super::allocation::Allocation;
use super::submit::Job;
use crate::budget::{Budget, default_limit};
use crate::builtins::Style;
use crate::interpreter::Options;
use crate::state::{Duty, Share};

const MAX_THREADS: i64 = 4096;

/// A language and prompt for combinatorial games.
///
/// With no arguments it opens the prompt, or runs standard input if that is not a terminal.
#[derive(Parser)]
#[command(name = "couplet", version, allow_negative_numbers = true, subcommand_precedence_over_arg = false)]
#[command(after_help = "Exit status: 0 done; 1 an error, a failed test or a bad certificate; 2 wrong usage; \
                        3 an unknown verdict, or --timeout or --memory reached; 130 interrupted; 141 cut short by a closed pipe.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// A script, and the values of its list `args`
    #[arg(value_name = "FILE [ARG]", value_hint = ValueHint::FilePath)]
    pub script: Vec<String>,

    /// Run this code
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    pub code: Option<String>,

    /// Print each value as one line of JSON
    #[arg(long, global = true)]
    pub json: bool,

    /// Stop the run after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Stop the run at this much memory, such as 500M or 4G [default: 3/4 of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory: Option<usize>,

    /// Use this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub threads: Option<u16>,

    /// The seed of the randomised searches; verdicts and counts never depend on it
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Print to standard error where the time went, by functions and questions
    #[arg(long, global = true)]
    pub profile: bool,

    /// Record the progress of `sweep`, `tabulate` and hard games in this folder, and do only what is missing
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub state: Option<PathBuf>,
    /// Do share I of N of the first unfinished sweep and the hard games before it, and print and save nothing
    #[arg(long, global = true, value_name = "I/N", value_parser = share)]
    pub shard: Option<Share>,
    /// Look for libraries in this folder too
    #[arg(short = 'I', global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub include: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a script
    #[command(allow_negative_numbers = true)]
    Run {
        /// The script, and the values of its list `args`
        #[arg(value_name = "FILE [ARG]", required = true, value_hint = ValueHint::FilePath)]
        script: Vec<String>,
    },
    /// Run test blocks and doc examples
    Test {
        /// Files, or folders of .cpl files; `stdlib:` is the shipped library [default: this folder]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Run only the tests whose titles hold all of these words
        #[arg(long, value_name = "WORDS")]
        filter: Option<String>,
    },
    /// Report errors and warnings without running
    Check {
        /// Files, or folders of .cpl files
        #[arg(value_name = "PATH", required = true)]
        files: Vec<PathBuf>,
    },
    /// Lay out code in the standard way
    Fmt {
        /// Change nothing, but name the files that would change, and fail if there are any
        #[arg(long)]
        check: bool,
        /// Files, or folders of .cpl files; `-` formats standard input to standard output
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
    },
    /// Serve an editor by the Language Server Protocol, on standard input and output
    Lsp {
        /// Some editors pass this, and there is no other way to connect.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Check certificates, and say what each proves
    Verify {
        /// Print the whole problem under each verdict
        #[arg(long)]
        full: bool,
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Print the Markdown reference of a library, by default the shipped one
    Doc { file: Option<PathBuf> },
    /// Run a script's sweeps on a Slurm cluster
    #[command(allow_negative_numbers = true)]
    Submit(Submission),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
pub struct Submission {
    /// Split each sweep into this many tasks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub jobs: u32,
    /// Show the progress, and then the result
    #[arg(long)]
    pub wait: bool,
    /// The script, and the values of its list `args`
    #[arg(value_name = "FILE [ARG]", required = true, value_hint = ValueHint::FilePath)]
    pub script: Vec<String>,
    /// Options for sbatch
    #[arg(value_name = "SBATCH_OPTION", last = true)]
    pub sbatch: Vec<String>,
    /// The words that start this program, unless it is the process's executable.
    #[arg(skip)]
    pub launcher: Option<Vec<OsString>>,
    /// The whole command line after those, which each job runs again.
    #[arg(skip)]
    pub words: Vec<OsString>,
}

impl Arguments {
    /// Reads the command line, or exits with status 2.
    pub fn read(launcher: Option<Vec<OsString>>, words: Vec<OsString>) -> Self {
        let matches = Self::command_for(&words).get_matches_from([OsString::from("couplet")].iter().chain(&words));
        let mut arguments = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Some(Command::Submit(submission)) = &mut arguments.command {
            (submission.launcher, submission.words) = (launcher, words);
        }
        if let Some(complaint) = arguments.conflict() {
            Self::command().error(ErrorKind::ArgumentConflict, complaint).exit();
        }
        arguments
    }

    /// With `-e`, the words `fmt` and `lsp` are promised to be arguments, so the commands get names that nobody types.
    fn command_for(words: &[OsString]) -> clap::Command {
        let mut options = words.iter().take_while(|word| *word != "--");
        let mut command = Self::command();
        if options.any(|word| word.as_encoded_bytes().starts_with(b"-e")) {
            for (name, unused) in [("fmt", "\0fmt"), ("lsp", "\0lsp")] {
                command = command.mut_subcommand(name, |own| own.name(unused).hide(true));
            }
        }
        command
    }

    fn conflict(&self) -> Option<&'static str> {
        let runs_a_script =
            matches!(self.command, None | Some(Command::Run { .. } | Command::Submit(_))) && !self.opens_the_prompt();
        Some(match (&self.command, &self.state, self.shard) {
            (Some(_), ..) if self.code.is_some() => "-e cannot be used with a command",
            (_, Some(_), _) if !runs_a_script => "--state needs a script to run",
            (Some(Command::Submit(_)), None, _) => "submit needs --state DIR, a folder that all nodes share",
            (Some(Command::Submit(_)), _, Some(_)) => "submit numbers the shares itself, so leave out --shard",
            (_, None, Some(_)) => "--shard needs --state DIR, where the share is recorded",
            _ => return None,
        })
    }

    pub fn opens_the_prompt(&self) -> bool {
        self.command.is_none() && self.code.is_none() && self.script.is_empty() && std::io::stdin().is_terminal()
    }

    /// The script with its arguments, or only the arguments after `-e`.
    fn words(&self) -> &[String] {
        match &self.command {
            Some(Command::Run { script } | Command::Submit(Submission { script, .. })) => script,
            _ => &self.script,
        }
    }

    pub fn script(&self) -> Option<&Path> {
        self.words().first().map(Path::new)
    }

    pub fn options(&self) -> Options {
        // The jobs of `submit` are one process each, however many tasks the user's options ask for.
        let allocation = Allocation::of_this_process(Job::current().is_some());
        let available = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.map_or(allocation.cores.unwrap_or(available).min(available), usize::from);
        let budget = Budget::default().with_threads(threads).with_seed(self.seed);
        budget.limit_memory(self.memory.or(allocation.memory).unwrap_or_else(default_limit));
        let mut search_path = self.include.clone();
        search_path.extend(std::env::var_os("COUPLET_PATH").iter().flat_map(std::env::split_paths));
        let arguments = self.words().iter().skip(usize::from(self.code.is_none())).cloned().collect();
        let duty = match &self.command {
            Some(Command::Submit(submission)) => Job::current().map_or(Duty::Finish, |job| job.duty(submission)),
            _ => self.shard.map_or(Duty::Finish, |share| Duty::Share { share, from: 1 }),
        };
        let state = self.state.clone().map(|folder| (folder, duty));
        let style = if self.opens_the_prompt() { Style::Prompt } else { Style::Script };
        Options {
            budget,
            timeout: self.timeout,
            json: self.json,
            style,
            search_path,
            arguments,
            profile: self.profile,
            state,
        }
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds =
        text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0).ok_or("expected a positive number of seconds")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn share(text: &str) -> Result<Share, String> {
    let numbers =
        text.split_once('/').and_then(|(index, count)| Some((index.parse::<u32>().ok()?, count.parse::<u32>().ok()?)));
    let (index, count) = numbers
        .filter(|(index, count)| (1..=*count).contains(index))
        .ok_or("expected I/N with I from 1 to N, such as 1/4")?;
    Ok(Share { index: index as usize - 1, count: count as usize })
}

fn size(text: &str) -> Result<usize, String> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|prefix| ["", "b", "ib"].iter().any(|end| unit == [*prefix, *end].concat()));
    let bytes =
        number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024_f64.powi(power as i32));
    match bytes {
        Some(bytes) if bytes >= f64::from(1 << 20) => Ok(bytes as usize),
        _ => Err("expected a size of at least 1M, such as 500M or 4G".to_owned()),
    }
}
