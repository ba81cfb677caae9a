//! A game at one of its positions.

use std::fmt;
use std::ops::RangeInclusive;

use super::{GameRules, PartizanGame, RuleGame};
use crate::budget::Budget;
use crate::certify::Claim;
use crate::eval::convert::Wanted;
use crate::eval::export::{Exportable, Formula};
use crate::eval::{Error, Machine, Result};
use crate::model::{
    Action, History, Invalid, LatticeGame, Object, Operation, Player, Positional, Side, Value, Vertex, counted, invalid,
};
use crate::render::figure::{Cells, Figure};

#[derive(Clone)]
pub enum Game {
    /// With `symmetric`, moves to symmetric positions count once.
    Positional {
        game: Positional,
        symmetric: bool,
        history: History,
    },
    Infinite(LatticeGame),
    Rule(RuleGame),
    Partizan(PartizanGame),
}

impl Game {
    pub fn players(&self) -> [Player; 2] {
        match self {
            Self::Positional { game, .. } => game.convention.players(),
            Self::Infinite(game) => game.convention().players(),
            Self::Rule(_) => [Player::First, Player::Second],
            Self::Partizan(_) => PartizanGame::PLAYERS,
        }
    }

    pub fn can_draw(&self) -> bool {
        match self {
            Self::Positional { game, .. } => game.convention.can_draw(),
            Self::Infinite { .. } | Self::Partizan(_) => false,
            Self::Rule(game) => game.has_result(),
        }
    }

    /// The winner of endless play, if positions may recur.
    pub(super) fn repetition(&self) -> Option<Option<Side>> {
        if let Self::Rule(game) = self { game.repetition } else { None }
    }

    /// The position as the game's `show:` writes it, if it has that.
    pub fn shown_by_its_rules(&self, machine: &mut Machine) -> Result<Option<String>> {
        match self {
            Self::Rule(game) => game.picture(machine),
            Self::Partizan(game) => game.picture(machine),
            Self::Positional { .. } | Self::Infinite(_) => Ok(None),
        }
    }

    pub fn has_show(&self) -> bool {
        match self {
            Self::Rule(game) => game.has_show(),
            Self::Partizan(game) => game.has_show(),
            Self::Positional { .. } | Self::Infinite(_) => false,
        }
    }

    pub fn name(&self, result: Option<Side>) -> Player {
        result.map_or(Player::Draw, |side| self.players()[side])
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Positional { game, .. } => game.describe(),
            Self::Infinite(game) => game.describe(&game.lattice),
            Self::Rule(game) => {
                format!("a {}game at the position {}", if game.misere { "misère " } else { "" }, game.position)
            }
            Self::Partizan(game) => game.describe(),
        }
    }

    /// This game, if it is given by rules. `what` needs such a game.
    pub fn by_rules(&self, what: &str) -> std::result::Result<&RuleGame, Invalid> {
        match self {
            Self::Rule(game) => Ok(game),
            Self::Partizan(_) => Err(not_for_a_partizan_game(what)),
            Self::Positional { .. } | Self::Infinite { .. } => {
                Err(invalid!("{what} needs a game given by rules, not a positional game"))
            }
        }
    }

    pub fn is_partizan(&self) -> bool {
        matches!(self, Self::Partizan(_))
    }

    fn plus(&self, other: &Self) -> std::result::Result<Self, Invalid> {
        self.by_rules("a sum")?.plus(other.by_rules("a sum")?).map(Self::Rule)
    }

    /// The picture of a positional game, in which some vertices of a finite board may be singled out.
    pub fn cells(&self, singled: &[Vertex]) -> Option<Cells> {
        match self {
            Self::Positional { game, history, .. } => Some(Cells::of_position(game, singled).numbered(history)),
            Self::Infinite(game) => Some(Cells::of_stones(game)?.numbered(&game.history)),
            Self::Rule(_) | Self::Partizan(_) => None,
        }
    }

    /// Who is to move, unless the game is over.
    pub(super) fn mover(&self, machine: &mut Machine) -> Result<Option<Side>> {
        Ok(match self {
            Self::Positional { game, .. } => game.mover(&game.state).filter(|_| game.ending(&game.state).is_none()),
            Self::Infinite(game) => (!game.is_over()).then(|| game.mover()),
            Self::Rule(_) | Self::Partizan(_) if self.moves(machine)?.is_empty() => None,
            Self::Rule(game) => Some(game.side_to_move(machine)?),
            Self::Partizan(game) => Some(game.mover()?),
        })
    }

    /// The game after one move. Under `up_to_symmetry`, a twin of a listed move is still legal.
    pub fn after(&self, machine: &mut Machine, chosen: &Value) -> Result<Self> {
        machine.tick()?;
        let next = match self {
            Self::Positional { game, symmetric, history } => game.legal_move(chosen).map(|legal| {
                let history = history.after(chosen, matches!(legal, Action::Set(_)), game.convention.turns());
                Self::Positional { game: game.played(legal), symmetric: *symmetric, history }
            }),
            Self::Rule(game) => game.after(machine, chosen)?.map(Self::Rule),
            Self::Partizan(game) => game.after(machine, chosen)?.map(Self::Partizan),
            Self::Infinite(game) => game.after(chosen).map(Self::Infinite),
        };
        match next {
            Some(next) => Ok(next),
            None => Err(Error::new(format!("{} is not a legal move here", chosen.brief()))
                .hint(self.legal_moves_in_words(machine)?)),
        }
    }

    fn legal_moves_in_words(&self, machine: &mut Machine) -> Result<String> {
        let legal: Vec<Value> = match self {
            Self::Positional { game, .. } => {
                if let Some(sizes) = game.set_sizes(&game.state).filter(|_| game.ending(&game.state).is_none()) {
                    return Ok(format!("a move is {}", set_in_words(&sizes, "vertex")));
                }
                game.moves(&game.state).iter().map(|chosen| game.move_value(chosen)).collect()
            }
            Self::Infinite(game) if game.is_over() => Vec::new(),
            Self::Infinite(game) if game.stones.state.offer.is_some() => {
                game.stones.state.offered().map(|cell| game.stones.board.label(cell)).collect()
            }
            Self::Infinite(game) => {
                let sizes = game.convention().turns().set_sizes(0, usize::MAX);
                return Ok(format!(
                    "a move is {}",
                    sizes.map_or("a free cell".to_owned(), |sizes| set_in_words(&sizes, "cell"))
                ));
            }
            Self::Rule(_) | Self::Partizan(_) => self.moves(machine)?.into_iter().map(|(label, _)| label).collect(),
        };
        Ok(match legal.is_empty() {
            true => "the game is over".to_owned(),
            false => format!("the legal moves are {}", Value::from(legal).shortened(200)),
        })
    }

    /// Each move as the user names it, with its weight.
    pub fn moves(&self, machine: &mut Machine) -> Result<Vec<(Value, Value)>> {
        if let Self::Positional { game, symmetric: false, .. } = self {
            let legal = game.moves(&game.state);
            machine.budget().reserve(legal.len(), 2 * size_of::<Value>())?;
            return legal
                .into_iter()
                .map(|chosen| machine.tick().map(|()| (game.move_value(&chosen), Value::Int(1))))
                .collect();
        }
        let mut rules = GameRules::new(machine, self)?;
        Ok(rules.labelled_moves(&rules.start())?.into_iter().map(|(label, _, weight)| (label, weight)).collect())
    }
}

