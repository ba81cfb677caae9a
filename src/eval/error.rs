//! Errors, with the place where they arose and the calls that led there.

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::budget::{Stop, stop_in};
use crate::model::Invalid;
use crate::model::unlisted::{MAX_ENTRIES, TooManyEdges};
use crate::syntax::{Span, SyntaxError, habits};

/// Of a long chain of calls, so many of the innermost are kept, and as many of the outermost.
pub(super) const KEPT_CALLS: usize = 4;

pub type Result<T> = std::result::Result<T, Error>;

/// What kind of thing ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A mistake in the code or in its input.
    Failed,
    /// The text ends before its last statement does.
    Unfinished,
    /// A verdict was read that is not known.
    Unknown(Stop),
    /// A limit or an interruption ended the work, so its result is unknown.
    Stopped(Stop),
    /// The run has nothing more to do, such as when its share of a sweep is done.
    Finished,
    /// Nobody reads the output any more.
    OutputClosed,
    /// A fault in Couplet itself.
    Internal,
    /// Code that runs, but probably does not do what was meant. Only a review of a file reports these.
    Warning,
}

/// Something that ended a run of Couplet code.
#[derive(Debug)]
pub struct Error(pub(super) Box<Details>);

#[derive(Debug)]
pub(super) struct Details {
    pub kind: ErrorKind,
    pub message: String,
    pub hint: Option<String>,
    pub notes: Vec<String>,
    /// The reason of the unknown answer whose verdict was read.
    pub reason: Option<String>,
    /// Where it arose, and then the calls that led there.
    pub places: Vec<Span>,
    /// Whether some calls in the middle were left out.
    pub has_gap: bool,
    /// The parameter whose argument is at fault, until a call has found that argument's place.
    pub parameter: Option<usize>,
    /// If that argument is a string, the bytes of it that are at fault.
    pub culprit: Option<Range<usize>>,
    /// Whether the same code might not fail if fewer calls led to it.
    pub depends_on_depth: bool,
}

