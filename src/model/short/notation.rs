//! Reading a value from the notation of the field.
//!
//! ```text
//! form   = list (bars list)*          the longest bars part the two sides; without bars, a list of one sum
//! list   = (sum ("," sum)*)?
//! sum    = term (("+" | "-") term | switch)*
//! term   = closed | switch | "-" term | "{" form "}" | "(" form ")"
//! switch = "+-" (term | "(" list ")" | "{" list "}")
//! closed = number? (arrows? star? | ("Tiny" | "Miny") "(" form ")")      with no space inside
//! ```
//!
//! A value that Couplet prints may be nested to any depth, which a pest grammar could not read back.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::shape::UPS;
use super::{Calculator, Dyadic, ShortGame};
use crate::budget::{before_growth, checkpoint, deeper};
use crate::model::{Invalid, Value, big, escaped, invalid};

const MINUS: [char; 3] = ['-', '−', '–'];
const STAR: [char; 3] = ['*', '∗', '⋆'];
/// Each with the ups that it stands for.
const ARROWS: [(char, i64); 6] = [('^', 1), ('↑', 1), ('⇑', 2), ('v', -1), ('↓', -1), ('⇓', -2)];

type Read<T> = Result<T, Invalid>;

struct Reader<'a> {
    text: &'a str,
    at: usize,
    calculator: &'a mut Calculator,
}

/// Lists of options, with bars between them.
struct Form {
    lists: Vec<Vec<ShortGame>>,
    bars: Vec<Bars>,
}

struct Bars {
    length: usize,
    bytes: Range<usize>,
}