/// "a set of 1 to 3 free vertices".
fn set_in_words(sizes: &RangeInclusive<usize>, noun: &str) -> String {
    let least = if sizes.start() == sizes.end() { String::new() } else { format!("{} to ", sizes.start()) };
    format!("a set of {least}{}", counted(sizes.end(), noun).replacen(' ', " free ", 1))
}

impl From<Positional> for Game {
    fn from(game: Positional) -> Self {
        Self::Positional { game, symmetric: false, history: History::default() }
    }
}

impl From<Game> for Value {
    fn from(game: Game) -> Self {
        Self::object(game)
    }
}

impl Object for Game {
    fn kind(&self) -> &'static str {
        "a game"
    }

    fn exact_kind(&self) -> &'static str {
        if self.is_data() { self.kind() } else { "a game given by rules" }
    }

    /// A game given by rules holds functions, which cannot be compared.
    fn is_data(&self) -> bool {
        !matches!(self, Self::Rule(_) | Self::Partizan(_))
    }

    fn advice_on_comparing(&self) -> Option<&'static str> {
        self.is_partizan().then_some("compare its value, `game_value(game)`")
    }

    fn recipe(&self) -> Value {
        match self {
            Self::Positional { game, symmetric, .. } => Value::pair(game.to_value(), *symmetric),
            Self::Infinite(game) => game.to_value(),
            Self::Rule(game) => game.recipe(),
            Self::Partizan(game) => game.recipe(),
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.describe())
    }

    fn arithmetic(
        &self,
        operation: Operation,
        left: &Value,
        right: &Value,
    ) -> Option<std::result::Result<Value, Invalid>> {
        let sum = match (operation, left.downcast::<Self>(), right.downcast::<Self>()) {
            (Operation::Add, Some(left), Some(right)) if !left.is_partizan() && !right.is_partizan() => {
                left.plus(right)
            }
            (Operation::Add | Operation::Subtract, ..) => {
                PartizanGame::sum(left, right, operation == Operation::Subtract)?.map(Self::Partizan)
            }
            (Operation::Multiply, None, Some(Self::Partizan(game))) if left.is_number() => {
                game.times(left).map(Self::Partizan)
            }
            (Operation::Multiply, Some(Self::Partizan(game)), None) if right.is_number() => {
                game.times(right).map(Self::Partizan)
            }
            _ => return None,
        };
        Some(sum.map(Value::from))
    }
}

impl Wanted for Game {
    const WANTED: &'static str = "a game, such as `strong(board)` or `maker_breaker(board)`";
}

impl Exportable for Game {
    /// The certificate belongs to the answer of `solve`.
    fn claim(&self, _: &mut Machine) -> Result<Option<Claim>> {
        Ok(None)
    }

    fn formula(&self, _: &Budget) -> Result<Option<Formula>> {
        Ok(None)
    }

    fn figure(&self, _: i64) -> Option<Figure<'_>> {
        self.cells(&[]).map(Figure::Cells)
    }
}

pub fn needs_a_finite_board() -> Error {
    Error::new("this needs a finite game, but the board is infinite")
        .advise("cut a board from the lattice with `box(lattice, sides)`")
}

pub(super) fn not_for_a_partizan_game(what: &str) -> Invalid {
    invalid!("{what} needs a game with one function `moves`, not a partizan game")
        .hint("`game_value`, `outcome`, `winner` and `best_moves` work on partizan games")
}
