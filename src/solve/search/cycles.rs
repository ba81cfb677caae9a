//! Noticing that a depth-first search has come back to a position.
//!
//! The search marks nothing, so that tables can be shared and can forget. It uses only results that it has proved, so
//! a cycle cannot mislead it, and can only draw it deeper and deeper. The path is looked at whenever it has doubled.

use hashbrown::HashMap;

use crate::model::Value;

pub(super) struct CycleWatch {
    next_depth: usize,
}

impl Default for CycleWatch {
    fn default() -> Self {
        Self { next_depth: 64 }
    }
}

impl CycleWatch {
    /// The first cycle on the path, if this is a time to look and one shows. Its last position is the first again.
    #[inline]
    pub fn cycle_in<T>(&mut self, path: &[T], position: impl Fn(&T) -> &Value) -> Option<Vec<Value>> {
        if path.len() < self.next_depth {
            return None;
        }
        self.next_depth *= 2;
        // The end of the path may be on a detour from the cycle, but the middle cannot always be.
        let recurs = |place: usize| path.iter().filter(|step| position(step) == position(&path[place])).count() > 1;
        if recurs(path.len() - 1) || recurs(path.len() / 2) { first_cycle(path, position) } else { None }
    }
}

#[cold]
pub(super) fn first_cycle<T>(path: &[T], position: impl Fn(&T) -> &Value) -> Option<Vec<Value>> {
    let mut places = HashMap::new();
    for (place, step) in path.iter().enumerate() {
        if let Some(earlier) = places.insert(position(step), place) {
            return Some(path[earlier..=place].iter().map(|step| position(step).clone()).collect());
        }
    }
    None
}
