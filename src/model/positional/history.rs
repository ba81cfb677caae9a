//! The moves that led to a position. Only figures look at them, so they take no part in equality.

use super::Turns;
use crate::model::Value;

/// For each move, or each offer with the choice from it, the cells that it gave to a side.
#[derive(Clone, Default)]
pub struct History {
    rounds: imbl::Vector<Vec<Value>>,
    /// Whether the last round is an offer that has yet to be answered.
    is_offer_open: bool,
}

impl History {
    /// The history after a legal move, which `is_set` of cells or else one cell.
    pub fn after(&self, chosen: &Value, is_set: bool, turns: Turns<'_>) -> Self {
        let mut rounds = self.rounds.clone();
        if !self.is_offer_open {
            rounds.push_back(chosen.to_slice().filter(|_| is_set).map_or(vec![chosen.clone()], |cells| cells.to_vec()));
        }
        Self { rounds, is_offer_open: is_set && turns.picker().is_some() }
    }

    /// Each cell with the number of its round, from 1.
    pub fn numbers(&self) -> impl Iterator<Item = (&Value, usize)> {
        self.rounds.iter().zip(1..).flat_map(|(cells, number)| cells.iter().map(move |cell| (cell, number)))
    }
}
