//! A user's rules, and calling their functions.

use std::sync::{Arc, OnceLock};

use crate::budget::deeper;
use crate::eval::collect::to_multiset;
use crate::eval::convert::expected;
use crate::eval::family::as_family;
use crate::eval::ops::to_text;
use crate::eval::{Error, ErrorKind, Function, FunctionKey, Machine, Result};
use crate::model::short::ShortGame;
use crate::model::{Seq, Side, Value};

/// What may not print or save.
pub const RULES: &str = "a game's rules";

pub enum RuleSet {
    Whole(MovesFunction),
    /// A position is a multiset of parts, and the function gives one part's options.
    Parts(MovesFunction),
    /// A position is a tuple, with one member for each summand. No summand is itself a sum.
    Sum(Vec<Arc<RuleSet>>),
    /// Moves to one position count once.
    Distinct(Arc<RuleSet>),
    /// Moves to positions with one representative count once.
    UpToSymmetry(Arc<RuleSet>),
    /// A position is a short game, and the moves are its canonical options for one side.
    Options(Side),
}

/// Rules with equal keys give every position the same value, and the same representative.
#[derive(PartialEq, Eq, Hash)]
pub enum RulesKey {
    Single { has_parts: bool, moves: FunctionKey, canonical: Option<FunctionKey> },
    Sum(Vec<Self>),
    Options(Side),
}

impl RuleSet {
    pub fn has_parts(&self) -> bool {
        matches!(self, Self::Parts(_) | Self::Sum(_))
    }

    /// These rules without regard to how moves are counted, which does not change who wins.
    pub fn with_repeats(&self) -> &Self {
        let mut rules = self;
        while let Self::Distinct(inner) | Self::UpToSymmetry(inner) = rules {
            rules = inner;
        }
        rules
    }

    pub fn is_up_to_symmetry(&self) -> bool {
        match self {
            Self::Distinct(inner) => inner.is_up_to_symmetry(),
            _ => matches!(self, Self::UpToSymmetry(_)),
        }
    }

    fn any_function(&self, test: fn(&MovesFunction) -> bool) -> bool {
        match self {
            Self::Whole(moves) | Self::Parts(moves) => test(moves),
            Self::Sum(summands) => summands.iter().any(|summand| deeper(|| summand.any_function(test))),
            Self::Distinct(inner) | Self::UpToSymmetry(inner) => inner.any_function(test),
            Self::Options(_) => false,
        }
    }

    pub fn has_canonical(&self) -> bool {
        self.any_function(|moves| moves.canonical.is_some())
    }

    pub fn has_show(&self) -> bool {
        self.any_function(|moves| moves.show.is_some())
    }

    /// The position that stands for this one: what `canonical:` gives, for each part and summand that has it.
    pub fn representative(&self, machine: &mut Machine, position: &Value) -> Result<Value> {
        match self {
            Self::Whole(moves) => moves.representative(machine, position),
            Self::Parts(moves) => {
                let mut parts = Vec::new();
                for [part, copies] in position.written_out().seq().map_or(&[][..], Seq::entries) {
                    parts.push((moves.representative(machine, part)?, copies.clone()));
                }
                Ok(Value::multiset(parts))
            }
            Self::Sum(summands) => {
                let mut positions = Vec::new();
                for (summand, own) in summands.iter().zip(position.members().into_iter().flatten()) {
                    positions.push(machine.nested(|machine| summand.representative(machine, &own))?);
                }
                Ok(Value::tuple(positions))
            }
            Self::Distinct(inner) | Self::UpToSymmetry(inner) => inner.representative(machine, position),
            Self::Options(_) => Ok(position.clone()),
        }
    }

    /// A position as `show:` writes it. The summands of a sum are written one below another.
    pub fn text(&self, machine: &mut Machine, position: &Value) -> Result<String> {
        match self {
            Self::Whole(moves) | Self::Parts(moves) => moves.text(machine, position),
            Self::Sum(summands) => {
                let mut texts = Vec::new();
                for (summand, own) in summands.iter().zip(position.members().into_iter().flatten()) {
                    texts.push(machine.nested(|machine| summand.text(machine, &own))?);
                }
                Ok(texts.join("\n+\n"))
            }
            Self::Distinct(inner) | Self::UpToSymmetry(inner) => inner.text(machine, position),
            Self::Options(_) => to_text(machine, position),
        }
    }

    pub fn key(&self) -> RulesKey {
        match self {
            Self::Whole(moves) | Self::Parts(moves) => RulesKey::Single {
                has_parts: self.has_parts(),
                moves: moves.key().clone(),
                canonical: moves.canonical.as_ref().map(FunctionKey::of),
            },
            Self::Sum(summands) => RulesKey::Sum(summands.iter().map(|summand| deeper(|| summand.key())).collect()),
            Self::Distinct(inner) | Self::UpToSymmetry(inner) => inner.key(),
            Self::Options(side) => RulesKey::Options(*side),
        }
    }

