//! Errors as a program reads them, and as a person does, drawn by miette.

use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError, MietteSpanContents, Report,
    Severity, SourceCode, SourceSpan, SpanContents,
};

use super::error::KEPT_CALLS;
use super::{Error, ErrorKind};
use crate::model::escaped;
use crate::syntax::Span;

/// Of a longer line only the part around the mark is quoted: the rest would bury the message.
const MAX_QUOTED_LINE: usize = 1_000;
/// The characters that are then kept on each side of the mark's start.
const EXCERPT: usize = 100;

/// The parts of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it is a mistake, a limit or something else.
    pub kind: ErrorKind,
    /// What went wrong.
    pub message: String,
    /// What was going on, innermost first.
    pub notes: Vec<String>,
    /// What may help.
    pub hint: Option<String>,
    /// Where in the user's code it arose, and then the calls that led there.
    pub places: Vec<Place>,
}

/// A piece of the user's code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The path of the file, or the name that was given with the code.
    pub file: String,
    /// Its bytes in that code. A file counts as UTF-8, with one byte for each line end.
    pub bytes: Range<usize>,
    /// The line on which it starts, from 1.
    pub line: usize,
}

impl Error {
    /// The parts of this error, for a front end that shows them in its own way.
    pub fn diagnostic(&self) -> Diagnostic {
        let place =
            |span: &Span| Place { file: span.source.name.clone(), bytes: span.bytes.clone(), line: span.line() };
        Diagnostic {
            kind: self.0.kind,
            message: self.0.message.clone(),
            notes: self.0.notes.clone(),
            hint: self.0.hint.clone(),
            places: self.own_places().map(place).collect(),
        }
    }

    /// The place, the message and the hint on one line.
    pub(crate) fn on_one_line(&self) -> String {
        let place = self.own_places().next().map(|place| format!("{}, line {}: ", place.source.name, place.line()));
        let hint = self.0.hint.as_ref().map(|hint| format!("; {hint}"));
        format!("{}{}{}", place.unwrap_or_default(), self.0.message, hint.unwrap_or_default())
    }

    fn own_places(&self) -> impl Iterator<Item = &Span> {
        self.0.places.iter().filter(|place| !place.source.is_shipped)
    }

    /// The message with the source lines that it points at, and its hint.
    pub fn render(&self, color: bool) -> String {
        let details = &self.0;
        if matches!(details.kind, ErrorKind::Finished | ErrorKind::OutputClosed) {
            return String::new();
        }
        // The user's own code is quoted; the shipped library is only named.
        let own: Vec<&Span> = self.own_places().collect();
        let shipped = details.places.first().filter(|place| place.source.is_shipped);
        let mut help: Vec<String> = details.notes.iter().chain(&details.hint).cloned().collect();
        help.extend(shipped.map(|place| format!("raised in {}, line {}", place.source.name, place.line())));
        let mut main = MietteDiagnostic::new(escaped(&details.message));
        main.severity = (details.kind == ErrorKind::Warning).then_some(Severity::Warning);
        main.help = (!help.is_empty()).then(|| escaped(&help.join("\n")).into_owned());
        let mut text = draw(main, own.first().copied(), color);
        for (depth, call) in own.iter().enumerate().skip(1) {
            let way = if details.has_gap && depth == KEPT_CALLS { "reached, through more calls," } else { "reached" };
            let step = MietteDiagnostic::new(format!("{way} from here")).with_severity(Severity::Advice);
            text += &draw(step, Some(call), color);
        }
        text
    }
}

/// The line on which a span starts, as it is shown.
struct Quote {
    file: String,
    /// From 0, as is `column`.
    line: usize,
    column: usize,
    text: String,
    mark: SourceSpan,
}

impl Quote {
    fn of(place: &Span) -> Self {
        let (source, start) = (&place.source.text, place.bytes.start);
        let line_start = source[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = source[start..].find(['\r', '\n']).map_or(source.len(), |at| start + at);
        let (mut from, mut to) = (line_start, line_end);
        if line_end - line_start > MAX_QUOTED_LINE {
            from = source.floor_char_boundary(start.saturating_sub(EXCERPT)).max(line_start);
            to = source.floor_char_boundary(start + EXCERPT).min(line_end);
        }
        let end = place.bytes.end.min(to);
        let [before, marked, after] = [from..start, start..end, end..to].map(|bytes| escaped(&source[bytes]));
        let [opening, closing] = [from > line_start, to < line_end].map(|is_cut| if is_cut { "…" } else { "" });
        Self {
            file: escaped(&place.source.name).into_owned(),
            line: place.line() - 1,
            column: source[line_start..start].chars().count(),
            text: [opening, &before, &marked, &after, closing].concat(),
            mark: (opening.len() + before.len(), marked.len()).into(),
        }
    }
}

/// Whatever part miette asks for, it gets the whole line.
impl SourceCode for Quote {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (file, whole) = (self.file.clone(), (0, self.text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(file, self.text.as_bytes(), whole, self.line, self.column, 1)))
    }
}

fn draw(diagnostic: MietteDiagnostic, place: Option<&Span>, color: bool) -> String {
    let report = match place.map(Quote::of) {
        Some(quote) => Report::new(diagnostic.with_label(LabeledSpan::underline(quote.mark))).with_source_code(quote),
        None => Report::new(diagnostic),
    };
    let theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).with_context_lines(0).with_wrap_lines(false);
    let mut text = String::new();
    if handler.render_report(&mut text, report.as_ref()).is_err() {
        text = format!("{report}\n");
    }
    text
}
