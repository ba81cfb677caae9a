//! The lazy searches and retrograde analysis against the definitions, on random graphs.

use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;
use num_rational::BigRational;

use super::{AlphaBeta, Goal, GrundySearch, LazyJudged, LazyRules, Mover, Table, Visit};
use crate::budget::{Budget, Stop};
use crate::model::mex;
use crate::model::{Side, Value};
use crate::solve::count::{best_play, winner_of};
use crate::solve::rules::{Graph, Halt, Judged, Moves, Retrograde, Rules, Ruling, Survey, Winner};
use crate::solve::testing::seeds;

#[derive(Debug)]
enum Failure {
    Cycle(Vec<Value>),
    Stopped,
}

impl From<Stop> for Failure {
    fn from(_: Stop) -> Self {
        Self::Stopped
    }
}

/// A game on the positions `0..size`, which starts at the last.
#[derive(Clone)]
struct Random {
    moves: Vec<Vec<usize>>,
    turns: Option<Vec<Side>>,
    results: Option<Vec<Value>>,
    misere: bool,
    /// The positions whose moves are a family.
    is_lazy: Vec<bool>,
}

impl Random {
    fn new(rng: &mut Rng, size: usize, has_cycles: bool) -> Self {
        let mut moves = Vec::new();
        for from in 0..size {
            let targets = if has_cycles && rng.u8(..4) == 0 { 0..size } else { from.saturating_sub(30)..from };
            let count = if targets.is_empty() || rng.u8(..8) == 0 { 0 } else { rng.usize(1..5) };
            moves.push((0..count).map(|_| rng.usize(targets.clone())).collect());
        }
        let kind = rng.u8(..if has_cycles { 2 } else { 5 });
        let mut result = || match kind {
            2 => Value::Int(rng.i64(-20..20)),
            3 => BigRational::new(rng.i64(-9..9).into(), rng.i64(1..4).into()).into(),
            4 => Value::Int([i64::MIN, -1 << 30, 0, 1 << 30, i64::MAX][rng.usize(..5)]),
            _ => Value::Int(rng.i64(-1..=1)),
        };
        let results = (kind > 0).then(|| (0..size).map(|_| result()).collect());
        let turns = (rng.u8(..3) == 0).then(|| (0..size).map(|_| Side::one_if(rng.bool())).collect());
        Self { moves, turns, results, misere: rng.bool(), is_lazy: (0..size).map(|_| rng.u8(..5) == 0).collect() }
    }

    fn mover_at(&self, position: usize, alternating: Side) -> Side {
        self.turns.as_ref().map_or(alternating, |turns| turns[position])
    }

    fn ending(&self, position: usize, mover: Side) -> Value {
        let by_the_last_move = Value::Int(if (mover == Side::One) == self.misere { 1 } else { -1 });
        self.results.as_ref().map_or(by_the_last_move, |results| results[position].clone())
    }

    /// The score of each position for each mover, if a play that lasts too long scores `endless`. A side that can force
    /// an end needs no state twice, so the limit on the length changes nothing else.
    fn scores(&self, endless: i64) -> Vec<[Value; 2]> {
        let mut scores = vec![[Value::Int(endless), Value::Int(endless)]; self.moves.len()];
        loop {
            let score = |position: usize, alternating| {
                let mover = self.mover_at(position, alternating);
                let options = self.moves[position].iter().map(|&next| scores[next][!mover].clone());
                if mover == Side::One { options.max() } else { options.min() }
                    .unwrap_or_else(|| self.ending(position, mover))
            };
            let longer: Vec<_> =
                (0..scores.len()).map(|position| Side::BOTH.map(|side| score(position, side))).collect();
            if longer == scores {
                return scores;
            }
            scores = longer;
        }
    }
}

/// Tables keep positions in three ways: whole, as a few bytes, or by their number.
fn position(index: usize) -> Value {
    match index % 7 {
        3 => Value::pair(index, Value::list([index; 200])),
        0 | 1 => index.into(),
        _ => Value::pair(index, 0_i64),
    }
}

fn index_of(position: &Value) -> usize {
    let number = position.members().and_then(|mut members| members.next()).unwrap_or(position.clone());
    number.as_int().unwrap() as usize
}

