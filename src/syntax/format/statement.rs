//! Statements, and the braces that hold them, fields or arms.

use pretty::DocAllocator;

use super::layout::Shape;
use super::{Doc, INDENT, Pair, Printer, Rule, children};

impl<'a> Printer<'a> {
    pub(super) fn program(&mut self, program: &Pair<'_>) -> Doc<'a> {
        let (statements, opening) = (children(program), self.gap());
        let comments = self.opening_comments(&opening);
        if statements.is_empty() {
            return comments;
        }
        let (lines, closing) = (self.lines(&statements), self.gap());
        comments + lines + self.comments(&closing) + self.arena.hardline()
    }

    fn lines(&mut self, statements: &[Pair<'_>]) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (index, statement) in statements.iter().enumerate() {
            if index > 0 {
                let gap = self.gap();
                doc += self.broken(&gap);
            }
            doc += self.node(statement);
        }
        doc
    }

    /// A heading, if there is one, and braces. A single member may stay on their line.
    pub(super) fn block(&mut self, heading: &[Pair<'_>], members: &[Pair<'_>]) -> Doc<'a> {
        let arena = self.arena;
        let heading = if heading.is_empty() { arena.nil() } else { self.spaced(heading) + self.space() };
        let (open, first) = (self.word("{"), self.gap().at_the_top());
        if members.is_empty() {
            let inside =
                if first.has_comments() { self.comments(&first).nest(INDENT) + arena.hardline() } else { arena.nil() };
            return heading + open + inside + self.word("}");
        }
        let (lines, last) = (self.lines(members), self.gap());
        let is_open = members.len() > 1 || first.has_break() || last.has_comments();
        let (top, bottom) =
            if is_open { (self.broken(&first), arena.hardline()) } else { (arena.line(), arena.line()) };
        heading + (open + (top + lines + self.comments(&last)).nest(INDENT) + bottom + self.word("}")).group()
    }

    /// A `match` or a declaration.
    pub(super) fn with_members(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let is_member =
            |part: &Pair<'_>| matches!(part.as_rule(), Rule::arm | Rule::field | Rule::binding | Rule::function);
        let (heading, members) = parts.split_at(parts.iter().position(is_member).unwrap_or(parts.len()));
        self.block(heading, members)
    }

    /// Parts with spaces between them. A line may break only after `=` and `->`.
    pub(super) fn spaced(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let mut doc = self.node(&parts[0]);
        for (before, part) in parts.iter().zip(&parts[1..]) {
            doc += match (before.as_rule(), part.as_rule()) {
                (Rule::equals | Rule::arrow, _) => self.expression_as_value(part),
                (_, Rule::parameters) => self.node(part),
                _ => self.space() + self.node(part),
            };
        }
        doc
    }

    /// `name: value`, `...name`, or one such part alone.
    pub(super) fn labelled(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let mut doc = self.node(&parts[0]);
        for (before, part) in parts.iter().zip(&parts[1..]) {
            doc += match (before.as_rule(), part.as_rule()) {
                (Rule::colon, Rule::expr) => self.expression_as_value(part),
                (Rule::colon, _) => self.space() + self.node(part),
                _ => self.node(part),
            };
        }
        doc
    }

    /// Parts with no space, and a sign between two of one kind: `-1/2`, or `library.kind`.
    pub(super) fn joined(&mut self, parts: &[Pair<'_>], sign: &str) -> Doc<'a> {
        let mut doc = self.node(&parts[0]);
        for (before, part) in parts.iter().zip(&parts[1..]) {
            if before.as_rule() == part.as_rule() {
                doc += self.word(sign);
            }
            doc += self.node(part);
        }
        doc
    }

    pub(super) fn assertion(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let condition = self.spaced(&parts[..2]);
        match parts.get(2) {
            Some(message) => condition + "," + self.value(Shape::Other, |printer| printer.node(message)),
            None => condition,
        }
    }
}
