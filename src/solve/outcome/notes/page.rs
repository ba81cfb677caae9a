//! A page of notes, as state folders store it.
//!
//! The keys of positions and the hashes of failures are part of this format. If either comes to be computed in another
//! way, old pages no longer help, and the test of the sample folder fails.

use serde::{Deserialize, Serialize};

use crate::model::Vertex;
use crate::model::bits::Bits;
use crate::solve::outcome::status::{ProofNumbers, Reason, Solution, Status};
use crate::solve::outcome::table::Entry;

#[derive(Default, Serialize, Deserialize)]
pub struct Page {
    /// The steps of search since the author's last page.
    pub steps: u64,
    pub positions: Vec<PositionNote>,
    /// Where the search for patterns found nothing.
    pub failures: Vec<u64>,
    /// The symmetries that this page's patterns use.
    pub symmetries: Vec<Vec<Vertex>>,
    /// Each with a number that its author gives no other. The parts of a pattern come before it.
    pub patterns: Vec<(usize, PatternNote)>,
    /// The numbers of the patterns that took much work. The others are their parts.
    pub costly: Vec<usize>,
}

/// A key in two halves, the steps that it took, and what is known.
#[derive(Serialize, Deserialize)]
pub struct PositionNote([u64; 2], u32, StatusNote);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StatusNote {
    Open(f32, f32),
    Proved(SetNote, Reason),
    Disproved(SetNote, Reason),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PatternNote {
    Edge(u32, Vertex),
    /// The move, and each case's pattern and spoilers.
    Move(Vertex, Vec<(usize, SetNote)>),
    /// The index of a symmetry in the page, and the original.
    Image(usize, usize),
}

/// The words of a set of vertices, without the last ones that are zero.
#[derive(Serialize, Deserialize)]
pub struct SetNote(Vec<u64>);

impl SetNote {
    pub fn of<const WORDS: usize>(set: Bits<WORDS>) -> Self {
        Self(set.words()[..set.end().div_ceil(64)].to_vec())
    }

    pub fn set<const WORDS: usize>(&self) -> Option<Bits<WORDS>> {
        let mut words = [0; WORDS];
        words.get_mut(..self.0.len())?.copy_from_slice(&self.0);
        Some(Bits::of_words(words))
    }
}

impl PositionNote {
    pub fn of<const WORDS: usize>(entry: &Entry<WORDS>) -> Self {
        let status = match entry.status {
            Status::Open(numbers) => StatusNote::Open(numbers.proof, numbers.disproof),
            Status::Solved(Solution::Proved { zone, by }) => StatusNote::Proved(SetNote::of(zone), by),
            Status::Solved(Solution::Disproved { zone, by }) => StatusNote::Disproved(SetNote::of(zone), by),
        };
        Self(entry.key, entry.work, status)
    }

    pub fn entry<const WORDS: usize>(&self) -> Option<Entry<WORDS>> {
        let Self(key, work, status) = self;
        let status = match *status {
            StatusNote::Open(proof, disproof) => {
                Status::Open(Some(ProofNumbers { proof, disproof }).filter(|numbers| numbers.are_positive())?)
            }
            StatusNote::Proved(ref zone, by) => Status::Solved(Solution::Proved { zone: zone.set()?, by }),
            StatusNote::Disproved(ref zone, by) => Status::Solved(Solution::Disproved { zone: zone.set()?, by }),
        };
        Some(Entry { key: *key, status, work: *work })
    }
}
