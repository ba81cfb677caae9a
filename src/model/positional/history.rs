//! The moves that led to a position. Only figures look at them, so they take no part in equality.

use std::sync::Arc;

use super::Turns;
use crate::model::Value;

#[derive(Clone, Default)]
pub struct History(Arc<Rounds>);

#[derive(Default)]
struct Rounds {
    /// For each move, or each offer with the choice from it, the cells that it gave to a side.
    cells: imbl::Vector<Vec<Value>>,
    /// Whether the last round is an offer that has yet to be answered.
    is_offer_open: bool,
}

impl History {
    /// The history after a legal move, which `is_set` of cells or else one cell.
    pub fn after(&self, chosen: &Value, is_set: bool, turns: Turns<'_>) -> Self {
        let mut cells = self.0.cells.clone();
        if !self.0.is_offer_open {
            cells.push_back(chosen.to_slice().filter(|_| is_set).map_or(vec![chosen.clone()], |set| set.to_vec()));
        }
        Self(Arc::new(Rounds { cells, is_offer_open: is_set && turns.picker().is_some() }))
    }

    /// Each cell with the number of its round, from 1.
    pub fn numbers(&self) -> impl Iterator<Item = (&Value, usize)> {
        self.0.cells.iter().zip(1..).flat_map(|(cells, number)| cells.iter().map(move |cell| (cell, number)))
    }
}
