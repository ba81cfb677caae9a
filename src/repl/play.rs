//! `:play`: a game against the engine.

use std::time::Duration;

use rustyline::error::ReadlineError;
use unicode_width::UnicodeWidthStr;

use super::{Next, Repl, Result, broken, terminal};
use crate::model::Player;
use crate::{Error, Move, Moves, Position, Turn};

const HELP: &str = "Type a move or its number, or: hint, moves, undo, swap (change sides), quit.";
/// If a game draws its positions, a move that is longer than this is shown by its picture and its number.
const LONG_MOVE: usize = 20;
/// So many moves are listed unasked, and so many by `moves`.
const FEW_MOVES: usize = 24;
const MANY_MOVES: usize = 400;
const GAP: &str = "   ";
const LINE_WIDTH: usize = 78;
/// After this long the engine plays a move that it has not proved.
const THINKING: Duration = Duration::from_secs(5);

struct Match {
    position: Position,
    /// The position before each of the user's moves.
    earlier: Vec<Position>,
    human: Player,
    /// Whether the user has seen the position.
    is_shown: bool,
}

impl Repl<'_> {
    pub(super) fn play(&mut self, code: &str) -> Result<()> {
        let position = self.interpreter.borrow_mut().start_game(&self.next_name(), code)?;
        let human = position.turn()?.mover;
        let mark = match position.has_board() {
            true if human == position.players()[0] => " (X)",
            true => " (O)",
            false => "",
        };
        self.say(&format!("You are {human}{mark}. {HELP}"))?;
        if human == Player::Left {
            self.say("To let Right start, play `starting(game, Right)`.")?;
        }
        let mut game = Match { position, earlier: Vec::new(), human, is_shown: false };
        loop {
            let turn = game.position.turn()?;
            if turn.mover != game.human && turn.result.is_none() {
                game.position = self.working(|repl| repl.engine_move(&game.position, &turn))?;
                continue;
            }
            self.show(&mut game, &turn)?;
            let line = match self.editor.readline(&format!("{}> ", game.human)) {
                Err(ReadlineError::Interrupted | ReadlineError::Eof) => return Ok(()),
                line => line.map_err(broken)?,
            };
            match self.working(|repl| repl.obey(line.trim().trim_start_matches(':'), &mut game, &turn)) {
                Ok(Next::Continue) => {}
                Ok(Next::Quit) => return Ok(()),
                Err(error) => terminal::show_error(&error),
            }
        }
    }

    fn show(&self, game: &mut Match, turn: &Turn) -> Result<()> {
        if !game.is_shown {
            self.say(&game.position.picture(None))?;
            if needs_pictures(&game.position, turn) {
                self.draw_moves(&game.position, turn, &turn.moves, FEW_MOVES)?;
            } else if turn.result.is_none() {
                self.say(&numbered(turn, FEW_MOVES))?;
            }
            game.is_shown = true;
        }
        match turn.result {
            Some(Player::Draw) => self.say("A draw. Type undo or quit.")?,
            Some(winner) => self.say(&format!("{winner} wins. Type undo or quit."))?,
            None => {}
        }
        terminal::hide_progress();
        Ok(())
    }

    fn obey(&mut self, typed: &str, game: &mut Match, turn: &Turn) -> Result<Next> {
        match typed {
            "quit" | "q" => return Ok(Next::Quit),
            "" | "help" => self.say(HELP)?,
            "moves" | "hint" if turn.result.is_some() && game.position.is_drawn_by_its_rules() => {
                self.say("The game is over.")?
            }
            "moves" if game.position.is_drawn_by_its_rules() => {
                self.draw_moves(&game.position, turn, &turn.moves, MANY_MOVES)?
            }
            "hint" if game.position.is_drawn_by_its_rules() => {
                self.draw_moves(&game.position, turn, &game.position.best_moves()?, MANY_MOVES)?;
            }
            "moves" if turn.result.is_some() => self.say("The game is over.")?,
            "moves" => self.say(&numbered(turn, MANY_MOVES))?,
            "hint" => {
                let best = game.position.best_moves()?;
                self.say(&format!("{}\nbest: {}", game.position.picture(Some(&best)), best.shortened(600)))?;
            }
            "swap" => {
                let [one, other] = game.position.players();
                game.human = if game.human == one { other } else { one };
                game.is_shown = false;
            }
            "undo" => {
                game.position = game.earlier.pop().ok_or_else(|| Error::new("there is nothing to undo"))?;
                game.is_shown = false;
            }
            _ => {
                let next = game.position.after(&self.read_move(typed, turn)?)?;
                game.earlier.push(std::mem::replace(&mut game.position, next));
                game.is_shown = false;
            }
        }
        Ok(Next::Continue)
    }

    /// Shows the position after each of some moves, under the number by which it can be chosen.
    fn draw_moves(&self, position: &Position, turn: &Turn, wanted: &Moves, most: usize) -> Result<()> {
        let mut numbered =
            (1..).zip(turn.moves.iter()).filter(|(_, legal)| wanted.iter().any(|chosen| chosen == *legal));
        let mut pictures = Vec::new();
        for (number, chosen) in numbered.by_ref().take(most) {
            pictures.push(format!("#{number}\n{}", position.after(&chosen)?.picture(None)));
        }
        let more = match numbered.next() {
            None => "",
            Some(_) if most < MANY_MOVES => "There are more, which `moves` shows. ",
            Some(_) => "There are more. ",
        };
        self.say(&format!("\n{}\n{more}To make a move, type # and its number.", side_by_side(&pictures)))
    }

    /// An expression, the number of a move, or the integers of a cell or a set with only spaces or commas between them.
    fn read_move(&mut self, typed: &str, turn: &Turn) -> Result<Move> {
        let is_a_number = is_an_integer(typed) && !need_their_mark(&turn.moves);
        if let Some(number) = typed.strip_prefix('#').or(is_a_number.then_some(typed)) {
            let chosen =
                number.trim().parse::<usize>().ok().and_then(|number| turn.moves.iter().nth(number.checked_sub(1)?));
            return chosen.ok_or_else(|| {
                Error::new(format!("there is no move {typed}")).advise("`moves` lists them, from #1 on")
            });
        }
        let numbers: Option<Vec<i64>> =
            typed.split([' ', ',']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect();
        let are_sets = turn.moves.iter().next().is_some_and(|legal| legal.to_string().starts_with('{'));
        match numbers {
            Some(members) if members.len() > 1 && are_sets => {
                self.interpreter.borrow_mut().read_move(&self.next_name(), &format!("set({members:?})"))
            }
            Some(coordinates) if coordinates.len() > 1 => Ok(Move::cell(&coordinates)),
            _ => self.interpreter.borrow_mut().read_move(&self.next_name(), typed),
        }
    }

    fn engine_move(&self, position: &Position, turn: &Turn) -> Result<Position> {
        let reply = position.reply(THINKING)?;
        let note = if reply.is_proved { "" } else { " (a guess: the search ran out of time)" };
        if needs_pictures(position, turn) {
            self.say(&format!("{}\n{} plays{note}:", position.picture(None), turn.mover))?;
        } else {
            self.say(&format!("{} plays {}{note}", turn.mover, reply.chosen))?;
        }
        position.after(&reply.chosen)
    }
}