fn failure(halt: Halt) -> Failure {
    if let Halt::Cycle(cycle) = halt { Failure::Cycle(cycle) } else { Failure::Stopped }
}

impl LazyRules for Random {
    type Runner = Budget;
    type Error = Failure;

    fn budget(budget: &Budget) -> &Budget {
        budget
    }

    fn each_move(&self, budget: &mut Budget, from: &Value, visit: impl Visit<Self>) -> Result<Option<Value>, Failure> {
        if self.is_lazy[index_of(from)] {
            Ok(Some(Value::None))
        } else {
            self.each_member(budget, from, from, visit).map(|()| None)
        }
    }

    fn each_member(
        &self,
        budget: &mut Budget,
        from: &Value,
        _: &Value,
        mut visit: impl Visit<Self>,
    ) -> Result<(), Failure> {
        for &next in &self.moves[index_of(from)] {
            if visit(budget, position(next))? == ControlFlow::Break(()) {
                break;
            }
        }
        Ok(())
    }

    fn representative(&self, _: &mut Budget, _: &Value) -> Result<Option<Value>, Failure> {
        Ok(None)
    }

    fn may_share(&self, _: &Budget) -> bool {
        true
    }

    fn stop_of(_: &Failure) -> Option<Stop> {
        None
    }

    fn halted(&self, halt: Halt) -> Failure {
        failure(halt)
    }
}

impl LazyJudged for Random {
    fn mover(&self) -> Mover {
        match (&self.turns, &self.results) {
            (Some(_), _) => Mover::IsFixed,
            (None, Some(_)) => Mover::Matters,
            (None, None) => Mover::Negates,
        }
    }

    fn turn(&self, _: &mut Budget, position: &Value, alternating: Side) -> Result<Side, Failure> {
        Ok(self.mover_at(index_of(position), alternating))
    }

    fn score(&self, _: &mut Budget, position: &Value, to_move: Side) -> Result<Value, Failure> {
        Ok(self.ending(index_of(position), to_move))
    }
}

impl Rules for Random {
    type Error = Failure;

    fn moves(&mut self, from: &Value, moves: &mut Moves) -> Result<(), Failure> {
        moves.extend(self.moves[index_of(from)].iter().map(|&next| (position(next), Value::Int(1))));
        Ok(())
    }

    fn stop_of(_: &Failure) -> Option<Stop> {
        None
    }

    fn halted(&self, halt: Halt) -> Failure {
        failure(halt)
    }
}

impl Judged for Random {
    fn turn(&mut self, position: &Value) -> Result<Option<Side>, Failure> {
        Ok(self.turns.as_ref().map(|turns| turns[index_of(position)]))
    }

    fn score(&mut self, position: &Value, to_move: Side) -> Result<Value, Failure> {
        Ok(self.ending(index_of(position), to_move))
    }
}

fn retrograde(game: &Random, endless: Winner) -> (Graph, Retrograde) {
    let graph = Survey::graph_of(&mut game.clone(), &position(game.moves.len() - 1), &Budget::default()).unwrap();
    let ruling = |index: usize| Ruling {
        turn: game.turns.as_ref().map(|turns| turns[index]),
        result: game.moves[index]
            .is_empty()
            .then(|| Side::BOTH.map(|side| winner_of(&game.ending(index, game.mover_at(index, side))))),
    };
    let rulings: Vec<Ruling> = graph.positions().map(|position| ruling(index_of(&position))).collect();
    let analysis = Retrograde::of(&graph, &rulings, endless, &Budget::default()).unwrap();
    (graph, analysis)
}

/// It has room for about 200 entries, which is fewer than the larger games need.
fn small_table() -> Arc<Table> {
    Arc::new(Table::of_at_most(1))
}

