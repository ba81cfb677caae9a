//! State folders: what sweeps and long searches have finished, kept so that a rerun or another process does only the rest.
//!
//! No file is ever changed by two processes, so there are no locks, and a network folder will do.

mod identity;
mod journal;
mod log;
mod ranges;
mod searches;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub use identity::{Computation, digest};
pub use journal::{Journal, Record};
pub use ranges::Ranges;
pub use searches::SearchRecords;

use crate::budget::lock;
use crate::formats::Format;
use crate::formats::text::cause;
use crate::model::{Invalid, Value, invalid};

/// Every `count`th chunk of a sweep, from chunk `index` on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Share {
    pub index: usize,
    pub count: usize,
}

impl Share {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

/// What a run does at the first unfinished sweep whose number is at least `from`. A long search has the number
/// of the next sweep. A share takes part in every such search to its end, and goes on.
#[derive(Clone, Copy)]
pub enum Duty {
    /// The same as at every other: what is missing.
    Finish,
    /// Its share, and then it stops.
    Share { share: Share, from: usize },
    /// It stops, so that the sweep can be sent to a cluster.
    HandOver { from: usize },
}

#[derive(Default)]
struct Course {
    /// How many outermost sweeps have begun.
    sweeps: usize,
    /// What has ended unknown so far. The first release named its records after that.
    history: String,
    handed_over: Option<usize>,
}

pub struct State {
    folder: PathBuf,
    duty: Duty,
    arguments: Vec<String>,
    course: Mutex<Course>,
    /// By absolute path.
    saved: Mutex<BTreeMap<PathBuf, Saved>>,
}

/// A file that the run has saved. A share writes nothing, and keeps only this.
#[derive(Clone)]
pub struct Saved {
    pub value: Value,
    pub format: Format,
    /// Whether another run may have saved something else.
    pub varies: bool,
}

/// One sweep's records.
pub struct Sweep {
    /// From 1, in the order in which the outermost sweeps begin.
    pub number: usize,
    pub journal: Journal,
    pub recorded: Record,
}

/// What the first release recorded for a sweep, and the cases that it marked as counterexamples.
pub struct EarlyRecords {
    pub recorded: Record,
    pub failures: Vec<u64>,
}

/// A run's part in one sweep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    WhatIsMissing,
    /// The run stops after this share.
    Share(Share),
    /// The run stops at once.
    HandOver,
}

/// A sweep's folder is named by so many digits of a digest. The lengths keep the two kinds of name apart.
const DIGITS: usize = 32;
const EARLY_DIGITS: usize = 16;

fn unwritable(folder: &Path, error: &std::io::Error) -> Invalid {
    invalid!(
        "cannot write to the state folder {}: {}; what it has recorded is kept for the next run",
        folder.display(),
        cause(error)
    )
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// The files or folders in a folder; none if it does not exist.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, Invalid> {
    match folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Vec::new()),
        listed => listed.map_err(|error| invalid!("cannot read {}: {}", folder.display(), cause(&error))),
    }
}

impl State {
    /// Opens or creates the folder. One that belongs to another computation is refused.
    pub fn open(folder: &Path, computation: &Computation, duty: Duty) -> Result<Self, Invalid> {
        identity::claim(folder, computation)?;
        Ok(Self {
            folder: folder.to_owned(),
            duty,
            arguments: computation.arguments.clone(),
            course: Mutex::default(),
            saved: Mutex::default(),
        })
    }

    /// The arguments of the script.
    pub fn arguments(&self) -> &[String] {
        &self.arguments
    }

    pub fn is_share(&self) -> bool {
        matches!(self.duty, Duty::Share { .. })
    }

    /// The index of this run's share, if there are several.
    pub fn share_index(&self) -> Option<usize> {
        match self.duty {
            Duty::Share { share, .. } if share.count > 1 => Some(share.index),
            Duty::Share { .. } | Duty::Finish | Duty::HandOver { .. } => None,
        }
    }

    /// The records of a search. `question` is the digest of all that they depend on.
    pub fn search(&self, question: &str) -> SearchRecords {
        SearchRecords::new(self.folder.join(format!("search-{}", &question[..DIGITS])))
    }

