//! The choices that depend on how much fits on a line.

use std::fmt;

use pretty::DocAllocator;
use unicode_width::UnicodeWidthStr;

use super::{Doc, INDENT, Printer};

/// The room that is left for the brackets and signs that may follow a value on its line.
const MARGIN: usize = 4;

/// How an expression looks if it takes several lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// It starts with a short line, such as `[`, `do {` or `x -> [`, and ends with a bracket on a line of its own.
    Opening,
    /// A call, which opens in the same way, but reads better whole.
    Call,
    /// A bracket or a call after an operator. It too reads better whole, and a line break before it is kept.
    Operand,
    /// `x ->` before anything else.
    Lambda,
    Other,
}

/// Takes the text of one short line, and fails at anything more.
struct OneLine {
    text: String,
    most_bytes: usize,
}

impl fmt::Write for OneLine {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if self.text.len() + piece.len() > self.most_bytes || piece.contains('\n') {
            return Err(fmt::Error);
        }
        self.text.push_str(piece);
        Ok(())
    }
}

impl<'a> Printer<'a> {
    /// The text, if it fits on one line.
    pub(super) fn on_one_line(&self, doc: &Doc<'a>) -> Option<String> {
        let mut line = OneLine { text: String::new(), most_bytes: 4 * self.width };
        doc.clone().group().render_fmt(self.width, &mut line).ok()?;
        (line.text.width() <= self.width).then_some(line.text)
    }

    /// What follows `=`, `->` or the like: on the same line if it fits or opens there, and else on the next.
    pub(super) fn value(&mut self, shape: Shape, print: impl FnOnce(&mut Self) -> Doc<'a>) -> Doc<'a> {
        let (arena, gap) = (self.arena, self.gap());
        let value = print(self);
        if gap.has_comments() {
            return (self.broken(&gap.at_the_top()) + value).nest(INDENT);
        }
        match shape {
            Shape::Opening | Shape::Lambda => arena.space() + value,
            Shape::Other => (arena.line() + value).nest(INDENT).group(),
            Shape::Call | Shape::Operand => {
                let opened = arena.space() + value.clone();
                let Some(text) = self.on_one_line(&value) else { return opened };
                let room = self.room_beside(&text);
                // A break inside a call would make the next run open it on the line above.
                let whole = if shape == Shape::Call { arena.text(text) } else { value };
                let below = (arena.hardline() + whole).nest(INDENT);
                self.by_indentation(room, below, opened.clone()).flat_alt(opened).group()
            }
        }
    }

    /// The deepest indentation under which a text fits on a line of its own.
    pub(super) fn room_beside(&self, text: &str) -> Option<usize> {
        self.width.checked_sub(INDENT.unsigned_abs() + text.width() + MARGIN)
    }

    pub(super) fn by_indentation(&self, deepest: Option<usize>, up_to_it: Doc<'a>, beyond: Doc<'a>) -> Doc<'a> {
        let (up_to_it, beyond) = (up_to_it.into_doc(), beyond.into_doc());
        self.arena.nesting(move |indentation| if Some(indentation) <= deepest { up_to_it } else { beyond })
    }

    pub(super) fn by_column(&self, last: Option<usize>, up_to_it: Doc<'a>, beyond: Doc<'a>) -> Doc<'a> {
        let (up_to_it, beyond) = (up_to_it.into_doc(), beyond.into_doc());
        self.arena.column(move |column| if Some(column) <= last { up_to_it } else { beyond })
    }
}
