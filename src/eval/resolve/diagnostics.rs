//! The errors and warnings of one text, which all its statements add to.

use std::sync::Arc;

use hashbrown::HashSet;

use super::Links;
use crate::eval::{Error, ErrorKind};
use crate::syntax::{Source, Span};

/// A suggestion compares a name with all those in scope, so a text full of unknown names gets only so many.
const MAX_SUGGESTIONS: usize = 20;

#[derive(Default)]
pub struct Diagnostics {
    /// In the order in which they were met.
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
    /// A review also warns of what is only untidy. A run warns of what may change its result.
    pub(super) is_review: bool,
    /// Whether a `use` of all names has failed, so that any missing name may be one of its.
    pub(super) has_failed_import: bool,
    /// Whether any `use` has failed, or a statement does not parse.
    pub is_partial: bool,
    /// What each name stands for, if someone wants to know.
    pub links: Option<Links>,
    /// The names whose definitions do not parse.
    lost_names: HashSet<Arc<str>>,
}

impl Diagnostics {
    pub fn of_a_review(links: Option<Links>) -> Self {
        Self { is_review: true, links, ..Self::default() }
    }

    pub fn report(&mut self, error: Error) {
        self.errors.push(error);
    }

    pub(super) fn warn(&mut self, span: &Span, message: String, hint: String) {
        self.warnings.push(Error::of_kind(ErrorKind::Warning, message).hint(hint).at(span));
    }

    /// Keeps the uses of names from being blamed for the syntax errors in their definitions.
    pub fn excuse(&mut self, names: Vec<Arc<str>>, has_lost_import: bool) {
        self.lost_names.extend(names);
        self.has_failed_import |= has_lost_import;
    }

    pub(super) fn is_excused(&self, name: &str) -> bool {
        self.lost_names.contains(name)
    }

    pub(super) fn wants_suggestions(&self) -> bool {
        self.errors.len() < MAX_SUGGESTIONS
    }

    /// All of them by their lines in `source`. Those of one line stay in the order in which they were met.
    pub fn in_order(self, source: &Arc<Source>) -> Vec<Error> {
        let line_ends: Vec<usize> = source.text.match_indices('\n').map(|(at, _)| at).collect();
        let line = |error: &Error| {
            let place = error.0.places.iter().find(|place| Arc::ptr_eq(&place.source, source))?;
            Some(line_ends.partition_point(|&end| end < place.bytes.start))
        };
        let mut all = self.errors;
        all.extend(self.warnings);
        all.sort_by_key(line);
        all
    }
}
