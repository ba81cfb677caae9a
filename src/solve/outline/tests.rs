//! Plans against every defence, by the rules of the model and plain minimax.

use fastrand::Rng;

use super::{Aim, Follower, Node, Plan, Reason, plan};
use crate::budget::Budget;
use crate::model::{Action, Convention, Hypergraph, Positional, Side};
use crate::solve::testing::{Known, after_a_few_moves, minimax, random_board, seeds, some_board};

const KINDS: u8 = 14;

fn random_game(rng: &mut Rng, kind: u8, size: usize) -> Positional {
    let (bias, side) = ([rng.u32(1..=2), rng.u32(1..=3)], Side::one_if(rng.bool()));
    let convention = match kind {
        0 => Convention::Strong,
        1 => Convention::MakerBreaker { bias: [1, 1] },
        2 => Convention::MakerBreaker { bias },
        3 => Convention::strong(bias, rng.u32(1..=3)),
        4 => {
            let turns = (0..rng.usize(..size + 3)).map(|turn| Side::one_if((turn % 2 == 0) != (rng.u8(..5) == 0)));
            Convention::Race { turns: turns.collect(), white: some_board(rng, size) }
        }
        5 => Convention::Avoidance,
        6 => Convention::AvoiderEnforcer { bias },
        7 => Convention::ChooserPicker { last: side },
        8 => Convention::PickerChooser { last: side },
        9 => Convention::WaiterClient { bias: bias[0] },
        10 => Convention::ClientWaiter { bias: bias[0], monotone: rng.bool() },
        11 => Convention::MonotoneAvoiderEnforcer { bias },
        12 => Convention::ScoringMakerBreaker { bias },
        13 => Convention::ScoringStrong { bias, opening: rng.u32(1..=2) },
        KINDS.. => unreachable!("there is no such kind of game"),
    };
    let board = match rng.u8(..4) {
        0 => rotations(&random_board(rng, size, 2, 2..=4)),
        1 => random_board(rng, size, 2 * size, 3..=4),
        _ => some_board(rng, size),
    };
    let game = Positional::new(&board, convention, if kind == 0 { Side::One } else { side });
    if rng.u8(..3) == 0 { after_a_few_moves(rng, game) } else { game }
}

/// A board with symmetries that are not their own inverses.
fn rotations(board: &Hypergraph) -> Hypergraph {
    let size = board.size() as u32;
    let turned =
        |by: u32| board.edges().iter().map(move |edge| edge.iter().map(|vertex| (vertex + by) % size).collect());
    board.with_edges((0..size).flat_map(turned).collect())
}

/// Whether the follower reaches an aim in every play from here on.
fn meets_every_defence(game: &Positional, follower: &Follower<'_>, prover: Side, aim: Aim) -> bool {
    if let Some(winner) = game.ending(&game.state) {
        return match aim {
            Aim::Win => winner == Some(prover),
            Aim::Draw => winner != Some(!prover),
            Aim::Score(score) => [1, -1][prover] * (game.score(&game.state) - score) >= 0,
        };
    }
    let mut moves = game.moves(&game.state);
    if game.mover(&game.state) == Some(prover) {
        let own = follower.next_move();
        assert!(moves.contains(&own), "{own:?} is illegal");
        moves = vec![own];
    }
    moves.into_iter().all(|chosen| {
        let mut next = follower.clone();
        next.play(&chosen);
        meets_every_defence(&game.played(chosen), &next, prover, aim)
    })
}

/// The plans of all sides that have one, each tested.
fn tested_plans(game: &Positional) -> Vec<Plan> {
    let best = minimax(game, &game.state, &mut Known::new());
    let aim = match best.winner {
        _ if game.convention.has_score() => Aim::Score(best.score),
        Some(_) => Aim::Win,
        None => Aim::Draw,
    };
    let provers = Side::BOTH.into_iter().filter(|&side| aim != Aim::Win || best.winner == Some(side));
    let tested = |prover| {
        let plan = plan(game, prover, aim, &Budget::default()).unwrap();
        assert!(meets_every_defence(game, &Follower::new(&plan, game), prover, aim), "{prover:?} {}", game.source());
        plan
    };
    provers.map(tested).collect()
}

#[test]
fn a_plan_meets_every_defence_in_every_convention() {
    let (mut reasons, mut images) = (hashbrown::HashSet::new(), 0);
    for mut rng in seeds(2_000) {
        let (kind, size) = (rng.u8(..KINDS), rng.usize(..=7));
        for node in tested_plans(&random_game(&mut rng, kind, size)).into_iter().flat_map(|plan| plan.nodes) {
            match node {
                Node::End(reason) => drop(reasons.insert(std::mem::discriminant::<Reason>(&reason))),
                Node::Fork(fork) => images += fork.images.len(),
                Node::Play(..) | Node::Forced(..) => {}
            }
        }
    }
    assert!(reasons.len() == 9 && images > 0, "{} kinds of reason, {images} images", reasons.len());
}

/// These have groups inside groups.
#[test]
fn a_plan_meets_every_defence_in_larger_races_for_edges() {
    for mut rng in seeds(150) {
        let (kind, size) = (rng.u8(..5), rng.usize(9..=10));
        assert!(!tested_plans(&random_game(&mut rng, kind, size)).is_empty());
    }
}

/// A small board among many unused vertices has too many defences to try, so they are drawn at random.
#[test]
fn a_plan_holds_on_a_wide_board() {
    for (mut rng, size) in seeds(6).zip([70, 300].into_iter().cycle()) {
        let small = random_board(&mut rng, 9, 12, 3..=3);
        let far = |edge: &Vec<u32>| edge.iter().map(|vertex| size - 1 - 7 * vertex).collect();
        let game = Positional::maker_breaker(&Hypergraph::new(size, small.edges().iter().map(far).collect()).unwrap());
        let small = Positional::maker_breaker(&small);
        let prover = minimax(&small, &small.state, &mut Known::new()).winner.unwrap();
        let plan = plan(&game, prover, Aim::Win, &Budget::default()).unwrap();
        for _ in 0..50 {
            let (mut game, mut follower) = (game.clone(), Follower::new(&plan, &game));
            while game.ending(&game.state).is_none() {
                let is_in_an_edge = |vertex: &u32| !game.board.edges_at(*vertex).is_empty();
                let useful: Vec<u32> = game.state.free().filter(is_in_an_edge).collect();
                let reply = rng.choice(useful).filter(|_| rng.u8(..8) > 0).or(game.state.free().next()).unwrap();
                let is_provers_turn = game.mover(&game.state) == Some(prover);
                let chosen = if is_provers_turn { follower.next_move() } else { Action::Take(reply) };
                follower.play(&chosen);
                game = game.played(chosen);
            }
            assert_eq!(game.ending(&game.state), Some(Some(prover)));
        }
    }
}
