//! What lies between two tokens: blank space, comments and separators.

use pretty::{Doc as Node, DocAllocator, DocBuilder};

use super::{Doc, Printer};

#[derive(Default)]
pub(super) struct Gap<'a> {
    /// The comment on the line of the token before.
    trailing: Option<&'a str>,
    /// Each comment with a line of its own, and whether a blank line is above it.
    comments: Vec<(bool, &'a str)>,
    /// The line breaks after all of those.
    breaks: usize,
    pub has_comma: bool,
}

impl Gap<'_> {
    pub fn has_comments(&self) -> bool {
        self.trailing.is_some() || !self.comments.is_empty()
    }

    pub fn has_break(&self) -> bool {
        self.breaks > 0 || self.has_comments()
    }

    /// This gap as the first in a bracket, which starts with no blank line.
    pub fn at_the_top(mut self) -> Self {
        match self.comments.first_mut() {
            Some((is_after_blank, _)) => *is_after_blank = false,
            None => self.breaks = self.breaks.min(1),
        }
        self
    }
}

impl<'a> Printer<'a> {
    /// Reads up to the next token.
    pub(super) fn gap(&mut self) -> Gap<'a> {
        let mut gap = Gap::default();
        let mut is_on_the_same_line = self.at > 0;
        loop {
            let rest = &self.text[self.at..];
            let Some(next) = rest.chars().next() else { return gap };
            match next {
                '#' => {
                    let comment = rest[..rest.find('\n').unwrap_or(rest.len())].trim_end();
                    if is_on_the_same_line {
                        gap.trailing = Some(comment);
                    } else {
                        gap.comments.push((gap.breaks > 1, comment));
                    }
                    gap.breaks = 0;
                    self.at += comment.len();
                    continue;
                }
                '\n' => (gap.breaks, is_on_the_same_line) = (gap.breaks + 1, false),
                ',' => gap.has_comma = true,
                ';' | '\u{200B}' | '\u{FEFF}' => {}
                _ if next.is_whitespace() => {}
                _ => return gap,
            }
            self.at += next.len_utf8();
        }
    }

    /// Reads the next token, which must be this one.
    pub(super) fn word(&mut self, word: &str) -> Doc<'a> {
        let before = self.gap_as(self.arena.nil());
        let start = self.at;
        assert!(self.text[start..].starts_with(word), "the formatter has lost its place at `{word}`");
        self.at += word.len();
        before + &self.text[start..self.at]
    }

    /// Reads a gap, and gives `usual` for it unless it has comments.
    pub(super) fn gap_as(&mut self, usual: Doc<'a>) -> Doc<'a> {
        let gap = self.gap();
        if gap.has_comments() { self.broken(&gap) } else { usual }
    }

    pub(super) fn space(&mut self) -> Doc<'a> {
        self.gap_as(self.arena.space())
    }

    /// A line break if the author has one here, or if the group around it is too long. Otherwise a space.
    pub(super) fn line(&mut self) -> Doc<'a> {
        let gap = self.gap();
        if gap.has_break() { self.broken(&gap.at_the_top()) } else { self.arena.line() }
    }

    pub(super) fn is_before_a_space(&self) -> bool {
        self.text[self.at..].starts_with(|next: char| next.is_whitespace() || next == '#')
    }

    /// Whether the author has a line break before the next token.
    pub(super) fn is_before_a_break(&mut self) -> bool {
        let start = self.at;
        let has_break = self.gap().has_break();
        self.at = start;
        has_break
    }

    /// The comments of a gap, and the start of a new line.
    pub(super) fn broken(&self, gap: &Gap<'a>) -> Doc<'a> {
        self.comments(gap) + self.new_line(gap.breaks > 1)
    }

    /// The caller starts a new line after these.
    pub(super) fn comments(&self, gap: &Gap<'a>) -> Doc<'a> {
        let mut doc = match gap.trailing {
            Some(comment) => self.without_width(format!("  {comment}")),
            None => self.arena.nil(),
        };
        for &(is_after_blank, comment) in &gap.comments {
            doc += self.new_line(is_after_blank) + comment;
        }
        doc
    }

    /// The comments that open a file, each with its line end.
    pub(super) fn opening_comments(&self, gap: &Gap<'a>) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (index, &(_, comment)) in gap.comments.iter().enumerate() {
            let is_before_blank = match gap.comments.get(index + 1) {
                Some((is_after_blank, _)) => *is_after_blank,
                None => gap.breaks > 1 && self.at < self.text.len(),
            };
            doc += self.arena.text(comment) + self.new_line(is_before_blank);
        }
        doc
    }

    fn new_line(&self, is_after_blank: bool) -> Doc<'a> {
        // A second `hardline` would indent the blank line.
        let blank = if is_after_blank { self.without_width("\n".to_owned()) } else { self.arena.nil() };
        blank + self.arena.hardline()
    }

    /// Text that never causes the code on its line to be broken.
    fn without_width(&self, text: String) -> Doc<'a> {
        let text = self.arena.alloc(Node::OwnedText(text.into()));
        DocBuilder(self.arena, Node::RenderLen(0, text).into())
    }
}
