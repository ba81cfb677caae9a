//! Operators, by precedence climbing over the flat run of operands and operators that pest gives.

use std::iter::Peekable;

use super::ast::{Argument, Bound, Comparison, Expr, ExprKind, Operator, Pattern, Piece, Sequence};
use super::habits::NO_NEGATIVE_INDEX;
use super::{Builder, MAX_DEPTH, Pair, Parsed, Rule, SyntaxError, next, parts};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Loosest,
    Or,
    And,
    Not,
    Compare,
    Pipe,
    Range,
    Union,
    Intersect,
    Sum,
    Product,
    Negate,
    Power,
}

enum Infix {
    Or,
    And,
    Pipe,
    Compare(Comparison),
    Binary(Operator),
}

type Run<'a> = Peekable<std::vec::IntoIter<Pair<'a>>>;

impl Builder<'_> {
    pub(super) fn expr(&mut self, pair: Pair<'_>) -> Parsed<Expr> {
        if !matches!(pair.as_rule(), Rule::expr | Rule::guard) {
            return self.primary(pair);
        }
        self.tighter_than(Level::Loosest, &mut parts(pair).peekable())
    }

    fn deepen(&mut self, pair: &Pair<'_>) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(SyntaxError::too_deep(&self.span(pair))) } else { Ok(()) }
    }

    fn tighter_than(&mut self, floor: Level, run: &mut Run<'_>) -> Parsed<Expr> {
        let depth = self.depth;
        let mut left = self.operand(floor, run)?;
        let mut in_chain = false;
        while let Some(pair) = run.peek() {
            let (level, infix) = self.infix(pair)?;
            if level <= floor {
                break;
            }
            self.deepen(&next(run))?;
            // `^` groups to the right, and its exponent may be negated.
            let right = self.tighter_than(if level == Level::Power { Level::Negate } else { level }, run)?;
            let span = left.span.to(&right.span);
            let kind = match (infix, left.kind) {
                (Infix::Compare(comparison), ExprKind::Compare(first, mut links)) if in_chain => {
                    links.push((comparison, right));
                    ExprKind::Compare(first, links)
                }
                (infix, kind) => combine(infix, Expr { kind, span: left.span }, right)?,
            };
            in_chain = level == Level::Compare;
            left = Expr { kind, span };
        }
        self.depth = depth;
        Ok(left)
    }

    fn operand(&mut self, floor: Level, run: &mut Run<'_>) -> Parsed<Expr> {
        let pair = next(run);
        self.deepen(&pair)?;
        let reach = match pair.as_rule() {
            Rule::kw_not => floor.max(Level::Not),
            Rule::negate => Level::Negate,
            Rule::conditional | Rule::lambda => Level::Loosest,
            Rule::attempt | Rule::guard_attempt => return self.attempt(pair),
            _ => {
                let primary = self.primary(pair)?;
                return self.postfixes(primary, run);
            }
        };
        let (rule, start) = (pair.as_rule(), self.span(&pair));
        let mut inner = parts(pair);
        let last = Box::new(self.tighter_than(reach, run)?);
        let span = start.to(&last.span);
        let kind = match rule {
            Rule::kw_not => ExprKind::Not(last),
            Rule::negate => ExprKind::Negate(last),
            Rule::lambda => match self.pattern(next(&mut inner))? {
                Pattern::Sequence(Sequence { is_list: false, parts, rest: None, .. }) if parts.len() != 1 => {
                    ExprKind::Lambda(parts, last)
                }
                parameter => ExprKind::Lambda(vec![parameter], last),
            },
            _ => ExprKind::If(Box::new(self.expr(next(&mut inner))?), Box::new(self.expr(next(&mut inner))?), last),
        };
        Ok(Expr { kind, span })
    }

    fn attempt(&mut self, pair: Pair<'_>) -> Parsed<Expr> {
        let (span, mut inner) = (self.span(&pair), parts(pair));
        let tried = Box::new(self.expr(next(&mut inner))?);
        let other = inner.next().map(|other| self.expr(other)).transpose()?;
        let span = span.to(&other.as_ref().unwrap_or(&tried).span);
        Ok(Expr { kind: ExprKind::Try(tried, other.map(Box::new)), span })
    }

    fn postfixes(&mut self, mut expr: Expr, run: &mut Run<'_>) -> Parsed<Expr> {
        while let Some(pair) = run.next_if(|pair| !matches!(pair.as_rule(), Rule::operator | Rule::pipe)) {
            self.deepen(&pair)?;
            let span = expr.span.to(&self.span(&pair));
            let inner = Box::new(expr);
            let kind = match pair.as_rule() {
                Rule::arguments => self.call(inner, pair)?,
                Rule::index => self.index(inner, pair)?,
                Rule::access => ExprKind::Field(inner, self.name(&next(&mut parts(pair)))),
                _ => ExprKind::Factorial(inner),
            };
            expr = Expr { kind, span };
        }
        Ok(expr)
    }

    fn index(&mut self, items: Box<Expr>, pair: Pair<'_>) -> Parsed<ExprKind> {
        let (span, mut inner) = (self.span(&pair), parts(pair));
        let (first, second) = (next(&mut inner), inner.next());
        let (bound, written) = match (first.as_rule(), second) {
            (Rule::expr, None) => return Ok(ExprKind::Index(items, Box::new(self.expr(first)?))),
            (Rule::expr, Some(dots)) if dots.as_str() == ".." => (Bound::From, first),
            (Rule::expr, Some(_)) => {
                let hint = format!("write `{}..` to go on to the end", first.as_str().trim());
                return Err(SyntaxError::new(&span, "`..<` needs a bound after it").hint(hint));
            }
            (_, Some(end)) if first.as_str() == ".." => (Bound::Through, end),
            (_, Some(end)) => (Bound::Until, end),
            (_, None) => {
                let hint = "write `xs[1..]` or `xs[..<3]`; values never change, so a list needs no copy";
                return Err(SyntaxError::new(&span, "a slice needs a bound").hint(hint));
            }
        };
        let written = self.expr(written)?;
        // `xs[..-1]` would be empty, which nobody means.
        if written.is_a_negative_literal() {
            return Err(SyntaxError::new(&written.span, "a slice cannot count from the end").habit(NO_NEGATIVE_INDEX));
        }
        Ok(ExprKind::OpenSlice(items, bound, Box::new(written)))
    }

    fn infix(&self, pair: &Pair<'_>) -> Parsed<(Level, Infix)> {
        let habit =
            |form| SyntaxError::new(&self.span(pair), format!("`{}` is not an operator", pair.as_str())).habit(form);
        infix_of(pair.as_str()).map_err(habit)
    }
}

