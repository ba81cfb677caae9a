//! Making positional games.

use crate::builtins::boards::Cells;
use crate::eval::convert::{FromValue, Positive, Ref, expected};
use crate::eval::native::{Natives, natives};
use crate::eval::{Error, Machine, Result};
use crate::games::{Game, needs_a_finite_board};
use crate::model::{Board, Convention, Hypergraph, LatticeGame, Player, Positional, Seq, Side, Value};

pub fn register(table: &mut Natives) {
    natives!(table, strong, avoidance, maker_breaker, avoider_enforcer, chooser_picker, picker_chooser, race);
    natives!(table, waiter_client, client_waiter, scoring, given, remaining);
}

/// The side that a player has in a game whose side one is `one`.
pub fn side_of(player: Player, one: Player) -> Result<Side> {
    if player != one && player != one.opponent() {
        return Err(Error::new(format!("{player} is not a player of this game"))
            .hint(format!("its players are {one} and {}", one.opponent())));
    }
    Ok(Side::one_if(player == one))
}

fn per_turn(count: Positive) -> Result<u32> {
    u32::try_from(count.0).map_err(|_| Error::new("this bias is too large"))
}

fn bias_of((one, two): (Positive, Positive)) -> Result<[u32; 2]> {
    Ok([per_turn(one)?, per_turn(two)?])
}

fn game_on(board: Board, convention: Convention, first: Side) -> Game {
    match board {
        Board::Finite(board) => Positional::new(&board, convention, first).into(),
        Board::Lattice(lattice) => Game::Infinite(LatticeGame::new(&lattice, convention, first)),
    }
}

fn strong(
    _: &mut Machine,
    board: Ref<Hypergraph>,
    bias: (Positive, Positive),
    opening: Option<Positive>,
) -> Result<Game> {
    let convention = Convention::strong(bias_of(bias)?, per_turn(opening.unwrap_or(bias.0))?);
    Ok(Positional::new(&board, convention, Side::One).into())
}

fn avoidance(_: &mut Machine, board: Ref<Hypergraph>) -> Result<Game> {
    Ok(Positional::new(&board, Convention::Avoidance, Side::One).into())
}

fn maker_breaker(_: &mut Machine, board: Board, first: Player, bias: (Positive, Positive)) -> Result<Game> {
    Ok(game_on(board, Convention::MakerBreaker { bias: bias_of(bias)? }, side_of(first, Player::Maker)?))
}

fn avoider_enforcer(
    _: &mut Machine,
    board: Ref<Hypergraph>,
    first: Player,
    bias: (Positive, Positive),
    monotone: bool,
) -> Result<Game> {
    let bias = bias_of(bias)?;
    let convention =
        if monotone { Convention::MonotoneAvoiderEnforcer { bias } } else { Convention::AvoiderEnforcer { bias } };
    Ok(Positional::new(&board, convention, side_of(first, Player::Avoider)?).into())
}

fn chooser_picker(_: &mut Machine, board: Board, last: Player) -> Result<Game> {
    Ok(game_on(board, Convention::ChooserPicker { last: side_of(last, Player::Chooser)? }, Side::One))
}

fn waiter_client(_: &mut Machine, board: Ref<Hypergraph>, bias: Positive) -> Result<Game> {
    Ok(Positional::new(&board, Convention::WaiterClient { bias: per_turn(bias)? }, Side::One).into())
}

fn client_waiter(_: &mut Machine, board: Board, bias: Positive, monotone: bool) -> Result<Game> {
    Ok(game_on(board, Convention::ClientWaiter { bias: per_turn(bias)?, monotone }, Side::One))
}

fn scoring(_: &mut Machine, whole: Ref<Game>) -> Result<Game> {
    let game = on_a_board(&whole)?;
    let convention = match game.convention {
        Convention::MakerBreaker { bias } | Convention::ScoringMakerBreaker { bias } => {
            Convention::ScoringMakerBreaker { bias }
        }
        Convention::Strong => Convention::ScoringStrong { bias: [1, 1], opening: 1 },
        Convention::BiasedStrong { bias, opening } | Convention::ScoringStrong { bias, opening } => {
            Convention::ScoringStrong { bias, opening }
        }
        ref other => {
            return Err(Error::new(format!(
                "only a strong or a Maker-Breaker game has a score, not {}",
                other.describe()
            )));
        }
    };
    Ok(like(&whole, Positional { convention, ..game.clone() }))
}

/// A game that has the moves of another behind it, and is taken up to symmetry if that is.
fn like(other: &Game, game: Positional) -> Game {
    match other {
        Game::Positional { symmetric, history, .. } => {
            Game::Positional { game, symmetric: *symmetric, history: history.clone() }
        }
        Game::Infinite(_) | Game::Rule(_) | Game::Partizan(_) => game.into(),
    }
}

