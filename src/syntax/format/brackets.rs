//! Brackets with commas in them: collections, arguments, parameters and patterns.

use pretty::DocAllocator;
use unicode_width::UnicodeWidthStr;

use super::expression::shape_of;
use super::gap::Gap;
use super::layout::Shape;
use super::{Doc, INDENT, Pair, Printer, Rule, children};

/// Items share lines if there are at least so many, and none takes more than a fifth of a line.
const FEWEST_FILLED: usize = 4;

/// The parts of a bracket, as they were read.
struct Bracket<'a> {
    rule: Rule,
    open: Doc<'a>,
    /// Each with the gap before it.
    items: Vec<(Gap<'a>, Doc<'a>)>,
    last_gap: Gap<'a>,
    close: Doc<'a>,
}

impl Bracket<'_> {
    /// Whether its author has put it on several lines. The rows of a collection count even if the first is at its side.
    fn stays_open(&self) -> bool {
        let has_rows = matches!(self.rule, Rule::list | Rule::braces | Rule::multiset);
        let breaks = |(place, (gap, _)): (usize, &(Gap<'_>, _))| {
            if place == 0 || has_rows { gap.has_break() } else { gap.has_comments() }
        };
        self.last_gap.has_comments() || self.items.iter().enumerate().any(breaks)
    }
}

impl<'a> Printer<'a> {
    pub(super) fn bracket(&mut self, pair: &Pair<'_>) -> Doc<'a> {
        let items = children(pair);
        let bracket = self.read_bracket(pair.as_rule(), &items);
        let plain = self.plain_layout(&bracket, self.last_comma(&bracket, &items));
        if bracket.rule == Rule::arguments && !bracket.stays_open() && items.last().is_some_and(can_open) {
            return self.with_last_item_open(&bracket, plain);
        }
        plain
    }

    pub(super) fn pattern(&mut self, pair: &Pair<'_>) -> Doc<'a> {
        let doc = self.bracket(pair);
        self.unbroken_if_short(doc)
    }

    /// Keeps a break from falling inside something that is read at a glance.
    pub(super) fn unbroken_if_short(&self, doc: Doc<'a>) -> Doc<'a> {
        match self.on_one_line(&doc) {
            Some(text) if text.width() <= self.width / 3 => self.arena.text(text),
            _ => doc,
        }
    }

    fn read_bracket(&mut self, rule: Rule, items: &[Pair<'_>]) -> Bracket<'a> {
        let (opening, closing) = match rule {
            Rule::list | Rule::list_pattern | Rule::list_case => ("[", "]"),
            Rule::braces => ("{", "}"),
            Rule::multiset => ("{*", "*}"),
            _ => ("(", ")"),
        };
        let (open, mut gap, mut read) = (self.word(opening), self.gap().at_the_top(), Vec::new());
        for item in items {
            read.push((gap, self.node(item)));
            gap = self.gap();
        }
        Bracket { rule, open, items: read, last_gap: gap, close: self.word(closing) }
    }

    /// What follows the last item: as a rule a comma, if the closing bracket has a line of its own.
    fn last_comma(&self, bracket: &Bracket<'a>, items: &[Pair<'_>]) -> Doc<'a> {
        let (comma, nothing) = (self.arena.text(","), self.arena.nil());
        let is_round = matches!(bracket.rule, Rule::parens | Rule::tuple_pattern | Rule::tuple_case);
        match items {
            // Here the comma makes a tuple.
            [_] if is_round && bracket.last_gap.has_comma => comma,
            [only] if is_round || only.as_rule() == Rule::colon || clauses_of(only).is_some() => nothing,
            [] => nothing,
            _ => comma.flat_alt(nothing),
        }
    }

    /// All on one line, or else the items between two lines that hold only the brackets.
    fn plain_layout(&self, bracket: &Bracket<'a>, last_comma: Doc<'a>) -> Doc<'a> {
        let (arena, stays_open) = (self.arena, bracket.stays_open());
        let padding = if bracket.rule == Rule::multiset { arena.line() } else { arena.line_() };
        if bracket.items.is_empty() && !stays_open {
            let space = if bracket.rule == Rule::multiset { " " } else { "" };
            return bracket.open.clone() + space + bracket.close.clone();
        }
        let (short_items, mut inside) = (self.short_items(bracket), arena.nil());
        for (place, (gap, item)) in bracket.items.iter().enumerate() {
            let shares_a_line = place > 0 && short_items.is_some() && !(stays_open && gap.has_break());
            inside += if place > 0 { "," } else { "" };
            inside += match (shares_a_line, stays_open, place) {
                (true, ..) => arena.softline(),
                (false, true, _) => self.broken(gap),
                (false, false, 0) => padding.clone(),
                (false, false, _) => arena.line(),
            };
            inside += short_items.as_ref().map_or_else(|| item.clone(), |texts| arena.text(texts[place].clone()));
        }
        inside += last_comma + self.comments(&bracket.last_gap);
        let bottom = if stays_open { arena.hardline() } else { padding };
        (bracket.open.clone() + inside.nest(INDENT) + bottom + bracket.close.clone()).group()
    }

    /// The text of each item, if they may share lines.
    fn short_items(&self, bracket: &Bracket<'a>) -> Option<Vec<String>> {
        if bracket.items.len() < FEWEST_FILLED {
            return None;
        }
        let short =
            |(_, item): &(Gap<'a>, Doc<'a>)| self.on_one_line(item).filter(|text| text.width() <= self.width / 5);
        bracket.items.iter().map(short).collect()
    }

    /// A last argument that is too long for any line opens on the line of its call, as in `map(xs, x -> do {`.
    fn with_last_item_open(&self, bracket: &Bracket<'a>, plain: Doc<'a>) -> Doc<'a> {
        let Some(((_, last), earlier)) = bracket.items.split_last() else { return plain };
        let mut head = String::new();
        for (_, item) in earlier {
            let Some(text) = self.on_one_line(item) else { return plain };
            head.extend([&text, ", "]);
        }
        // A fifth of the line is left for the opening of the last argument.
        let last_column = (self.width - self.width / 5).checked_sub(head.width());
        let opened = bracket.open.clone() + head + last.clone() + bracket.close.clone();
        let opened = self.by_column(last_column, opened, plain.clone());
        let room = self.on_one_line(last).and_then(|text| self.room_beside(&text));
        self.by_indentation(room, plain.clone(), opened).flat_alt(plain).group()
    }

    /// A comprehension keeps its author's line breaks. If it lacks them, each `for` and `let` may start a line.
    pub(super) fn item(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let Some((clauses, head)) = parts.split_last().filter(|(last, _)| last.as_rule() == Rule::clauses) else {
            return self.labelled(parts);
        };
        let (mut doc, mut has_breaks, mut lines) = (self.labelled(head), false, Vec::new());
        for clause in children(clauses) {
            has_breaks |= self.is_before_a_break();
            lines.push((clause.as_rule(), self.line() + self.node(&clause)));
        }
        for (rule, line) in lines {
            doc += if !has_breaks && matches!(rule, Rule::for_clause | Rule::binding) { line } else { line.group() };
        }
        doc.group()
    }
}

fn clauses_of<'i>(item: &Pair<'i>) -> Option<Pair<'i>> {
    item.inner().last().filter(|last| last.as_rule() == Rule::clauses)
}

fn can_open(item: &Pair<'_>) -> bool {
    let value = item.inner().last().filter(|last| last.as_rule() == Rule::expr);
    value.is_some_and(|value| matches!(shape_of(&children(&value)), Shape::Opening | Shape::Call))
}
