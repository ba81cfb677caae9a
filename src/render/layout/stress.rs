//! A layout in which distances are close to those in the graph, by the stochastic descent of Zheng, Pawar and Goodman.

use fastrand::Rng;

use super::geometry::distance;
use super::{Edge, distances, least_gap, neighbors};
use crate::budget::checkpoint;
use crate::render::scene::{At, between};

/// The step shrinks by this factor in each round, until it is this small.
const COOLING: f64 = 0.85;
const LAST_STEP: f64 = 0.002;
/// A small graph starts from several seeds.
const MAX_STARTS: usize = 8;
const PAIRS_FOR_STARTS: usize = 20_000;

/// Two vertices, and how far apart they should be.
type Spring = (usize, usize, f64);

/// The vertices are about `spacing` apart or more, where the edges can be up to twice as long as usual for that.
pub fn layout(size: usize, edges: &[Edge], spacing: f64) -> Vec<At> {
    let mut springs = springs(size, edges);
    let starts = (PAIRS_FOR_STARTS / springs.len().max(1)).clamp(1, MAX_STARTS);
    let layouts: Vec<Vec<At>> =
        (0..starts as u64).map(|seed| descend(size, &mut springs, Rng::with_seed(seed))).collect();
    let best = layouts.into_iter().min_by(|a, b| stress(a, &springs).total_cmp(&stress(b, &springs)));
    let places = levelled(best.unwrap_or_default());
    let scale = spacing * least_gap(&places).recip().clamp(1.5, 3.0);
    places.into_iter().map(|at| at.map(|length| scale * length)).collect()
}

fn springs(size: usize, edges: &[Edge]) -> Vec<Spring> {
    let neighbors = neighbors(size, edges);
    let all: Vec<Vec<Option<usize>>> = (0..size).map(|vertex| distances(&neighbors, vertex)).collect();
    let apart = 1 + all.iter().flatten().flatten().max().unwrap_or(&0);
    let pairs = (0..size).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| (a, b, all[a][b].unwrap_or(apart) as f64)).collect()
}

fn descend(size: usize, springs: &mut [Spring], mut rng: Rng) -> Vec<At> {
    let mut places: Vec<At> = (0..size).map(|_| [rng.f64(), rng.f64()]).collect();
    let mut step = springs.iter().map(|&(.., length)| length * length).fold(1.0, f64::max);
    while step > LAST_STEP {
        rng.shuffle(springs);
        for &(a, b, length) in &*springs {
            checkpoint(16);
            let now = distance(places[a], places[b]).max(1e-9);
            let share = (step / (length * length)).min(1.0) * (now - length) / (2.0 * now);
            (places[a], places[b]) = (between(places[a], places[b], share), between(places[b], places[a], share));
        }
        step *= COOLING;
    }
    places
}

fn stress(places: &[At], springs: &[Spring]) -> f64 {
    springs.iter().map(|&(a, b, length)| (distance(places[a], places[b]) / length - 1.0).powi(2)).sum()
}

/// Turns the places so that they spread most from left to right.
fn levelled(places: Vec<At>) -> Vec<At> {
    let centre = [0, 1].map(|axis| places.iter().map(|at| at[axis]).sum::<f64>() / places.len() as f64);
    let places: Vec<At> = places.iter().map(|at| [at[0] - centre[0], at[1] - centre[1]]).collect();
    let moment = |a: usize, b: usize| places.iter().map(|at| at[a] * at[b]).sum::<f64>();
    let (sine, cosine) = ((2.0 * moment(0, 1)).atan2(moment(0, 0) - moment(1, 1)) / 2.0).sin_cos();
    places.iter().map(|&[x, y]| [x * cosine + y * sine, y * cosine - x * sine]).collect()
}