    /// Whether the run must stop at a long search, so that it can be sent to a cluster.
    pub fn hands_over_search(&self) -> bool {
        let mut course = lock(&self.course);
        let number = course.sweeps + 1;
        if matches!(self.duty, Duty::HandOver { from } if number >= from) {
            course.handed_over = Some(number);
        }
        course.handed_over.is_some()
    }

    /// Adds a loaded file to the fingerprint.
    pub fn note_input(&self, path: &Path, text: &str) -> Result<(), Invalid> {
        identity::claim_input(&self.folder, path, text)
    }

    /// The files that some run has loaded.
    pub fn inputs(&self) -> Result<Vec<PathBuf>, Invalid> {
        identity::inputs(&self.folder)
    }

    pub fn note_saved(&self, path: &Path, saved: Saved) {
        lock(&self.saved).insert(absolute(path), saved);
    }

    /// What this run last saved to a file.
    pub fn saved(&self, path: &Path) -> Option<Saved> {
        lock(&self.saved).get(&absolute(path)).cloned()
    }

    pub fn saved_files(&self) -> BTreeMap<PathBuf, Saved> {
        lock(&self.saved).clone()
    }

    /// Notes that something in a sweep ended unknown, so that the first release's later records can be found.
    pub fn note_unknown(&self, what: &str) {
        let mut course = lock(&self.course);
        course.history = digest([course.history.as_str(), what]);
    }

    /// Begins the next sweep. `question` is the digest of all that its results depend on, beyond the script.
    pub fn begin(&self, question: &str) -> Result<Sweep, Invalid> {
        let mut course = lock(&self.course);
        course.sweeps += 1;
        let folder = self.folder.join(format!("sweep-{}-{}", course.sweeps, &question[..DIGITS]));
        Ok(Sweep { number: course.sweeps, recorded: Record::read(&folder)?, journal: Journal::new(folder) })
    }

    /// Whether the first release has recorded any sweep with this number.
    pub fn has_early_records(&self, number: usize) -> Result<bool, Invalid> {
        let prefix = format!("sweep-{number}-");
        let is_early = |path: &PathBuf| {
            let digits = path.file_name().and_then(|name| name.to_str()?.strip_prefix(&prefix));
            digits.is_some_and(|digits| digits.len() == EARLY_DIGITS)
        };
        Ok(entries(&self.folder)?.iter().any(is_early))
    }

    /// The first release's records for a sweep, which it knew by the text of its members.
    pub fn early_records(&self, number: usize, subject: &str) -> Result<Option<EarlyRecords>, Invalid> {
        let name = digest([subject, &lock(&self.course).history]);
        let folder = self.folder.join(format!("sweep-{number}-{}", &name[..EARLY_DIGITS]));
        if !folder.is_dir() {
            return Ok(None);
        }
        Ok(Some(EarlyRecords { recorded: Record::read(&folder)?, failures: journal::failures(&folder)? }))
    }

    /// This run's part in a sweep.
    pub fn part_in(&self, sweep: &Sweep) -> Part {
        match self.duty {
            _ if sweep.recorded.is_finished() => Part::WhatIsMissing,
            Duty::Share { share, from } if sweep.number >= from => Part::Share(share),
            Duty::HandOver { from } if sweep.number >= from => {
                lock(&self.course).handed_over = Some(sweep.number);
                Part::HandOver
            }
            _ => Part::WhatIsMissing,
        }
    }

    /// The number of the sweep or search at which the run stopped to hand it over.
    pub fn handed_over(&self) -> Option<usize> {
        lock(&self.course).handed_over
    }
}

/// The number and the records of the furthest sweep in a state folder.
pub fn furthest_sweep(folder: &Path) -> Result<Option<(usize, Record)>, Invalid> {
    let numbered = |path: PathBuf| {
        let number: usize = path.file_name()?.to_str()?.strip_prefix("sweep-")?.split('-').next()?.parse().ok()?;
        Some((number, path.metadata().ok()?.modified().ok()?, path))
    };
    entries(folder)?
        .into_iter()
        .filter_map(numbered)
        .max()
        .map(|(number, _, path)| Ok((number, Record::read(&path)?)))
        .transpose()
}
