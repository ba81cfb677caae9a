//! One best play of a game, and the winner after each move.

use hashbrown::{HashMap, HashSet};

use crate::budget::Budget;
use crate::eval::{Machine, Result};
use crate::games::counting::{impartial_with_parts, judged, lengths};
use crate::games::repetition::Standings;
use crate::games::{Detail, Game, GameRules, RuleGame, best_play, needs_a_finite_board, on_board, partizan, solving};
use crate::model::{Action, Positional, Seq, Side, Value};
use crate::solve::count::{Standing, standings};
use crate::solve::rules::Graph;

/// The moves while the winner hurries and the loser stalls, or while neither errs. Ties go to the least move.
pub fn main_line(machine: &mut Machine, whole: &Game) -> Result<Vec<Value>> {
    match whole {
        Game::Positional { game, .. } => on_a_board(machine, game.clone()),
        Game::Rule(game) => by_rules(machine, game),
        Game::Partizan(_) => of_a_partizan_game(machine, whole),
        Game::Infinite(_) => Err(needs_a_finite_board()),
    }
}

/// The map from each move to the winner after it. That of a positional game remembers the game.
pub fn move_values(machine: &mut Machine, whole: &Game) -> Result<Value> {
    let mut entries = Vec::new();
    if let Game::Rule(game) = whole {
        for next in game.options(machine)? {
            let position = next.position.clone();
            entries.push((position, solving::winner(machine, &Game::Rule(next), None, Detail::Winner)?));
        }
        return Ok(Value::map(entries));
    }
    if let Game::Partizan(game) = whole {
        for next in game.options(machine)? {
            let winner = whole.name(Some(partizan::winner(machine, &next)?));
            entries.push((next.position, winner.into()));
        }
        return Ok(Value::map(entries));
    }
    let Game::Positional { game, .. } = whole else { return Err(needs_a_finite_board()) };
    for (chosen, _) in whole.moves(machine)? {
        let next = game.played(game.legal_move(&chosen).expect("a listed move is legal"));
        entries.push((chosen, game.name(winner(machine, &next)?).into()));
    }
    let entries = Value::map(entries).seq().cloned().unwrap_or_else(|| Seq::from(Vec::new()));
    Ok(Value::Map(entries.about(whole.clone().into())))
}

/// Unlike `solve`, this shares its proofs with the questions before and after it.
fn winner(machine: &Machine, game: &Positional) -> Result<Option<Side>> {
    let mover = game.mover(&game.state).unwrap_or(Side::One);
    if on_board::wins(machine, game, mover)? {
        return Ok(Some(mover));
    }
    let other_wins = !game.convention.can_draw() || on_board::wins(machine, game, !mover)?;
    Ok(other_wins.then_some(!mover))
}

fn on_a_board(machine: &mut Machine, mut game: Positional) -> Result<Vec<Value>> {
    let (result, mut line) = (winner(machine, &game)?, Vec::new());
    // A game with a score lasts until the board is full, whatever is played.
    let mut left = if game.convention.has_score() { None } else { on_board::duration(machine, &game)? };
    while game.ending(&game.state).is_none() && left != Some(0) {
        left = left.map(|moves| moves - 1);
        let chosen = least_best_move(machine, &game, result, left)?;
        line.push(game.move_value(&chosen));
        game = game.played(chosen);
    }
    Ok(line)
}

/// The least move that keeps the result, and after which the game has this duration.
fn least_best_move(
    machine: &mut Machine,
    game: &Positional,
    result: Option<Side>,
    left: Option<usize>,
) -> Result<Action> {
    if game.convention.has_score() {
        return Ok(on_board::best_moves(machine, game)?.into_iter().min().expect("play goes on"));
    }
    let mover = game.mover(&game.state).expect("play goes on");
    for chosen in game.each_move(&game.state) {
        machine.tick()?;
        let next = game.played(chosen.clone());
        let is_best = match result.zip(left) {
            Some((winner, left)) if winner == mover => on_board::wins_in(machine, &next, winner, left)?,
            // No move of the loser's can put off the end by more.
            Some((winner, left)) => left == 0 || !on_board::wins_in(machine, &next, winner, left - 1)?,
            None => !on_board::wins(machine, &next, !mover)?,
        };
        if is_best {
            return Ok(chosen);
        }
    }
    unreachable!("some move keeps the result and the duration")
}