/// How tightly an operator binds.
pub(super) fn level_of(sign: &str) -> Level {
    infix_of(sign).map_or(Level::Loosest, |(level, _)| level)
}

/// For the sign of another language, the error says what to write.
fn infix_of(sign: &str) -> Result<(Level, Infix), &'static str> {
    let compare = |comparison| (Level::Compare, Infix::Compare(comparison));
    Ok(match sign {
        "or" => (Level::Or, Infix::Or),
        "and" => (Level::And, Infix::And),
        "==" => compare(Comparison::Equal),
        "!=" | "≠" => compare(Comparison::NotEqual),
        "<" => compare(Comparison::Less),
        "<=" | "≤" => compare(Comparison::AtMost),
        ">" => compare(Comparison::Greater),
        ">=" | "≥" => compare(Comparison::AtLeast),
        "in" | "∈" => compare(Comparison::In),
        "|>" => (Level::Pipe, Infix::Pipe),
        ".." => (Level::Range, Infix::Binary(Operator::Through)),
        "..<" => (Level::Range, Infix::Binary(Operator::Until)),
        "|" | "∪" => (Level::Union, Infix::Binary(Operator::Union)),
        "&" | "∩" => (Level::Intersect, Infix::Binary(Operator::Intersect)),
        "+" => (Level::Sum, Infix::Binary(Operator::Add)),
        "-" | "−" => (Level::Sum, Infix::Binary(Operator::Subtract)),
        "++" => (Level::Sum, Infix::Binary(Operator::Join)),
        "*" | "×" | "·" | "⋅" => (Level::Product, Infix::Binary(Operator::Multiply)),
        "/" => (Level::Product, Infix::Binary(Operator::Divide)),
        "//" => (Level::Product, Infix::Binary(Operator::FloorDivide)),
        "%" => (Level::Product, Infix::Binary(Operator::Remainder)),
        "^" => (Level::Power, Infix::Binary(Operator::Power)),
        "**" => return Err("a power is written with `^`"),
        "&&" => return Err("write `and`"),
        "||" => return Err("write `or`"),
        _ => compare(Comparison::NotIn),
    })
}

fn combine(infix: Infix, left: Expr, right: Expr) -> Parsed<ExprKind> {
    Ok(match infix {
        Infix::Or => ExprKind::Or(Box::new(left), Box::new(right)),
        Infix::And => ExprKind::And(Box::new(left), Box::new(right)),
        Infix::Compare(comparison) => ExprKind::Compare(Box::new(left), vec![(comparison, right)]),
        Infix::Binary(operator) => ExprKind::Binary(operator, Box::new(left), Box::new(right)),
        Infix::Pipe => {
            let piped = Argument { name: None, value: left };
            match right.kind {
                ExprKind::Call(callee, mut arguments) => {
                    arguments.insert(0, piped);
                    ExprKind::Call(callee, arguments)
                }
                ExprKind::SplicedCall(callee, mut pieces) => {
                    let value = Expr { span: piped.value.span.clone(), kind: ExprKind::Tuple(vec![piped.value]) };
                    pieces.insert(0, Piece { value, is_spread: false });
                    ExprKind::SplicedCall(callee, pieces)
                }
                ExprKind::Name(_) | ExprKind::Field(..) | ExprKind::Parens(_) => {
                    ExprKind::Call(Box::new(right), vec![piped])
                }
                _ => {
                    return Err(SyntaxError::new(
                        &right.span,
                        "the right side of `|>` must be a name, a call or in parentheses",
                    )
                    .hint("to go on computing with the result, write `(x |> f) + 1`"));
                }
            }
        }
    })
}