impl ShortGame {
    /// An error knows the bytes at fault.
    pub fn parse(text: &str) -> Read<Self> {
        Calculator::lend(|calculator| {
            let mut reader = Reader { text, at: 0, calculator };
            let form = reader.form()?;
            if reader.peek().is_some() {
                return Err(reader.unexpected("`,`, `|` or the end"));
            }
            reader.game_of(form, 0)
        })
    }
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next character that is no space.
    fn peek(&mut self) -> Option<char> {
        self.take_while(char::is_whitespace);
        self.rest().chars().next()
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !test(letter)).unwrap_or(rest.len())];
        checkpoint(4 + taken.len());
        self.at += taken.len();
        taken
    }

    /// Takes the very next character, if it is one of these.
    fn takes(&mut self, wanted: &[char]) -> bool {
        let found = self.rest().chars().next().filter(|letter| wanted.contains(letter));
        self.at += found.map_or(0, char::len_utf8);
        found.is_some()
    }

    fn is_at_a_switch(&self) -> bool {
        self.rest().starts_with('±') || self.rest().strip_prefix('+').is_some_and(|rest| rest.starts_with(MINUS))
    }

    fn unexpected(&self, wanted: &str) -> Invalid {
        let Some(found) = self.rest().chars().next() else {
            return invalid!("expected {wanted}, but the text ends").within(self.at..self.at);
        };
        invalid!("expected {wanted}, but found `{}`", escaped(&found.to_string()))
            .within(self.at..self.at + found.len_utf8())
    }

    fn form(&mut self) -> Read<Form> {
        let mut form = Form { lists: vec![self.list()?], bars: Vec::new() };
        while self.peek() == Some('|') {
            let (start, length) = (self.at, self.take_while(|letter| letter == '|').len());
            before_growth(form.bars.len(), form.bars.capacity(), size_of::<(Bars, Vec<ShortGame>)>());
            form.bars.push(Bars { length, bytes: start..self.at });
            form.lists.push(self.list()?);
        }
        Ok(form)
    }

    fn list(&mut self) -> Read<Vec<ShortGame>> {
        if matches!(self.peek(), None | Some('|' | '}' | ')')) {
            return Ok(Vec::new());
        }
        let mut list = vec![self.sum()?];
        while self.takes(&[',']) {
            before_growth(list.len(), list.capacity(), size_of::<ShortGame>());
            list.push(self.sum()?);
        }
        Ok(list)
    }

    /// The one game that a form is. It started at the byte `start`, and has just ended.
    fn game_of(&mut self, mut form: Form, start: usize) -> Read<ShortGame> {
        let mut games = self.split_at_the_longest(&mut form.lists, &form.bars)?;
        match games.pop() {
            Some(game) if games.is_empty() => Ok(game),
            Some(_) => Err(invalid!("these options have no `|` to say whose they are").within(start..self.at)),
            None => Err(invalid!("there is no game here").hint("zero is `0`").within(start..self.at)),
        }
    }

    fn split_at_the_longest(&mut self, lists: &mut [Vec<ShortGame>], bars: &[Bars]) -> Read<Vec<ShortGame>> {
        checkpoint(bars.len());
        let Some(longest) = bars.iter().map(|bars| bars.length).max() else {
            return Ok(std::mem::take(&mut lists[0]));
        };
        let mut places = (0..bars.len()).filter(|&place| bars[place].length == longest);
        let place = places.next().expect("some bars are the longest");
        if let Some(rival) = places.next() {
            return Err(invalid!("two bars of one length leave it open where the sides part")
                .hint("double the main one, as in `2|1||0`")
                .within(bars[rival].bytes.clone()));
        }
        let (left, right) = lists.split_at_mut(place + 1);
        let left = deeper(|| self.split_at_the_longest(left, &bars[..place]))?;
        let right = deeper(|| self.split_at_the_longest(right, &bars[place + 1..]))?;
        Ok(vec![self.calculator.simplify([&left, &right])])
    }

    fn sum(&mut self) -> Read<ShortGame> {
        let mut total = self.term()?;
        loop {
            self.peek();
            let start = self.at;
            let term = if self.is_at_a_switch() || self.takes(&['+']) {
                self.term()?
            } else if self.takes(&MINUS) {
                self.subtrahend(start)?
            } else {
                return Ok(total);
            };
            total = self.calculator.sum(&total, &term);
        }
    }

    /// The negative of the term after a minus sign, which is at the byte `start`.
    fn subtrahend(&mut self, start: usize) -> Read<ShortGame> {
        let starts_with_a_number = self.peek().is_some_and(|letter| letter.is_ascii_digit());
        let term = self.term()?;
        let negative = self.calculator.negative(&term);
        if starts_with_a_number && negative.shape != term.shape {
            return Err(invalid!("it is not clear whether this sign belongs to the arrows too")
                .hint("write `-(1^)` or `+ -1^`")
                .within(start..self.at));
        }
        Ok(negative)
    }

    fn term(&mut self) -> Read<ShortGame> {
        let (next, start) = (self.peek(), self.at);
        if self.is_at_a_switch() {
            return deeper(|| self.switch());
        }
        if matches!(next, Some('{' | '(')) {
            let form = self.bracketed()?;
            if next == Some('{') && form.bars.is_empty() {
                return Err(invalid!("a game in braces needs a `|` between its sides").within(start..self.at));
            }
            return self.game_of(form, start);
        }
        let is_negative = self.takes(&MINUS);
        if is_negative && !self.rest().starts_with(|letter: char| letter.is_ascii_digit()) {
            return deeper(|| self.subtrahend(start));
        }
        self.closed(is_negative)
    }

    fn bracketed(&mut self) -> Read<Form> {
        let (start, [opening, closing]) = (self.at, if self.rest().starts_with('{') { ['{', '}'] } else { ['(', ')'] });
        self.at += 1;
        let form = deeper(|| self.form())?;
        if self.takes(&[closing]) {
            Ok(form)
        } else if self.rest().is_empty() {
            Err(invalid!("this `{opening}` is never closed").within(start..start + 1))
        } else {
            Err(self.unexpected(&format!("`,`, `|` or `{closing}`")))
        }
    }

    /// `+-G` is `{G|-G}`.
    fn switch(&mut self) -> Read<ShortGame> {
        if !self.takes(&['±']) {
            self.takes(&['+']);
            self.takes(&MINUS);
        }
        let left = if matches!(self.peek(), Some('{' | '(')) {
            let mut form = self.bracketed()?;
            self.split_at_the_longest(&mut form.lists, &form.bars)?
        } else {
            vec![self.term()?]
        };
        let right: Vec<ShortGame> = left.iter().map(|option| self.calculator.negative(option)).collect();
        Ok(self.calculator.simplify([&left, &right]))
    }

    /// A sign belongs to the number alone.
    fn closed(&mut self, is_negative: bool) -> Read<ShortGame> {
        let start = self.at;
        let number = self.number()?;
        let infinitesimal = match self.tiny()? {
            Some(tiny) => tiny,
            None => ShortGame::closed(Dyadic::ZERO, self.arrows()?, self.star()?),
        };
        if self.at == start {
            return Err(self.unexpected("a game").hint("games are written like `3/4`, `*2`, `^*`, `+-1` or `2|1||0`"));
        }
        Ok(infinitesimal.translated(&if is_negative { -&number } else { number }))
    }

    /// `Tiny(G)` is `0||0|-G`, and `Miny(G)` is its negative.
    fn tiny(&mut self) -> Read<Option<ShortGame>> {
        let Some(name) = ["Tiny", "Miny"]
            .into_iter()
            .find(|name| self.rest().strip_prefix(name).is_some_and(|rest| rest.starts_with('(')))
        else {
            return Ok(None);
        };
        self.at += name.len();
        let (start, form) = (self.at, self.bracketed()?);
        let (subscript, zero) = (self.game_of(form, start)?, [ShortGame::default()]);
        let negative = self.calculator.negative(&subscript);
        let threat = self.calculator.simplify([&zero, &[negative]]);
        let tiny = self.calculator.simplify([&zero, &[threat]]);
        Ok(Some(if name == "Tiny" { tiny } else { self.calculator.negative(&tiny) }))
    }

    fn digits(&mut self) -> Option<BigInt> {
        big::from_decimal(self.take_while(|letter| letter.is_ascii_digit()))
    }

    /// It is 0 if there is none.
    fn number(&mut self) -> Read<Dyadic> {
        let start = self.at;
        let Some(mut numerator) = self.digits() else { return Ok(Dyadic::ZERO) };
        let mut denominator = BigInt::from(1);
        if self.takes(&['/']) {
            denominator = self.digits().ok_or_else(|| self.unexpected("a denominator"))?;
        } else if self.takes(&['.']) {
            let point = self.at;
            let decimals = self.digits().ok_or_else(|| self.unexpected("a digit"))?;
            denominator = big::power(&10_u8.into(), (self.at - point) as u64).into();
            numerator = big::product(&numerator, &denominator) + decimals;
        }
        if denominator.is_zero() {
            return Err(invalid!("division by zero").within(start..self.at));
        }
        let number = Value::from(big::fraction(&numerator, &denominator));
        Dyadic::of(&number).ok_or_else(|| super::object::not_dyadic(&number).within(start..self.at))
    }

    fn arrows(&mut self) -> Read<i64> {
        let (start, first) = (self.at, self.rest().chars().next());
        let Some((arrow, ups)) = ARROWS.into_iter().find(|(arrow, _)| Some(*arrow) == first) else { return Ok(0) };
        let repeats = self.take_while(|letter| letter == arrow).chars().count();
        let copies = if repeats == 1 { self.digits() } else { None }.unwrap_or(repeats.into());
        let total: BigInt = copies * ups;
        match total.to_i64() {
            Some(ups) if total.abs() <= UPS.most.into() => Ok(ups),
            _ => Err(invalid!("a multiple has at most {} ups or downs", UPS.most).within(start..self.at)),
        }
    }

    fn star(&mut self) -> Read<u32> {
        let start = self.at;
        if !self.takes(&STAR) {
            return Ok(0);
        }
        let size = self.digits().map_or(Some(1), |size| size.to_u32());
        size.ok_or_else(|| invalid!("the greatest nimber is *{}", u32::MAX).within(start..self.at))
    }
}
