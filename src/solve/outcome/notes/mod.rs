//! Notes: what a long search leaves for a later run of the same search, and for those that run beside it.
//!
//! After each round the engine writes a page with whatever took much work, and reads the pages of the others. It then
//! goes on from its first position as always, and finds the hard parts done. What is solved is true of its position in
//! every search, and all else in a page only steers, so pages can be lost, repeated or read in any order.

mod news;
mod page;
mod patterns;
mod share;

use super::patterns::Patterns;
use super::table::Table;
use crate::budget::{Budget, Limited};
use crate::model::{Invalid, Positional, Side};
pub use news::News;
use page::{Page, PositionNote};
use patterns::PatternNotes;
pub use share::Share;

/// Less work than this is not worth a note.
const LEAST_NOTED_WORK: u64 = 32;
/// Nor is less than one part in so many of all the work so far, so that the notes grow ever more slowly.
const NOTED_PART: u64 = 1 << 19;

/// Where the notes of searches are kept.
pub trait Archive: Send + Sync {
    /// The notes on the attacks of one side, on the board and under the rules of a game.
    fn notebook(&self, game: &Positional, attacker: Side) -> Box<dyn Notebook>;

    /// The least work that is ever worth a note.
    fn least_work(&self) -> u64 {
        LEAST_NOTED_WORK
    }

    /// This process's place among those that search together.
    fn share(&self) -> Option<Share>;

    /// Is told that a search has proved long, and may end it.
    fn admit_long_search(&self, budget: &Budget) -> Limited<()>;

    /// Ends the search for a fault of a notebook.
    fn fail(&self, why: Invalid) -> Limited<()>;
}

/// The pages that any search has written about one attack.
pub trait Notebook: Send {
    fn write(&mut self, page: &str) -> Result<(), Invalid>;

    /// Visits the pages of other searches that have not been read yet, each with a number for its author.
    fn read(&mut self, visit: &mut dyn FnMut(usize, &str)) -> Result<(), Invalid>;
}

/// One engine's use of a notebook.
pub struct Notes<const WORDS: usize> {
    notebook: Box<dyn Notebook>,
    patterns: PatternNotes<WORDS>,
    /// The engine's steps when it wrote its latest page.
    written_work: u64,
    /// The steps behind the pages that have been read.
    read_work: u64,
}

/// What notes are taken from and read into.
pub struct Caches<'a, const WORDS: usize> {
    pub table: &'a mut Table<WORDS>,
    /// The steps that the table is sized for.
    pub table_work: &'a mut u64,
    pub patterns: Option<&'a mut Patterns<WORDS>>,
}

/// The least work that is worth a note, once an engine has taken so many steps and has read its `notes`, if any.
pub fn least_work<const WORDS: usize>(work: u64, notes: Option<&Notes<WORDS>>, archive: &dyn Archive) -> u64 {
    let read_work = notes.map_or(0, |notes| notes.read_work);
    (work.saturating_add(read_work) / NOTED_PART).max(archive.least_work())
}

impl<const WORDS: usize> Notes<WORDS> {
    pub fn new(notebook: Box<dyn Notebook>) -> Self {
        Self { notebook, patterns: PatternNotes::default(), written_work: 0, read_work: 0 }
    }

    /// Writes a page with the news, once the engine has taken so many steps.
    pub fn write(&mut self, caches: Caches<'_, WORDS>, work: u64) -> Result<(), Invalid> {
        let positions = caches.table.take_news().iter().map(PositionNote::of).collect();
        let mut page = Page { steps: work - self.written_work, positions, ..Page::default() };
        if let Some(patterns) = caches.patterns {
            self.patterns.write(patterns, &mut page);
        }
        self.written_work = work;
        self.notebook.write(&serde_json::to_string(&page).expect("a page holds only numbers and words"))
    }

    /// Takes in the pages that are new. The caches grow as if this search had done that work.
    pub fn read(&mut self, mut caches: Caches<'_, WORDS>, budget: &Budget) -> Result<(), Invalid> {
        self.notebook.read(&mut |author, text| {
            let Ok(page) = serde_json::from_str::<Page>(text) else { return };
            self.read_work = self.read_work.saturating_add(page.steps);
            *caches.table_work += page.steps;
            caches.table.grow_for(*caches.table_work, budget);
            for entry in page.positions.iter().filter_map(PositionNote::entry) {
                caches.table.adopt(entry);
            }
            if let Some(patterns) = &mut caches.patterns {
                patterns.adopt_failures(&page.failures, page.steps, budget);
                self.patterns.read(author, &page, &patterns.library);
            }
        })
    }
}