#[test]
fn the_lazy_search_agrees_with_enumeration_and_retrograde_analysis() {
    for mut rng in seeds(400) {
        let size = rng.usize(1..400);
        let (mut game, budget) = (Random::new(&mut rng, size, false), &mut Budget::default());
        let (scores, start) = (game.scores(0), position(size - 1));
        let (graph, (_, analysis)) =
            (Graph::explore(&mut game, start.clone(), budget).unwrap(), retrograde(&game, None));
        for side in Side::BOTH {
            let listed = best_play(&graph, &mut game, side, budget).unwrap();
            assert_eq!(listed.score, scores[size - 1][side]);
            assert_eq!(analysis.winner(0, side), listed.winner());
        }
        for table in [small_table(), Arc::default()] {
            for (index, side) in [size - 1, rng.usize(..size), size - 1].map(|index| (index, Side::one_if(rng.bool())))
            {
                let score = AlphaBeta::new(&game, table.clone()).score(budget, &position(index), side).unwrap();
                assert_eq!(score, scores[index][side]);
            }
        }
    }
}

#[test]
fn threads_that_share_a_small_table_get_the_right_scores() {
    for mut rng in seeds(20) {
        let (game, table) = (Random::new(&mut rng, 500, false), small_table());
        let scores = game.scores(0);
        Budget::default().with_threads(3).on_all_threads(|thread| {
            for index in (thread..500).step_by(7) {
                let score =
                    AlphaBeta::new(&game, table.clone()).score(&mut Budget::default(), &position(index), Side::One);
                assert_eq!(score.unwrap(), scores[index][Side::One]);
            }
        });
    }
}

#[test]
fn a_small_table_forgets_the_cheapest_entries() {
    let (table, budget) = (small_table(), Budget::default());
    table.put(b"costly", [1, 2], 1 << 20, &budget);
    (0..100_000_i32).for_each(|number| table.put(&number.to_le_bytes(), [number, 0], 1, &budget));
    let kept: Vec<_> =
        (0..100_000_i32).filter_map(|number| Some((number, table.get(&number.to_le_bytes())?))).collect();
    assert!((1..1_000).contains(&kept.len()) && kept.iter().all(|(number, entry)| *entry == [*number, 0]));
    assert_eq!(table.get(b"costly"), Some([1, 2]));
}

#[test]
fn grundy_values_follow_their_definition() {
    for mut rng in seeds(100) {
        let size = rng.usize(1..500);
        let (game, mut values) = (Random::new(&mut rng, size, false), Vec::new());
        for moves in &game.moves {
            values.push(mex(moves.iter().map(|&next| values[next])));
        }
        let mut search = GrundySearch::new(game, false, if rng.bool() { small_table() } else { Arc::default() });
        for index in [size - 1, rng.usize(..size)] {
            assert_eq!(search.value(&mut Budget::default(), &position(index)).unwrap() as usize, values[index]);
        }
    }
}

#[test]
fn retrograde_analysis_agrees_with_a_fixed_point() {
    for mut rng in seeds(500) {
        let size = rng.usize(1..40);
        let game = Random::new(&mut rng, size, true);
        for (endless, score) in [(None, 0), (Some(Side::One), 1), (Some(Side::Two), -1)] {
            let ((graph, analysis), scores) = (retrograde(&game, endless), game.scores(score));
            for (node, position) in (0..).zip(graph.positions()) {
                assert_eq!(
                    Side::BOTH.map(|side| analysis.winner(node, side)),
                    scores[index_of(&position)].each_ref().map(winner_of)
                );
            }
        }
    }
}

#[test]
fn a_cycle_is_reported_or_makes_no_difference() {
    let (mut reported, mut avoided) = (0, 0);
    for mut rng in seeds(1_000) {
        let size = rng.usize(1..40);
        let (game, goal) = (Random::new(&mut rng, size, true), Goal::winning(Side::one_if(rng.bool())));
        match AlphaBeta::new(&game, small_table()).bound(
            &mut Budget::default(),
            &position(size - 1),
            Side::One,
            goal.clone(),
        ) {
            Ok(bound) => {
                avoided += 1;
                assert!(
                    (-1..=1).all(|endless| goal.favours(&game.scores(endless)[size - 1][0]) == goal.favours(&bound))
                );
            }
            Err(Failure::Cycle(cycle)) => {
                reported += 1;
                assert!(cycle.len() > 1 && cycle.first() == cycle.last());
                assert!(cycle.windows(2).all(|step| game.moves[index_of(&step[0])].contains(&index_of(&step[1]))));
            }
            Err(Failure::Stopped) => panic!("there is no limit"),
        }
    }
    assert!(reported > 50 && avoided > 50, "{reported} cycles were reported, and {avoided} searches ended");
}
