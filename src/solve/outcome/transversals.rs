//! The minimal transversals of a board: the least sets of vertices that meet every edge. The algorithm is MMCS
//! (Murakami and Uno, 2014), with a look ahead for dead ends.

use crate::budget::{Budget, Limited, Meter};
use crate::model::bits::Bits;
use crate::model::{Hypergraph, Vertex};

const WORDS: usize = 4;
/// A larger board counts as having too many.
const MAX_VERTICES: usize = 64 * WORDS;
/// Looking at so many edges takes about as long as a step of the engine.
const LOOKS_IN_A_STEP: u64 = 1_024;

type Set = Bits<WORDS>;

pub enum Listing {
    All(Vec<Vec<Vertex>>),
    TooMany,
    OutOfEffort,
}

struct Lister {
    found: Vec<Set>,
    most: usize,
    meter: Meter,
    most_looks: u64,
}

/// A set that may grow into a minimal transversal.
struct Partial {
    chosen: Set,
    /// The edges that it misses.
    unmet: Vec<Set>,
    /// For each of its vertices, the edges in which that is its only one. In a minimal transversal each has some.
    critical: Vec<Vec<Set>>,
}

/// Lists them if there are at most so many, and `effort` steps are enough.
pub fn minimal_transversals(board: &Hypergraph, most: usize, effort: u64, budget: &Budget) -> Limited<Listing> {
    if board.size() > MAX_VERTICES || budget.reserve(board.size() * board.edges().len(), size_of::<Set>()).is_err() {
        return Ok(Listing::TooMany);
    }
    let most_looks = effort.saturating_mul(LOOKS_IN_A_STEP);
    let mut lister = Lister { found: Vec::new(), most, meter: budget.meter(), most_looks };
    let unmet = board.edges().iter().map(|edge| Set::of(edge.iter().copied())).collect();
    let empty = Partial { chosen: Set::EMPTY, unmet, critical: Vec::new() };
    let given_up = lister.extend(&empty, Set::of(0..board.size() as Vertex))?;
    Ok(given_up.unwrap_or_else(|| Listing::All(lister.found.iter().map(|set| set.iter().collect()).collect())))
}

impl Partial {
    fn with(&self, vertex: Vertex) -> Self {
        let missing = |edges: &Vec<Set>| edges.iter().copied().filter(|edge| !edge.has(vertex)).collect();
        let (met, unmet) = self.unmet.iter().partition(|edge| edge.has(vertex));
        Self {
            chosen: self.chosen.with(vertex),
            unmet,
            critical: self.critical.iter().map(missing).chain([met]).collect(),
        }
    }
}

impl Lister {
    /// Lists the minimal transversals that add `candidates` to a set, and says so if it gives up.
    fn extend(&mut self, partial: &Partial, mut candidates: Set) -> Limited<Option<Listing>> {
        if partial.unmet.is_empty() {
            self.found.push(partial.chosen);
            return Ok((self.found.len() > self.most).then_some(Listing::TooMany));
        } else if self.meter.work > self.most_looks {
            return Ok(Some(Listing::OutOfEffort));
        }
        for edges in &partial.critical {
            self.meter.spend(64 + 2 * edges.len())?;
            candidates = candidates - edges.iter().fold(candidates, |common, &edge| common & edge);
        }
        for edges in &partial.critical {
            if !self.can_spare_one(edges, &partial.unmet, candidates)? {
                return Ok(None);
            }
        }
        // Each transversal is listed under the last vertex that it has in this edge.
        self.meter.spend(2 * partial.unmet.len())?;
        let choices = partial.unmet.iter().map(|&edge| edge & candidates).min_by_key(Set::len).unwrap_or(Set::EMPTY);
        candidates = candidates - choices;
        for vertex in choices.iter() {
            if let Some(given_up) = self.extend(&partial.with(vertex), candidates)? {
                return Ok(Some(given_up));
            }
            candidates.insert(vertex);
        }
        Ok(None)
    }

    /// Whether the candidates outside one of the `critical` edges still meet all `unmet` ones.
    fn can_spare_one(&mut self, critical: &[Set], unmet: &[Set], candidates: Set) -> Limited<bool> {
        for &spared in critical {
            let missed = unmet.iter().position(|edge| !edge.meets(candidates - spared));
            self.meter.spend(1 + missed.unwrap_or(unmet.len()))?;
            if missed.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::{Listing, minimal_transversals};
    use crate::budget::Budget;
    use crate::solve::testing::{random_board, seeds};

    #[test]
    fn the_list_is_that_of_trying_every_set() {
        for mut rng in seeds(300) {
            let (size, edges) = (rng.usize(..=9), rng.usize(..=80));
            let board = random_board(&mut rng, size, edges, usize::from(edges % 8 > 0) * 2..=6);
            let meets_all =
                |set: u32| board.edges().iter().all(|edge| edge.iter().any(|vertex| set >> vertex & 1 == 1));
            let is_minimal =
                |&set: &u32| (0..size).all(|vertex| set >> vertex & 1 == 0 || !meets_all(set ^ 1 << vertex));
            let expected: Vec<u32> = (0..1 << size).filter(|&set| meets_all(set)).filter(is_minimal).collect();
            let list = |most| minimal_transversals(&board, most, u64::MAX, &Budget::default()).unwrap();
            let Listing::All(found) = list(expected.len()) else { panic!("the list is not too long") };
            let mut found: Vec<u32> = found.iter().map(|set| set.iter().map(|vertex| 1 << vertex).sum()).collect();
            found.sort_unstable();
            assert_eq!(found, expected);
            assert!(expected.is_empty() || matches!(list(expected.len() - 1), Listing::TooMany));
        }
    }
}
