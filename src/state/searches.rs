//! The records of one long search: pages of notes, which only the game engine understands.

use std::path::PathBuf;

use hashbrown::HashMap;

use super::log::{self, Log};
use crate::model::Invalid;

pub struct SearchRecords {
    own: Log,
    /// The logs of others, each with a number for its author and the length that has been read.
    others: HashMap<PathBuf, (usize, u64)>,
}

impl SearchRecords {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { own: Log::new(folder), others: HashMap::new() }
    }

    pub fn append(&mut self, page: &str) -> Result<(), Invalid> {
        self.own.append(page).map_err(|error| self.own.unwritable(&error))
    }

    /// Visits what others have written since the last call, each page with the number of its author.
    pub fn read_new(&mut self, mut visit: impl FnMut(usize, &str)) -> Result<(), Invalid> {
        for path in log::logs_in(&self.own.folder)? {
            if !self.own.is_at(&path) {
                let unused = self.others.len();
                let (author, length) = self.others.entry(path.clone()).or_insert((unused, 0));
                *length = log::read(&path, *length, |page| visit(*author, page))?;
            }
        }
        Ok(())
    }
}
