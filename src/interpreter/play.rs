//! Playing a game move by move.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::Interpreter;
use super::context::Context;
use super::entry::source_of;
use crate::eval::convert::{Wanted, expected};
use crate::eval::{Error, Machine, Result};
use crate::games::{Game, GameRules, solving};
use crate::model::unlisted::TooManyEdges;
use crate::model::{Player, Positional, Searched, Side, Value};
use crate::render::figure::Cells;
use crate::render::text;
use crate::solve::count::winner_of;
use crate::solve::rules::Judged;

/// A longer move, or list of edges, is shortened.
const SHOWN_BYTES: usize = 600;
const MOST_SETS: usize = 10_000;

/// A game at one of its positions. Its searches run under the budget of the interpreter that made it.
#[derive(Clone)]
pub struct Position {
    game: Game,
    context: Arc<Context>,
}

/// A vertex, a set of vertices, or the next position of a game that is given by rules.
#[derive(Clone, PartialEq, Eq)]
pub struct Move(Value);

/// A list or a set of moves.
#[derive(Clone)]
pub struct Moves(Value);

/// What can happen next.
#[non_exhaustive]
pub struct Turn {
    /// Who is to move.
    pub mover: Player,
    /// The legal moves. Where a move is a set of any size, these are at most the first 10,000.
    pub moves: Moves,
    /// Whether there are more legal moves than those.
    pub has_more_moves: bool,
    /// The winner or [`Player::Draw`], if the game is over.
    pub result: Option<Player>,
}

/// The engine's move.
#[non_exhaustive]
pub struct Reply {
    /// The move.
    pub chosen: Move,
    /// Whether it is known to keep the result. Otherwise it is a guess.
    pub is_proved: bool,
}

impl Interpreter {
    /// The start of the game that an expression gives. Messages call the code `name`. Left starts a partizan game,
    /// unless that says otherwise.
    ///
    /// # Errors
    /// As for [`Self::evaluate`], or its value is no game.
    pub fn start_game(&mut self, name: &str, code: &str) -> Result<Position> {
        let game = self.with_value_of(source_of(name, code), |_, value| match value.downcast() {
            // A player may make any move, and not only the least of each symmetric kind.
            Some(Game::Positional { game, .. }) => Ok(game.clone().into()),
            Some(Game::Partizan(game)) => Ok(Game::Partizan(game.started_by(game.mover().unwrap_or(Side::One)))),
            Some(game) => Ok(game.clone()),
            None => Err(expected(Game::WANTED, &value)),
        })?;
        Ok(Position { game, context: self.context.clone() })
    }

    /// The move that an expression gives. Messages call the code `name`.
    ///
    /// # Errors
    /// As for [`Self::evaluate`].
    pub fn read_move(&mut self, name: &str, code: &str) -> Result<Move> {
        self.with_value_of(source_of(name, code), Machine::data).map(Move)
    }
}

impl Position {
    /// The two players. In a picture of a board, the first is X and the second is O.
    pub fn players(&self) -> [Player; 2] {
        self.game.players()
    }

    /// Whether the game is played on a finite board.
    pub fn has_board(&self) -> bool {
        matches!(self.game, Game::Positional { .. })
    }

    /// Whether the game's own `show:` draws its positions.
    pub fn is_drawn_by_its_rules(&self) -> bool {
        self.game.has_show()
    }

    /// Who moves and how, or who has won.
    ///
    /// # Errors
    /// The board is infinite, or the game's rules fail.
    pub fn turn(&self) -> Result<Turn> {
        self.ask(|machine| {
            let mut rules = GameRules::new(machine, &self.game)?;
            let (start, mover) = (rules.start(), rules.mover()?);
            let (mut moves, has_more_moves) = match &self.game {
                Game::Positional { game, .. } => first_moves(game),
                _ => (rules.labelled_moves(&start)?.into_iter().map(|(label, ..)| label).collect(), false),
            };
            moves.dedup();
            let result = match moves.is_empty() {
                true => Some(self.game.name(winner_of(&rules.score(&start, mover)?))),
                false => None,
            };
            Ok(Turn { mover: self.game.name(Some(mover)), moves: Moves(moves.into()), has_more_moves, result })
        })
    }

