//! One line of code that may not parse, and ways to find the parts of it.

use std::ops::Range;

use super::Span;
use super::scan::{self, Kind, Token};

/// A longer line would bury the message.
const LONGEST_LINE: usize = 400;

pub(super) struct Line<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// The whole file, which may define a name that is a habit elsewhere.
    pub file: &'a str,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str, span: &'a Span) -> Option<Self> {
        if text.len() > LONGEST_LINE {
            return None;
        }
        let mut tokens = scan::tokens(text);
        tokens.retain(|token| token.kind != Kind::Comment);
        Some(Self { text, tokens, file: &span.source.text })
    }

    pub fn kind(&self, at: usize) -> Option<Kind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    /// The text of a token of code. That inside a string, or past either end, is empty.
    pub fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).filter(|token| token.kind != Kind::Text).map_or("", |token| &self.text[token.bytes.clone()])
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.word(at.wrapping_sub(1))
    }

    /// Whether a sign of several characters starts here.
    pub fn has(&self, at: usize, sign: &str) -> bool {
        self.kind(at) == Some(Kind::Symbol) && self.text[self.tokens[at].bytes.start..].starts_with(sign)
    }

    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        if tokens.is_empty() {
            0..0
        } else {
            self.tokens[tokens.start].bytes.start..self.tokens[tokens.end - 1].bytes.end
        }
    }

    pub fn code(&self, tokens: Range<usize>) -> &'a str {
        &self.text[self.bytes(tokens)]
    }

    /// The first token from `start` on that is one of `words` outside brackets, or closes an earlier bracket.
    pub fn next(&self, start: usize, words: &[&str]) -> usize {
        let mut depth = 0;
        for at in start..self.tokens.len() {
            match self.tokens[at].kind {
                _ if depth == 0 && words.contains(&self.word(at)) => return at,
                Kind::Close(_) if depth == 0 => return at,
                Kind::Close(_) => depth -= 1,
                Kind::Open(_) => depth += 1,
                _ => {}
            }
        }
        self.tokens.len()
    }

    /// The runs of tokens that a separator parts in the bracket that opens here, and the place of its end.
    pub fn parted(&self, open: usize, separator: &str) -> Option<(Vec<Range<usize>>, usize)> {
        let (mut runs, mut start) = (Vec::new(), open + 1);
        loop {
            let end = self.next(start, &[separator]);
            runs.push(start..end);
            if self.word(end) != separator {
                return (end < self.tokens.len()).then_some((runs, end));
            }
            start = end + 1;
        }
    }

    pub fn enclosing_bracket(&self, at: usize) -> Option<usize> {
        scan::unclosed(&self.tokens[..at]).pop()
    }

    pub fn follows_an_operand(&self, at: usize) -> bool {
        at > 0 && scan::ends_an_operand(self.tokens[at - 1].kind, self.before(at))
    }

    /// Where the operand starts that ends before `end`, with its calls, indices and fields.
    pub fn operand_start(&self, end: usize) -> Option<usize> {
        let last = end.checked_sub(1)?;
        if let Kind::Close(_) = self.kind(last)? {
            let open = self.enclosing_bracket(last)?;
            return if self.follows_an_operand(open) { self.operand_start(open) } else { Some(open) };
        }
        let is_field = self.before(last) == "." && self.follows_an_operand(last - 1);
        if is_field { self.operand_start(last - 1) } else { Some(last) }
    }

    pub fn starts_a_statement(&self, at: usize) -> bool {
        at == 0 || matches!(self.before(at), ";" | "{")
    }
}
