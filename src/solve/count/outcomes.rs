//! Who wins: under best play, in how many plays, and under random play.
//!
//! Where turns alternate, one position can arise with either side to move, so each summary is kept for both.

use std::cmp::Ordering;

use num_bigint::BigUint;
use num_rational::BigRational;

use super::plays::add_weighted;
use crate::budget::Budget;
use crate::model::{Side, Value};
use crate::solve::rules::{Graph, Judged};

/// What best play brings from a position.
#[derive(Clone, Default)]
pub struct Standing {
    pub score: Value,
    /// The number of moves when the winner hurries and the loser stalls.
    pub duration: usize,
}

impl Standing {
    pub fn winner(&self) -> Option<Side> {
        winner_of(&self.score)
    }

    /// Which of two standings a side would rather move to.
    pub fn compare_for(&self, mover: Side, other: &Self) -> Ordering {
        let by_score = if mover == Side::One { self.score.cmp(&other.score) } else { other.score.cmp(&self.score) };
        let by_length = self.duration.cmp(&other.duration);
        by_score.then(if self.winner() == Some(mover) { by_length.reverse() } else { by_length })
    }

    fn at_the_end(score: Value) -> Self {
        Self { score, duration: 0 }
    }

    fn before(mover: Side, moves: &[(&Self, &Value)]) -> Self {
        let best = moves.iter().map(|(standing, _)| *standing).max_by(|a, b| a.compare_for(mover, b));
        best.map(|best| Self { score: best.score.clone(), duration: best.duration + 1 }).unwrap_or_default()
    }
}

/// Side one wins with a positive score, and 0 is a draw.
pub fn winner_of(score: &Value) -> Option<Side> {
    match score.cmp(&Value::Int(0)) {
        Ordering::Equal => None,
        sign => Some(Side::one_if(sign.is_gt())),
    }
}

/// The index of side one's wins, side two's and draws.
fn slot(score: &Value) -> usize {
    winner_of(score).map_or(2, |side| side as usize)
}

/// Folds with `end` at final positions, and with `choose` for the mover elsewhere.
fn fold_judged<R: Judged, S: Clone + Default>(
    graph: &Graph,
    rules: &mut R,
    (starter, budget): (Side, &Budget),
    end: impl Fn(Value) -> S,
    choose: impl Fn(Side, &[(&S, &Value)]) -> S,
) -> Result<S, R::Error> {
    let both = graph.fold(budget, |node, moves, _| summarise(rules, &graph.position(node), moves, &end, &choose))?;
    Ok(both[starter].clone())
}

/// The summary of one position for each side to move, from those of its moves.
fn summarise<R: Judged, S: Clone>(
    rules: &mut R,
    position: &Value,
    moves: &[(&[S; 2], &Value)],
    end: impl Fn(Value) -> S,
    choose: impl Fn(Side, &[(&S, &Value)]) -> S,
) -> Result<[S; 2], R::Error> {
    let turn = rules.turn(position)?;
    let mut for_side = |side: Side| -> Result<S, R::Error> {
        if moves.is_empty() {
            return rules.score(position, side).map(&end);
        }
        Ok(choose(side, &moves.iter().map(|(after, weight)| (&after[!side], *weight)).collect::<Vec<_>>()))
    };
    Ok(match turn {
        Some(side) => for_side(side).map(|summary| [summary.clone(), summary])?,
        None => [for_side(Side::One)?, for_side(Side::Two)?],
    })
}

/// The standing of the start.
pub fn best_play<R: Judged>(
    graph: &Graph,
    rules: &mut R,
    starter: Side,
    budget: &Budget,
) -> Result<Standing, R::Error> {
    fold_judged(graph, rules, (starter, budget), Standing::at_the_end, Standing::before)
}

/// What best play brings from each position, for each side to move.
pub fn standings<R: Judged>(graph: &Graph, rules: &mut R, budget: &Budget) -> Result<Vec<[Standing; 2]>, R::Error> {
    budget.reserve(graph.size(), size_of::<[Standing; 2]>())?;
    let mut all = vec![<[Standing; 2]>::default(); graph.size()];
    graph.fold(budget, |node, moves, _| {
        all[node as usize] = summarise(rules, &graph.position(node), moves, Standing::at_the_end, Standing::before)?;
        Ok::<_, R::Error>(all[node as usize].clone())
    })?;
    Ok(all)
}

/// The numbers of plays that side one wins, that side two wins, and that are drawn.
pub fn results<R: Judged>(
    graph: &Graph,
    rules: &mut R,
    starter: Side,
    budget: &Budget,
) -> Result<[BigUint; 3], R::Error> {
    let end = |score| std::array::from_fn(|result| (result == slot(&score)).into());
    fold_judged(graph, rules, (starter, budget), end, |_, moves: &[(&[BigUint; 3], _)]| {
        let mut totals = <[BigUint; 3]>::default();
        for (counts, weight) in moves {
            totals.iter_mut().zip(*counts).for_each(|(total, count)| add_weighted(total, count, weight));
        }
        totals
    })
}

/// Which of the three results occur in some play.
pub fn possible_results<R: Judged>(
    graph: &Graph,
    rules: &mut R,
    starter: Side,
    budget: &Budget,
) -> Result<[bool; 3], R::Error> {
    let end = |score| std::array::from_fn(|result| result == slot(&score));
    fold_judged(graph, rules, (starter, budget), end, |_, moves: &[(&[bool; 3], _)]| {
        std::array::from_fn(|result| moves.iter().any(|(possible, _)| possible[result]))
    })
}

/// The probabilities of the three results when every move is equally likely.
pub fn odds<R: Judged>(
    graph: &Graph,
    rules: &mut R,
    starter: Side,
    budget: &Budget,
) -> Result<[BigRational; 3], R::Error> {
    let end = |score| std::array::from_fn(|result| BigRational::from_integer(u8::from(result == slot(&score)).into()));
    fold_judged(graph, rules, (starter, budget), end, |_, moves: &[(&[BigRational; 3], &Value)]| {
        let weights: Vec<_> = moves.iter().map(|(_, weight)| weight.to_bigint().unwrap_or_default()).collect();
        let total: num_bigint::BigInt = weights.iter().sum();
        std::array::from_fn(|result| {
            moves.iter().zip(&weights).map(|((odds, _), weight)| &odds[result] * weight).sum::<BigRational>() / &total
        })
    })
}
