//! Patterns, and the `match` expression.

use num_rational::BigRational;
use num_traits::Zero;

use super::ast::{Arm, ExprKind, Match, Name, Pattern, Sequence};
use super::brackets::number;
use super::statement::distinct;
use super::{Builder, Pair, Parsed, Rule, SyntaxError, next, parts};
use crate::model::{Player, Value, big};

impl Builder<'_> {
    pub(super) fn choice(&mut self, pair: Pair<'_>) -> Parsed<Match> {
        let (span, mut inner) = (self.span(&pair), parts(pair));
        let subject = self.expr(next(&mut inner))?;
        let arms = inner.map(|arm| self.arm(arm)).collect::<Parsed<Vec<_>>>()?;
        if arms.is_empty() {
            let hint = "write `pattern -> value` between the braces, one on each line";
            return Err(SyntaxError::new(&span, "this `match` has no arms").hint(hint));
        }
        Ok(Match { subject, arms })
    }

    fn arm(&mut self, pair: Pair<'_>) -> Parsed<Arm> {
        let mut inner = parts(pair).peekable();
        let pattern = self.whole_pattern(next(&mut inner), true)?;
        let guard = inner.next_if(|part| part.as_rule() == Rule::guard).map(|guard| self.expr(guard)).transpose()?;
        Ok(Arm { pattern, guard, body: self.expr(next(&mut inner))? })
    }

    /// The pattern of a `let`, a `for` or a function.
    pub(super) fn pattern(&mut self, pair: Pair<'_>) -> Parsed<Pattern> {
        self.whole_pattern(pair, false)
    }

    fn whole_pattern(&mut self, pair: Pair<'_>, is_in_match: bool) -> Parsed<Pattern> {
        let pattern = self.part(pair, is_in_match)?;
        distinct(pattern.names())?;
        Ok(pattern)
    }

    fn part(&mut self, pair: Pair<'_>, is_in_match: bool) -> Parsed<Pattern> {
        let span = self.span(&pair);
        match pair.as_rule() {
            Rule::name if is_in_match => player_or_name(self.name(&pair)),
            Rule::name => Ok(Pattern::Name(self.name(&pair))),
            Rule::number_case => Ok(Pattern::Literal(self.signed_number(pair)?, span)),
            Rule::string | Rule::constant => match self.primary(pair)?.kind {
                ExprKind::Literal(value) => Ok(Pattern::Literal(value, span)),
                _ => Err(SyntaxError::new(&span, "a string in a pattern cannot hold expressions")
                    .hint(format!("compare it in a guard: `text if text == {} -> ...`", span.text()))),
            },
            _ if pair.inner().any(|part| is_a_field(&part)) => self.record(pair, is_in_match),
            _ => self.sequence(pair, is_in_match),
        }
    }

    fn sequence(&mut self, pair: Pair<'_>, is_in_match: bool) -> Parsed<Pattern> {
        let is_list = matches!(pair.as_rule(), Rule::list_pattern | Rule::list_case);
        let has_comma = pair.inner().any(|part| part.as_rule() == Rule::comma);
        let mut sequence = Sequence { is_list, parts: Vec::new(), rest: None, span: self.span(&pair) };
        for part in parts(pair) {
            if part.as_rule() != Rule::rest_pattern {
                sequence.parts.push(self.part(part, is_in_match)?);
                continue;
            }
            let span = self.span(&part);
            if sequence.rest.replace(sequence.parts.len()).is_some() {
                return Err(SyntaxError::new(&span, "a pattern can have only one `...`")
                    .hint("with two, it is not clear where the first ends; take the rest apart in a second step"));
            }
            let name = parts(part).nth(1).map_or(Name::blank(&span), |name| self.name(&name));
            sequence.parts.push(Pattern::Name(name));
        }
        let only_groups = !is_list && !has_comma && sequence.rest.is_none();
        Ok(sequence.parts.pop_if(|_| only_groups).unwrap_or(Pattern::Sequence(sequence)))
    }

    fn record(&mut self, pair: Pair<'_>, is_in_match: bool) -> Parsed<Pattern> {
        let (span, mut fields) = (self.span(&pair), Vec::new());
        let is_like_haskell = span.text().starts_with('[') || !span.text().contains([' ', ',', '\n']);
        for part in parts(pair).filter(|part| part.as_str().trim() != "...") {
            if !is_a_field(&part) || is_like_haskell {
                return Err(SyntaxError::new(&span, "the pattern of a record is written `(name: pattern, ...)`")
                    .hint("the first member of a list and the rest are `[head, ...tail]`"));
            }
            let mut inner = parts(part).filter(|part| part.as_rule() != Rule::colon);
            fields.push((self.name(&next(&mut inner)), self.part(next(&mut inner), is_in_match)?));
        }
        distinct(fields.iter().map(|(name, _)| name))?;
        Ok(Pattern::Record(fields, span))
    }

    fn signed_number(&self, pair: Pair<'_>) -> Parsed<Value> {
        let (span, mut inner) = (self.span(&pair), parts(pair).peekable());
        let is_negative = inner.next_if(|part| part.as_rule() == Rule::negate).is_some();
        let ratio = |digits: Pair<'_>| Parsed::Ok(number(&self.span(&digits))?.to_ratio().unwrap_or_default());
        let above = ratio(next(&mut inner))?;
        let below = inner.next().map_or(Ok(BigRational::from_integer(1.into())), ratio)?;
        if below.is_zero() {
            return Err(SyntaxError::new(&span, "division by zero"));
        }
        let size =
            big::fraction(&big::product(above.numer(), below.denom()), &big::product(above.denom(), below.numer()));
        Ok(if is_negative { -size } else { size }.into())
    }
}

fn is_a_field(part: &Pair<'_>) -> bool {
    matches!(part.as_rule(), Rule::field_pattern | Rule::field_case)
}

fn player_or_name(name: Name) -> Parsed<Pattern> {
    if let Some(player) = Player::named(&name.text) {
        return Ok(Pattern::Literal(player.into(), name.span));
    }
    if matches!(&*name.text, "True" | "False" | "None") {
        let message = format!("`{}` would be a new name here, which fits every value", name.text);
        return Err(SyntaxError::new(&name.span, message).habit("`true`, `false` and `none` are in lower case"));
    }
    Ok(Pattern::Name(name))
}