    pub fn recipe(&self) -> Value {
        deeper(|| match self {
            Self::Whole(moves) => Value::pair("whole", moves.recipe()),
            Self::Parts(moves) => Value::pair("parts", moves.recipe()),
            Self::Sum(summands) => Value::pair("sum", Value::list(summands.iter().map(|summand| summand.recipe()))),
            Self::Distinct(inner) => Value::pair("distinct", inner.recipe()),
            Self::UpToSymmetry(inner) => Value::pair("up to symmetry", inner.recipe()),
            Self::Options(side) => Value::pair("options", *side == Side::One),
        })
    }
}

/// The function `moves` of a game, with the other functions that take its positions.
pub struct MovesFunction {
    /// What the user calls it: `moves`, `left` or `right`.
    pub(super) name: &'static str,
    pub(super) function: Function,
    canonical: Option<Function>,
    show: Option<Function>,
    key: OnceLock<FunctionKey>,
    /// Whether the game starts from a range or a list, so that an integer is an unlikely position.
    starts_with_members: bool,
}

impl MovesFunction {
    pub fn new(name: &'static str, function: Function, canonical: Option<Function>, show: Option<Function>) -> Self {
        Self { name, function, canonical, show, key: OnceLock::new(), starts_with_members: false }
    }

    /// This function in a game that starts from these positions or parts.
    pub(super) fn starting_from(self, starts: &[Value]) -> Self {
        Self {
            starts_with_members: starts.iter().any(|start| start.is_list() || matches!(start, Value::Range(_))),
            ..self
        }
    }

    pub(super) fn key(&self) -> &FunctionKey {
        self.key.get_or_init(|| FunctionKey::of(&self.function))
    }

    /// State folders know a game without the other two functions by `moves` alone.
    fn recipe(&self) -> Value {
        match (&self.canonical, &self.show) {
            (None, None) => self.function.clone().into(),
            (canonical, show) => Value::tuple([Some(self.function.clone()), canonical.clone(), show.clone()]),
        }
    }

    /// Runs work that asks for the moves at a position. An error names that position.
    #[inline]
    pub(super) fn at<T>(
        &self,
        machine: &mut Machine,
        position: &Value,
        work: impl FnOnce(&mut Machine) -> Result<T>,
    ) -> Result<T> {
        machine.purely(RULES, work).map_err(|error| self.explained(at_position(error, self.name, position), position))
    }

    #[inline]
    pub(super) fn representative(&self, machine: &mut Machine, position: &Value) -> Result<Value> {
        let Some(canonical) = &self.canonical else { return Ok(position.clone()) };
        let representative = ask(machine, canonical, "canonical", position)?;
        machine.data(representative).map_err(|error| at_position(error, "canonical", position))
    }

    fn text(&self, machine: &mut Machine, position: &Value) -> Result<String> {
        let Some(show) = &self.show else { return to_text(machine, position) };
        let text = ask(machine, show, "show", position)?;
        let complaint = || at_position(expected("`show` to give a string", &text), "show", position);
        text.as_str().map(str::to_owned).ok_or_else(complaint)
    }

    /// A range that was meant as one position, and was spread into many, fails only at the next move.
    fn explained(&self, error: Error, position: &Value) -> Error {
        match self.function.spread_range() {
            Some(range) if self.starts_with_members && position.is_integer() && error.kind() == ErrorKind::Failed => {
                error.hint(format!("`[{range}]` spreads the range, so each integer became a position; to keep it whole, write `[({range})]`"))
            }
            _ => error,
        }
    }
}

/// A collection of parts as a multiset.
pub fn bag(machine: &mut Machine, parts: Value) -> Result<Value> {
    if !parts.is_collection() || matches!(parts, Value::Str(_)) {
        return Err(expected("a list of parts", &parts));
    }
    to_multiset(machine, parts)
}

/// Calls one of a game's functions; an error names the position.
pub fn ask(machine: &mut Machine, function: &Function, name: &str, position: &Value) -> Result<Value> {
    let result = machine
        .purely(RULES, |machine| machine.call(function, [position.clone()]).and_then(|value| machine.settle(value)));
    result.map_err(|error| at_position(error, name, position))
}

pub fn at_position(error: Error, name: &str, position: &Value) -> Error {
    if error.kind() == ErrorKind::Failed {
        error.note(|| format!("in `{name}`, at the position {}", position.shortened(300)))
    } else {
        error
    }
}

/// What `moves` has given, as a collection to go through without regard to weights. A family stays unread.
pub fn unweighted(name: &str, given: Value) -> Result<Value> {
    match &given {
        Value::Multiset(entries) => Ok(Value::list(entries.entries().iter().map(|[next, _]| next.clone()))),
        Value::MultisetRow(_) | Value::Range(_) => Ok(given),
        _ if given.is_list() || given.is_set() || as_family(&given).is_some() => Ok(given),
        _ => Err(not_moves(name, &given)),
    }
}

pub fn not_moves(name: &str, result: &Value) -> Error {
    expected(&format!("`{name}` to give a list, a set or a multiset"), result)
}

/// The canonical options of a position under [`RuleSet::Options`].
pub fn canonical_options(position: &Value, side: Side) -> impl Iterator<Item = Value> {
    let game = ShortGame::of(position).and_then(std::result::Result::ok).expect("the position is a short game");
    let options = game.set_of_options(side);
    (0..).map_while(move |place| options.member(place))
}