/// What best play brings from each position, for each side to move.
type StandingsByPosition = HashMap<Value, [Standing; 2]>;

fn standings_by_position(graph: &Graph, rules: &mut GameRules<'_>, budget: &Budget) -> Result<StandingsByPosition> {
    let all = standings(graph, rules, budget)?;
    budget.reserve(2 * all.len(), size_of::<(Value, [Standing; 2])>())?;
    Ok(graph.positions().zip(all).collect())
}

/// Each position of its graph says who moves, so it has one standing.
fn of_a_partizan_game(machine: &mut Machine, whole: &Game) -> Result<Vec<Value>> {
    judged(machine, whole, |graph, rules, mut mover, budget| {
        let all = standings_by_position(graph, rules, budget)?;
        let (mut line, mut position) = (Vec::new(), rules.start());
        loop {
            let best = rules.labelled_moves(&position)?.into_iter().max_by(|(a, after_a, _), (b, after_b, _)| {
                all[after_a][!mover].compare_for(mover, &all[after_b][!mover]).then_with(|| b.cmp(a))
            });
            let Some((chosen, next, _)) = best else { return Ok(line) };
            line.push(chosen);
            (position, mover) = (next, !mover);
        }
    })
}

/// How the best move of a game given by rules is found.
enum Guide {
    /// Positions may recur.
    Retrograde(Box<Standings>),
    Folded(StandingsByPosition),
    /// The length of the play does not depend on the choice among the best moves, or does not matter.
    AnyBestMove,
}

/// Endless play is followed until a position recurs.
fn by_rules(machine: &mut Machine, start: &RuleGame) -> Result<Vec<Value>> {
    let (guide, mut game) = (Guide::of(machine, start)?, start.clone());
    let (mut line, mut passed) = (Vec::new(), HashSet::new());
    while passed.insert((game.position.clone(), game.side_to_move(machine)?))
        && let Some(next) = guide.least_best_move(machine, &game)?
    {
        line.push(next.clone());
        game = game.moved_to(next);
    }
    Ok(line)
}

impl Guide {
    fn of(machine: &mut Machine, game: &RuleGame) -> Result<Self> {
        if let Some(standings) = Standings::of(machine, game)? {
            return Ok(Self::Retrograde(Box::new(standings)));
        }
        let whole = &Game::Rule(game.clone());
        let has_one_length = impartial_with_parts(whole).is_some() && lengths(machine, whole)?.len() == 1;
        if has_one_length || super::outcome(machine, whole)?.winner.is_none() {
            return Ok(Self::AnyBestMove);
        }
        judged(machine, whole, |graph, rules, _, budget| standings_by_position(graph, rules, budget).map(Self::Folded))
    }

    fn least_best_move(&self, machine: &mut Machine, game: &RuleGame) -> Result<Option<Value>> {
        let all = match self {
            Self::Retrograde(standings) => return Ok(standings.quickest(machine, game)?.into_iter().min()),
            Self::AnyBestMove => return best_play::good_move(machine, &Game::Rule(game.clone())),
            Self::Folded(all) => all,
        };
        let (mover, mut best) = (game.side_to_move(machine)?, None::<(&Standing, Value)>);
        for RuleGame { position, .. } in game.options(machine)? {
            let node = match game.rules.is_up_to_symmetry() {
                true => game.rules.representative(machine, &position)?,
                false => position.clone(),
            };
            let standing = &all[&node][!mover];
            if best.as_ref().is_none_or(|(known, _)| standing.compare_for(mover, known).is_gt()) {
                best = Some((standing, position));
            }
        }
        Ok(best.map(|(_, next)| next))
    }
}