impl Error {
    /// A mistake with no place. A front end reports its own in this way, so that they look like all others.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Failed, message)
    }

    #[cold]
    pub(crate) fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            message,
            hint: None,
            notes: Vec::new(),
            reason: None,
            places: Vec::new(),
            has_gap: false,
            parameter: None,
            culprit: None,
            depends_on_depth: false,
        }))
    }

    /// The error for reading a verdict that is not known.
    #[cold]
    pub(crate) fn unknown(stop: Stop, reason: String) -> Self {
        let hint = match stop.is_too_large() {
            true => "more time would not help: ask about a smaller case, or test `.known` first",
            false => "allow more time with `timeout:`, or test `.known` first",
        };
        let mut error = Self::of_kind(ErrorKind::Unknown(stop), format!("the answer is unknown: {reason}"));
        error.0.reason = Some(reason);
        error.advise(hint)
    }

    /// The error for what unwound: the stop of a checkpoint, the refusal to list a board, or else a panic.
    #[cold]
    pub(super) fn of_unwinding(payload: &(dyn Any + Send)) -> Self {
        if let Some(stop) = stop_in(payload) {
            return stop.into();
        } else if let Some(refusal) = payload.downcast_ref::<TooManyEdges>() {
            return refusal.clone().into();
        }
        let text = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
        Self::internal(text.unwrap_or("a panic"))
    }

    #[cold]
    pub(crate) fn internal(what: &str) -> Self {
        Self::of_kind(ErrorKind::Internal, format!("internal error: {what}"))
 .advise("this is a fault in Couplet and says nothing about your question; please report it, with the code that caused it")
    }

    /// Runs work, and turns whatever unwinds from it into an error.
    #[inline]
    pub(crate) fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(Self::of_payload(payload)))
    }

    /// The test of a board unwinds with its own error.
    #[cold]
    fn of_payload(payload: Box<dyn Any + Send>) -> Self {
        payload.downcast().map_or_else(|payload| Self::of_unwinding(&*payload), |error| *error)
    }

    /// Whether this is a mistake, a limit or something else.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn hint(mut self, hint: impl Into<Option<String>>) -> Self {
        self.0.hint = hint.into().or(self.0.hint.take());
        self
    }

    /// This error with a hint at the remedy.
    #[must_use]
    pub fn advise(self, hint: &str) -> Self {
        self.hint(hint.to_owned())
    }

    /// This error with the hint "did you mean", if one of the `known` words is spelt much like `word`.
    #[must_use]
    pub fn suggest<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        self.hint(nearest(word, known))
    }

    /// Adds to the hint the line of `span` as Couplet would have it.
    pub(super) fn with_corrected_line(mut self, span: &Span) -> Self {
        self.0.hint = self.0.hint.take().map(|advice| habits::with_corrected_line(&advice, span));
        self
    }

    /// Adds what was going on. Only the innermost few notes are kept.
    pub(crate) fn note(mut self, note: impl FnOnce() -> String) -> Self {
        if self.0.notes.len() < 4 {
            self.0.notes.push(note());
        }
        self
    }

    pub(crate) fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.0.message = reword(&self.0.message);
        self
    }

    /// The limit that ended the work, if one did.
    pub(crate) fn stop(&self) -> Option<Stop> {
        if let ErrorKind::Stopped(stop) = self.0.kind { Some(stop) } else { None }
    }

    /// Whether more time or memory might have given a result.
    pub(crate) fn leaves_it_unknown(&self) -> bool {
        match self.0.kind {
            ErrorKind::Unknown(_) => true,
            ErrorKind::Stopped(stop) => stop != Stop::Interrupted && !stop.is_too_large(),
            _ => false,
        }
    }

    /// Why a result is unknown, as the `reason` of an answer says it.
    pub(crate) fn reason(&self) -> &str {
        self.0.reason.as_ref().unwrap_or(&self.0.message)
    }

    /// How far a stopped computation got.
    pub(crate) fn progress(&self) -> String {
        self.0.notes.first().cloned().unwrap_or_else(|| "nothing was decided".to_owned())
    }

    pub(crate) fn is_located(&self) -> bool {
        !self.0.places.is_empty()
    }

    /// This error of a builtin, with the argument for one parameter to blame, or only some bytes of that string.
    pub(crate) fn of_argument(mut self, parameter: usize, bytes: Option<Range<usize>>) -> Self {
        (self.0.parameter, self.0.culprit) = (Some(parameter), bytes);
        self
    }

    /// This error with no argument of the next call to blame.
    pub(super) fn of_no_argument(mut self) -> Self {
        self.0.parameter = None;
        self
    }

    /// Records that the error passed through `span`.
    #[cold]
    pub(crate) fn at(mut self, span: &Span) -> Self {
        self.0.parameter = None;
        if !self.0.places.iter().any(|place| Arc::ptr_eq(&place.source, &span.source)) {
            self.0.places.push(span.clone());
        }
        self
    }

    /// Records that the error came out of the call at `span`.
    #[cold]
    pub(crate) fn called_at(mut self, span: &Span) -> Self {
        // A function that is written inside the call has shown the line already.
        let is_shown = self.0.places.last().is_some_and(|inner| span.holds(inner))
            || self.0.places.iter().any(|place| place.holds(span) && span.holds(place));
        if span.source.is_shipped || is_shown {
            return self.at(span);
        }
        self.0.parameter = None;
        self.0.places.push(span.clone());
        let own: Vec<usize> = (0..self.0.places.len()).filter(|&at| !self.0.places[at].source.is_shipped).collect();
        if own.len() > 2 * KEPT_CALLS {
            self.0.places.remove(own[KEPT_CALLS]);
            self.0.has_gap = true;
        }
        self
    }

    /// The exit status that the command ends with: 3 for an unknown verdict or a limit, 130 for an
    /// interruption, 141 for a run that a closed output cut short, and 1 for any other error.
    pub fn exit_status(&self) -> u8 {
        match self.0.kind {
            ErrorKind::Finished | ErrorKind::Warning => 0,
            ErrorKind::OutputClosed => 141,
            ErrorKind::Failed | ErrorKind::Unfinished | ErrorKind::Internal => 1,
            ErrorKind::Stopped(stop) if stop.is_too_large() => 1,
            ErrorKind::Stopped(Stop::Interrupted) => 130,
            ErrorKind::Unknown(_) | ErrorKind::Stopped(_) => 3,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<Stop> for Error {
    #[cold]
    fn from(stop: Stop) -> Self {
        let (message, hint) = match stop {
            Stop::Interrupted | Stop::TooLarge | Stop::Beyond(_) => (stop.to_string(), None),
            Stop::RunTimeout => {
                (format!("{stop}, so the result is unknown"), Some("allow more with `--timeout SECONDS`"))
            }
            Stop::Memory => (format!("{stop}, so the result is unknown"), Some("allow more with `--memory SIZE`")),
            Stop::Timeout => (format!("{stop}, so the result is unknown"), Some("allow more time with `timeout:`")),
            Stop::Cancelled => (format!("{stop}, so the result is unknown"), None),
        };
        Self::of_kind(ErrorKind::Stopped(stop), message).hint(hint.map(str::to_owned))
    }
}

impl From<TooManyEdges> for Error {
    fn from(refusal: TooManyEdges) -> Self {
        Self::of_kind(ErrorKind::Stopped(TooManyEdges::STOP), refusal.to_string())
            .hint(format!("the edges of a list may have {MAX_ENTRIES} vertices in all"))
    }
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::new(invalid.to_string()).hint(invalid.hint)
    }
}

impl From<Box<SyntaxError>> for Error {
    fn from(error: Box<SyntaxError>) -> Self {
        let kind = if error.is_unfinished { ErrorKind::Unfinished } else { ErrorKind::Failed };
        Self::of_kind(kind, error.message).hint(error.hint).at(&error.span)
    }
}

/// The hint for a misspelt name.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let allowed = name.chars().count().div_ceil(4) + usize::from(name.len() > 4);
    let distance = |candidate: &str| strsim::damerau_levenshtein(&name.to_lowercase(), &candidate.to_lowercase());
    let close = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(name.len()) <= 2 * allowed);
    // One edit adds at most one character that the other word lacks, and this is far quicker to count.
    let own = characters_of(name);
    let close = close.filter(|candidate| (characters_of(candidate) & !own).count_ones() as usize <= allowed);
    let (distance, best) = close.map(|candidate| (distance(candidate), candidate)).min()?;
    (distance <= allowed.min(3)).then(|| format!("did you mean `{best}`?"))
}

/// The characters of a word in lower case, as a set of their codes modulo 128.
fn characters_of(word: &str) -> u128 {
    word.chars().flat_map(char::to_lowercase).fold(0, |set, character| set | 1 << (character as u32 % 128))
}

#[cfg(test)]
mod tests {
    use super::Error;
    use crate::budget::Budget;

    #[test]
    fn a_panic_on_any_thread_is_an_internal_error() {
        let budget = Budget::default().with_threads(2);
        let on_a_helper = Error::catching(|| Ok(budget.on_all_threads(|index| assert_eq!(index, 0, "broken")).len()));
        let while_waiting = Error::catching(|| Ok(budget.waiting(|| -> usize { panic!("broken") })?));
        for error in [on_a_helper, while_waiting].map(Result::unwrap_err) {
            let message = error.render(false);
            assert!(message.contains("internal error") && message.contains("broken") && message.contains("report"));
            assert_eq!(error.exit_status(), 1);
        }
    }
}
