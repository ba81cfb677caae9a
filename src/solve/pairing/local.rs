//! A local search for a cover, with weights on the sets that stay unblocked (Morris's breakout method, 1993).
//!
//! It keeps disjoint choices. Each step picks an unblocked set, and makes the best choice that blocks it, in place of
//! those that hold its cells. It finds covers with some room to spare far sooner than SAT, and never shows that there
//! is none.

use fastrand::Rng;
use smallvec::SmallVec;

use super::cover::Cover;
use crate::budget::{Limited, Meter};

/// A choice that was undone is not made again for so many steps.
const TABU_STEPS: u64 = 3;
/// The weights are halved once they have grown by so much for each set.
const MEAN_WEIGHT: i64 = 30;

pub struct LocalSearch<'a> {
    cover: &'a Cover,
    /// For each set, the choices that block it.
    blockers: Vec<Vec<u32>>,
    /// For each cell, the choice that holds it.
    holders: Vec<Option<u32>>,
    /// For each set, how many of the choices that are made block it, and the sum of their indices.
    blocked_by: Vec<(u32, u64)>,
    unblocked: Vec<u32>,
    weights: Vec<i64>,
    added_weight: i64,
    /// For each choice, the step at which it was last undone.
    undone_at: Vec<u64>,
    step: u64,
    rng: Rng,
}

impl<'a> LocalSearch<'a> {
    pub fn new(cover: &'a Cover, rng: Rng) -> Self {
        Self {
            cover,
            blockers: cover.items().split_off(cover.cells),
            holders: vec![None; cover.cells],
            blocked_by: vec![(0, 0); cover.sets],
            unblocked: (0..cover.sets as u32).collect(),
            weights: vec![1; cover.sets],
            added_weight: 0,
            undone_at: vec![0; cover.choices.len()],
            step: TABU_STEPS,
            rng,
        }
    }

    /// Goes on for about so much work. A cover is given as a model of [`Cover::formula`].
    pub fn run(&mut self, work: u64, meter: &mut Meter) -> Limited<Option<Vec<bool>>> {
        let end = meter.work.saturating_add(work);
        while let Some(set) = self.some_unblocked_set() {
            if meter.work > end {
                return Ok(None);
            }
            meter.spend(1 + self.blockers[set].len())?;
            self.step += 1;
            if let Some(choice) = self.best_blocker(set) {
                self.make(choice);
            }
            self.raise_weight(set);
        }
        let mut model = vec![false; self.cover.choices.len() + 1];
        for &choice in self.holders.iter().flatten() {
            model[choice as usize + 1] = true;
        }
        Ok(Some(model))
    }

    /// Sets that have been blocked leave the list only when they are drawn.
    fn some_unblocked_set(&mut self) -> Option<usize> {
        while !self.unblocked.is_empty() {
            let index = self.rng.usize(..self.unblocked.len());
            let set = self.unblocked[index] as usize;
            if self.blocked_by[set].0 == 0 {
                return Some(set);
            }
            self.unblocked.swap_remove(index);
        }
        None
    }

    /// Of equally good choices, the one that was undone longest ago.
    fn best_blocker(&self, set: usize) -> Option<u32> {
        let allowed =
            self.blockers[set].iter().filter(|&&choice| self.undone_at[choice as usize] + TABU_STEPS < self.step);
        allowed.copied().max_by_key(|&choice| (self.gain(choice), self.step - self.undone_at[choice as usize]))
    }

    /// The choices that hold the cells of another.
    fn rivals(&self, choice: u32) -> SmallVec<[u32; 4]> {
        let mut rivals = SmallVec::new();
        for &cell in &self.cover.choices[choice as usize].cells {
            if let Some(holder) = self.holders[cell as usize].filter(|holder| !rivals.contains(holder)) {
                rivals.push(holder);
            }
        }
        rivals
    }

    /// The weight that a choice would block, less the weight that only one of its rivals blocks.
    fn gain(&self, choice: u32) -> i64 {
        let rivals = self.rivals(choice);
        let mut gain = 0;
        for &set in &self.cover.choices[choice as usize].blocks {
            let (count, sum) = self.blocked_by[set as usize];
            if count == 0 || count == 1 && rivals.contains(&(sum as u32)) {
                gain += self.weights[set as usize];
            }
        }
        for rival in rivals {
            let blocks = self.cover.choices[rival as usize].blocks.iter().map(|&set| set as usize);
            gain -= blocks.filter(|&set| self.blocked_by[set].0 == 1).map(|set| self.weights[set]).sum::<i64>();
        }
        gain
    }

    fn make(&mut self, choice: u32) {
        let (made, rivals) = (&self.cover.choices[choice as usize], self.rivals(choice));
        for &set in &made.blocks {
            let (count, sum) = &mut self.blocked_by[set as usize];
            (*count, *sum) = (*count + 1, *sum + u64::from(choice));
        }
        for rival in rivals {
            self.undo(rival);
        }
        for &cell in &made.cells {
            self.holders[cell as usize] = Some(choice);
        }
    }

    fn undo(&mut self, choice: u32) {
        let undone = &self.cover.choices[choice as usize];
        for &cell in &undone.cells {
            self.holders[cell as usize] = None;
        }
        for &set in &undone.blocks {
            let (count, sum) = &mut self.blocked_by[set as usize];
            (*count, *sum) = (*count - 1, *sum - u64::from(choice));
            if *count == 0 {
                self.unblocked.push(set);
            }
        }
        self.undone_at[choice as usize] = self.step;
    }

    fn raise_weight(&mut self, set: usize) {
        self.weights[set] += 1;
        self.added_weight += 1;
        if self.added_weight > MEAN_WEIGHT * self.weights.len() as i64 {
            self.weights.iter_mut().for_each(|weight| *weight = (*weight + 1) / 2);
            self.added_weight = 0;
        }
    }
}