    /// The position after a move.
    ///
    /// # Errors
    /// The move is not legal, or the game's rules fail.
    pub fn after(&self, chosen: &Move) -> Result<Self> {
        let game = self.ask(|machine| self.game.after(machine, &chosen.0))?;
        Ok(Self { game, context: self.context.clone() })
    }

    /// The moves that keep the result.
    ///
    /// # Errors
    /// A limit ended the search, or the game's rules fail.
    pub fn best_moves(&self) -> Result<Moves> {
        self.ask(|machine| Ok(Moves(Value::set(solving::best_moves(machine, &self.game)?).written_out().into_owned())))
    }

    /// A move that keeps the result, or a guess if `thinking` is too short to find one.
    ///
    /// # Errors
    /// The game is over, the search was interrupted, or the game's rules fail.
    pub fn reply(&self, thinking: Duration) -> Result<Reply> {
        let (chosen, is_proved) = self.ask(|machine| {
            match machine.within(Some(thinking), |machine| solving::good_move(machine, &self.game)) {
                Ok(chosen) => Ok((chosen, true)),
                Err(error) if error.leaves_it_unknown() || error.stop() == Some(TooManyEdges::STOP) => {
                    Ok((solving::likely_move(machine, &self.game)?, false))
                }
                Err(error) => Err(error),
            }
        })?;
        let chosen = match chosen {
            Some(chosen) => Move(chosen),
            None => self.turn()?.moves.iter().next().ok_or_else(|| Error::new("the game is over"))?,
        };
        Ok(Reply { chosen, is_proved })
    }

    /// The position as text, with some moves marked if it has a board.
    pub fn picture(&self, marked: Option<&Moves>) -> String {
        match &self.game {
            Game::Positional { game, .. } => board_picture(game, marked.map_or(&[], Moves::members)),
            Game::Infinite { .. } | Game::Rule(_) | Game::Partizan(_) => {
                match self.ask(|machine| self.game.shown_by_its_rules(machine)) {
                    Ok(picture) => picture.unwrap_or_else(|| self.game.describe()),
                    Err(error) => format!("{}\n`show` failed here: {error}", self.game.describe()),
                }
            }
        }
    }

    fn ask<T>(&self, question: impl FnOnce(&mut Machine) -> Result<T>) -> Result<T> {
        self.context.working(|| question(&mut self.context.machine()))
    }
}

/// The legal moves as far as they are listed, and whether there are more.
fn first_moves(game: &Positional) -> (Vec<Value>, bool) {
    let has_large_sets = game.convention.searched() == Searched::DepthFirst && game.set_sizes(&game.state).is_some();
    let mut legal = game.each_move(&game.state);
    let first = legal.by_ref().take(if has_large_sets { MOST_SETS } else { usize::MAX });
    (first.map(|chosen| game.move_value(&chosen)).collect(), legal.next().is_some())
}

/// A board that is no grid is shown by its edges, and by who holds what once there is something to show.
fn board_picture(game: &Positional, marked: &[Value]) -> String {
    let marked: Vec<u32> = marked.iter().filter_map(|cell| game.board.find(cell)).collect();
    let cells = Cells::of_position(game, &marked);
    if cells.grid().is_some() {
        return text::of_cells(&cells).trim_start_matches('\n').to_owned();
    }
    let edges = match game.board.definition() {
        Some(_) => game.board.describe(),
        None => Value::object(game.board.clone()).field("edges").unwrap_or_default().shortened(SHOWN_BYTES),
    };
    if marked.is_empty() && game.state.owners.iter().all(Option::is_none) {
        return format!("edges: {edges}");
    }
    format!("{}\nedges: {edges}", text::of_cells(&cells)).trim_start_matches('\n').to_owned()
}

impl Move {
    /// The cell with these coordinates.
    pub fn cell(coordinates: &[i64]) -> Self {
        Self(Value::point(coordinates))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.shortened(SHOWN_BYTES))
    }
}

impl Moves {
    /// Each move, in order.
    pub fn iter(&self) -> impl Iterator<Item = Move> {
        self.members().iter().cloned().map(Move)
    }

    /// The moves as text of about so many bytes at most.
    pub fn shortened(&self, bytes: usize) -> String {
        self.0.shortened(bytes)
    }

    fn members(&self) -> &[Value] {
        self.0.seq().map_or(&[], |members| members)
    }
}