fn picker_chooser(_: &mut Machine, board: Ref<Hypergraph>, last: Player) -> Result<Game> {
    Ok(Positional::new(&board, Convention::PickerChooser { last: side_of(last, Player::Picker)? }, Side::One).into())
}

fn race(_: &mut Machine, black: Ref<Hypergraph>, white: Ref<Hypergraph>, turns: Option<Vec<Player>>) -> Result<Game> {
    let vertices = [black.labels(), white.labels()].concat();
    let widen = |board: &Hypergraph| {
        let edges: Vec<Seq> =
            board.edges().iter().map(|edge| edge.iter().map(|&vertex| board.label(vertex)).collect()).collect();
        Hypergraph::from_labels(&edges, Some(&vertices))
    };
    let (mut board, white) = (widen(&black)?, widen(&white)?);
    board.layout = black.layout;
    let turns = match turns {
        Some(turns) => turns.into_iter().map(|player| side_of(player, Player::Black)).collect::<Result<_>>()?,
        None => Side::BOTH.into_iter().cycle().take(board.size()).collect(),
    };
    Ok(Positional::new(&board, Convention::Race { white, turns }, Side::One).into())
}

fn on_a_board(game: &Game) -> Result<&Positional> {
    match game {
        Game::Positional { game, .. } => Ok(game),
        Game::Infinite { .. } => Err(needs_a_finite_board()),
        Game::Rule(_) | Game::Partizan(_) => {
            Err(Error::new("this needs a game on a hypergraph, not a game given by rules"))
        }
    }
}

fn given(machine: &mut Machine, whole: Ref<Game>, held: Value, turn: Option<Player>) -> Result<Game> {
    let one =
        if let Game::Infinite(_) = &*whole { whole.players() } else { on_a_board(&whole)?.convention.players() }[0];
    if !matches!(held, Value::Map(_)) {
        return Err(expected(&format!("a map from players to cells, such as `{{{one}: cells}}`"), &held));
    }
    let mut cells = Vec::new();
    for (player, Cells(own)) in Vec::<(Player, Cells)>::from_value(machine, held)? {
        let side = side_of(player, one)?;
        cells.extend(own.iter().map(|cell| (side, cell.clone())));
    }
    let turn = turn.map(|player| side_of(player, one)).transpose()?;
    let (next, mover) = if let Game::Infinite(game) = &*whole {
        let stones = game.widened(&cells.iter().map(|(_, cell)| cell.clone()).collect::<Vec<_>>())?;
        let next = game.with_stones(handed_out(&stones, &cells, turn)?);
        let mover = next.mover();
        (Game::Infinite(next), Some(mover))
    } else {
        let next = handed_out(on_a_board(&whole)?, &cells, turn)?;
        let mover = next.mover(&next.state);
        (like(&whole, next), mover)
    };
    if turn.is_some() && mover.is_some() && turn != mover {
        let complaint = format!("the rules of this game do not let {} move here", whole.name(turn));
        return Err(Error::new(complaint).advise("leave out `turn:`"));
    }
    Ok(next)
}

/// The game in which the sides also hold these cells, and in which a side's turn begins if the rules have such a clock.
fn handed_out(game: &Positional, cells: &[(Side, Value)], turn: Option<Side>) -> Result<Positional> {
    let (mut state, turns) = (game.state.clone(), game.convention.turns());
    for (side, cell) in cells {
        if state.owners[game.board.vertex(cell)? as usize].replace(*side) == Some(!*side) {
            return Err(Error::new(format!("both players would hold {}", cell.brief())));
        }
    }
    // An open offer stands, unless one of its vertices is given away or Picker's turn is to begin.
    if turn == turns.picker() || state.offered().any(|vertex| !state.is_free(vertex)) {
        state.offer = None;
    }
    state.clock = turn.and_then(|side| turns.start_of_turn(side)).unwrap_or(state.clock);
    let next = game.at(state);
    if next.is_won_twice() {
        return Err(Error::new("both players would already own an edge"));
    }
    Ok(next)
}

fn remaining(_: &mut Machine, game: Ref<Game>) -> Result<Value> {
    let Positional { board, state, .. } = on_a_board(&game)?;
    let owner = |vertex: u32| state.owners[vertex as usize];
    let open = board.edges().iter().filter(|edge| edge.iter().all(|&vertex| owner(vertex) != Some(Side::Two)));
    let edges = open.map(|edge| edge.iter().copied().filter(|&vertex| owner(vertex).is_none()).collect()).collect();
    Ok(Value::object(board.with_edges(edges).induced(&state.free().collect::<Vec<_>>())))
}