fn needs_pictures(position: &Position, turn: &Turn) -> bool {
    position.is_drawn_by_its_rules() && turn.moves.iter().any(|legal| legal.to_string().len() > LONG_MOVE)
}

/// As many to a row as fit on a line.
fn side_by_side(pictures: &[String]) -> String {
    let width = pictures.iter().flat_map(|picture| picture.lines()).map(str::width).max().unwrap_or(0) + GAP.len();
    let mut lines = Vec::new();
    for row in pictures.chunks((LINE_WIDTH / width).max(1)) {
        let mut columns: Vec<_> = row.iter().map(|picture| picture.lines()).collect();
        for _ in 0..row.iter().map(|picture| picture.lines().count()).max().unwrap_or(0) {
            let pieces = columns.iter_mut().map(|column| column.next().unwrap_or_default());
            let line: String = pieces.map(|piece| piece.to_owned() + &" ".repeat(width - piece.width())).collect();
            lines.push(line.trim_end().to_owned());
        }
    }
    lines.join("\n")
}

fn is_an_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Where moves are integers, a bare one is that move, and the number of a move needs its `#`.
fn need_their_mark(moves: &Moves) -> bool {
    moves.iter().any(|legal| is_an_integer(&legal.to_string()))
}

/// The first moves with their numbers, several to a line.
fn numbered(Turn { moves, has_more_moves, .. }: &Turn, most: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for (number, legal) in (1..).zip(moves.iter().take(most)) {
        let entry = format!("#{number} {legal}");
        match lines.last_mut() {
            Some(line) if line.len() + entry.len() < LINE_WIDTH => line.extend([GAP, &entry]),
            _ => lines.push(entry),
        }
    }
    match moves.iter().skip(most).count() {
        0 => {}
        more if *has_more_moves => lines.push(format!("… and over {more} more")),
        more if most < MANY_MOVES => lines.push(format!("… and {more} more, which `moves` lists")),
        more => lines.push(format!("… and {more} more")),
    }
    lines.join("\n")
}
