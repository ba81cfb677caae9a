//! Initial proof numbers: first guesses at how hard each move is to prove and to refute.
//!
//! Moves that change the potential most are tried first, and a high potential favours the builder. The guesses steer
//! the search and never decide it, so any positive numbers would be sound.

use smallvec::{SmallVec, smallvec};

use super::children::MoverNumbers;
use super::weights::{FEATURES, Weights};
use crate::budget::make_room;
use crate::model::bits::{Bits, pace};
use crate::model::{Move, Side};
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::logarithm;
use crate::solve::outcome::position::Position;
use crate::solve::outcome::status::ProofNumbers;
use crate::solve::outcome::threats::{completions, near_completions};

type PerVertex = SmallVec<[f32; 64]>;

/// No move is taken to be less work than 2^-15.
#[inline(always)]
fn exp2(x: f32) -> f32 {
    logarithm::exp2(x.max(-15.0))
}

/// A potential can be zero.
#[inline(always)]
fn log2(x: f32) -> f32 {
    logarithm::log2(x.max(1e-3))
}

/// What some edges weigh, when each vertex that an edge lacks divides its weight by the same factor.
struct Potential {
    /// Over the edges through each vertex.
    at: PerVertex,
    /// For each vertex, how much other weight crosses its edges.
    crossing: PerVertex,
    total: f32,
}

impl Potential {
    #[inline(always)]
    fn of<const WORDS: usize>(edges: &[Bits<WORDS>], vertices: usize, by_size: &[f32], with_crossings: bool) -> Self {
        let mut potential = Self { at: smallvec![0.0; vertices], crossing: smallvec![0.0; vertices], total: 0.0 };
        let (at, crossing) = (&mut potential.at[..], &mut potential.crossing[..]);
        let weight = |edge: &Bits<WORDS>| by_size[(edge.len() as usize).min(by_size.len() - 1)];
        for edge in edges {
            let weight = weight(edge);
            for vertex in edge.iter() {
                at[vertex as usize] += weight;
            }
            potential.total += weight;
        }
        for edge in if with_crossings { edges } else { &[] } {
            let (weight, mut others) = (weight(edge), 0.0);
            for vertex in edge.iter() {
                others += at[vertex as usize] - weight;
            }
            for vertex in edge.iter() {
                crossing[vertex as usize] += weight * (others - (at[vertex as usize] - weight));
            }
        }
        potential
    }
}

/// The potentials of both sides' edges.
struct Potentials {
    winning: Potential,
    opponent: Potential,
}

impl Goal {
    /// A defender `is_pressed` if a pass would lose to a threat sequence.
    #[inline(always)]
    pub fn initial_numbers<const WORDS: usize>(
        &self,
        position: &Position<WORDS>,
        mover: Side,
        moves: &[Move],
        is_pressed: bool,
    ) -> Vec<ProofNumbers> {
        let (attacks, vertices) = (mover == self.attacker, position.free.end());
        let weights = self.heuristic.weights(attacks);
        let potentials = Potentials {
            winning: Potential::of(&position.winning_sets, vertices, &self.weight_by_size, weights.crossing != 0.0),
            opponent: Potential::of(&position.opponent_sets, vertices, &self.weight_by_size, false),
        };
        make_room(moves.len(), 64);
        let (mut merits, mut best, mut scale) = (PerVertex::new(), f32::MIN, 1e-30_f32);
        for &chosen in moves {
            let merit = self.merit(position, chosen, attacks, weights, &potentials);
            (best, scale) = (best.max(merit), scale.max(merit.abs()));
            merits.push(merit);
        }
        let threatening = near_completions(if attacks { &position.winning_sets } else { &position.opponent_sets });
        let (width, size) = (log2(moves.len() as f32) - 4.0, log2(position.winning_sets.len() as f32) - 5.0);
        // Whether the move raises the potential of the winning sets, or lowers it.
        let gain = match (self.extra_vertex_never_hurts(), attacks) {
            (false, _) => 0.0,
            (true, true) => 1.0,
            (true, false) => -1.0,
        };
        let Potentials { winning, opponent } = &potentials;
        let mut numbers = Vec::with_capacity(moves.len());
        for (chosen, merit) in moves.iter().zip(merits) {
            pace::<WORDS>(1);
            let vertex = chosen.vertices().next().unwrap_or_default();
            let features: [f32; FEATURES] = [
                1.0,
                log2((winning.total + gain * winning.at[vertex as usize]) / 1.5),
                (best - merit) / scale,
                width,
                size,
                f32::from(threatening.has(vertex)),
                f32::from(is_pressed),
                log2(opponent.total - gain * opponent.at[vertex as usize] + 1.0),
            ];
            numbers.push(ProofNumbers {
                proof: work(&weights.proof, &features),
                disproof: work(&weights.disproof, &features),
            });
        }
        numbers
    }

    /// How good a move looks to the mover.
    #[inline(always)]
    fn merit<const WORDS: usize>(
        &self,
        position: &Position<WORDS>,
        chosen: Move,
        attacks: bool,
        weights: &Weights,
        Potentials { winning, opponent }: &Potentials,
    ) -> f32 {
        match chosen {
            // Where edges lose, a side keeps away from all of them, and most from its own.
            Move::Take(vertex) if self.builder != self.attacker => {
                let (winning, opponent) = (winning.at[vertex as usize], opponent.at[vertex as usize]);
                -(winning + opponent + if attacks { opponent } else { winning })
            }
            Move::Take(vertex) => {
                winning.at[vertex as usize]
                    + weights.crossing * winning.crossing[vertex as usize]
                    + weights.opponent * opponent.at[vertex as usize]
            }
            // The edges that hold both vertices are lost to the builder, and Chooser gets the better vertex.
            Move::Offer(offer) => {
                pace::<WORDS>(position.winning_sets.len());
                let [a, b] = offer.as_pair();
                let shared = position.winning_sets.iter().filter(|edge| edge.has(a) && edge.has(b));
                let both: f32 = shared.map(|edge| exp2(1.0 - edge.len() as f32)).sum();
                let (a, b) = (winning.at[a as usize], winning.at[b as usize]);
                a.min(b) + if attacks { -both } else { both - (a - b).abs() }
            }
        }
    }

    /// The legal move that completes an edge, or blocks one, or else has the best initial numbers.
    pub fn likely_move<const WORDS: usize>(
        &self,
        position: &Position<WORDS>,
        mover: Side,
        legal: &[Move],
    ) -> Option<Move> {
        let [own, enemy] = self.edges_of(mover, position);
        if self.extra_vertex_never_hurts()
            && let Some(vertex) = completions(own).first().or(completions(enemy).first())
            && legal.contains(&Move::Take(vertex))
        {
            return Some(Move::Take(vertex));
        }
        let numbers = self.initial_numbers(position, mover, legal, false);
        let costs = numbers.into_iter().map(|numbers| MoverNumbers::new(numbers, mover == self.attacker).to_win);
        let (chosen, _) = legal.iter().zip(costs).min_by(|(_, one), (_, other)| one.total_cmp(other))?;
        Some(*chosen)
    }
}

#[inline(always)]
fn work(factors: &[f32; FEATURES], features: &[f32; FEATURES]) -> f32 {
    exp2(factors.iter().zip(features).map(|(factor, feature)| factor * feature).sum())
}
