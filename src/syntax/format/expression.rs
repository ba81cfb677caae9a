//! Expressions, which pest gives as a flat run of operands and operators.

use pretty::DocAllocator;

use super::layout::Shape;
use super::{Doc, INDENT, Pair, Printer, Rule, children};
use crate::budget::deeper;
use crate::syntax::expression::{Level, level_of};

impl<'a> Printer<'a> {
    pub(super) fn expression_as_value(&mut self, expression: &Pair<'_>) -> Doc<'a> {
        self.run_as_value(&children(expression))
    }

    fn run_as_value(&mut self, run: &[Pair<'_>]) -> Doc<'a> {
        self.value(shape_of(run), |printer| printer.run(run))
    }

    pub(super) fn run(&mut self, run: &[Pair<'_>]) -> Doc<'a> {
        deeper(|| match run[0].as_rule() {
            Rule::conditional => self.conditionals(run),
            Rule::lambda => {
                let pattern = self.node(&children(&run[0])[0]);
                pattern + self.space() + self.word("->") + self.run_as_value(&run[1..])
            }
            _ => self.operations(run),
        })
    }

    /// `if`, with each `else if` after it. If they need several lines, each `else` starts one.
    fn conditionals(&mut self, mut run: &[Pair<'_>]) -> Doc<'a> {
        let mut doc = self.arena.nil();
        loop {
            let parts = children(&run[0]);
            doc += self.spaced(&parts[..3]) + self.expression_as_value(&parts[3]) + self.line() + self.word("else");
            run = &run[1..];
            if run[0].as_rule() != Rule::conditional {
                return (doc + self.run_as_value(run)).group();
            }
            doc += self.space();
        }
    }

    pub(super) fn attempt(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let tried = self.spaced(&parts[..2]);
        match parts.get(3) {
            Some(other) => (tried + self.line() + self.word("else") + self.expression_as_value(other)).group(),
            None => tried,
        }
    }

    /// A run is taken apart at its loosest operators, so that those are the first places to break.
    fn operations(&mut self, run: &[Pair<'_>]) -> Doc<'a> {
        // All that follows `if` or `x ->` belongs to it.
        let reach = run.iter().position(reaches_the_end).unwrap_or(run.len());
        let levels: Vec<(usize, Level)> = (0..reach).filter_map(|place| Some((place, level(&run[place])?))).collect();
        let Some(loosest) = levels.iter().map(|(_, level)| *level).min() else { return self.operand(run) };
        let mut cuts: Vec<usize> = levels.iter().filter(|(_, level)| *level == loosest).map(|(cut, _)| *cut).collect();
        let is_mixed = levels.iter().any(|(_, level)| *level != loosest && *level != Level::Power);
        cuts.push(run.len());
        let mut doc = self.run(&run[..cuts[0]]);
        for (&cut, &end) in cuts.iter().zip(&cuts[1..]) {
            let (sign, operand) = (&run[cut], &run[cut + 1..end]);
            doc += match loosest {
                Level::Pipe => (self.line() + self.operator(sign) + self.space() + self.run(operand)).nest(INDENT),
                Level::Or | Level::And => {
                    self.space() + self.operator(sign) + (self.line() + self.run(operand)).nest(INDENT)
                }
                // `1..n + 1` could be misread, so it keeps the spaces that its author gave it.
                Level::Range if is_mixed && self.is_before_a_space() => {
                    self.space() + self.operator(sign) + self.space() + self.run(operand)
                }
                Level::Range | Level::Power => self.operator(sign) + self.unspaced(operand),
                _ if is_a_fraction(&run[cut - 1], sign, &operand[0]) => self.operator(sign) + self.run(operand),
                _ => self.space() + self.operator(sign) + self.next_operand(operand),
            };
        }
        doc.group()
    }

    /// The operands of a formula share lines. A bracket is opened only if it is too long for any line.
    fn next_operand(&mut self, operand: &[Pair<'_>]) -> Doc<'a> {
        if self.is_before_a_break() {
            return (self.line() + self.run(operand)).nest(INDENT);
        }
        let shape = match shape_of(operand) {
            Shape::Opening | Shape::Call => Shape::Operand,
            other => other,
        };
        self.value(shape, |printer| printer.run(operand))
    }

    fn operator(&mut self, sign: &Pair<'_>) -> Doc<'a> {
        // `not in` is two words.
        match sign.as_str().strip_prefix("not") {
            Some(_) => self.word("not") + self.space() + self.word("in"),
            None => self.word(sign.as_str()),
        }
    }

    /// The gap is read first, so that a comment in it does not count as a break inside the run.
    fn unspaced(&mut self, run: &[Pair<'_>]) -> Doc<'a> {
        self.gap_as(self.arena.nil()) + self.run(run)
    }

    fn operand(&mut self, run: &[Pair<'_>]) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (place, part) in run.iter().enumerate() {
            if reaches_the_end(part) {
                return doc + self.unspaced(&run[place..]);
            }
            doc += self.gap_as(self.arena.nil()) + self.node(part);
            if matches!(part.as_rule(), Rule::kw_not | Rule::kw_do) {
                doc += self.space();
            }
        }
        doc
    }

    pub(super) fn index(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let mut doc = self.word("[");
        for part in parts {
            doc += self.gap_as(self.arena.nil()) + self.node(part);
        }
        let doc = doc + self.word("]");
        self.unbroken_if_short(doc)
    }
}

fn reaches_the_end(part: &Pair<'_>) -> bool {
    matches!(part.as_rule(), Rule::conditional | Rule::lambda)
}

fn level(part: &Pair<'_>) -> Option<Level> {
    matches!(part.as_rule(), Rule::operator | Rule::pipe).then(|| level_of(part.as_str()))
}

/// Whether this is written as `3/4`, which then stays so.
fn is_a_fraction(above: &Pair<'_>, sign: &Pair<'_>, below: &Pair<'_>) -> bool {
    let are_numbers = above.as_rule() == Rule::number && below.as_rule() == Rule::number;
    are_numbers && sign.as_str() == "/" && above.end() + 1 == below.start()
}

pub(super) fn shape_of(run: &[Pair<'_>]) -> Shape {
    let lambdas = run.iter().take_while(|part| part.as_rule() == Rule::lambda).count();
    match shape_without_lambdas(&run[lambdas..]) {
        Shape::Other if lambdas > 0 => Shape::Lambda,
        _ if lambdas > 0 => Shape::Opening,
        shape => shape,
    }
}

fn shape_without_lambdas(run: &[Pair<'_>]) -> Shape {
    use Rule::{access, arguments, block, braces, choice, index, kw_do, list, multiset, name, parens};
    let rules: Vec<Rule> = run.iter().map(Pair::as_rule).collect();
    match &rules[..] {
        [parens | list | multiset | braces | choice] | [kw_do, block] => Shape::Opening,
        [name, between @ .., arguments] if between.iter().all(|rule| matches!(rule, access | index | arguments)) => {
            Shape::Call
        }
        _ => Shape::Other,
    }
}
