//! A stretch of a family's members. A family cannot be paused, so each stretch may walk it from its start again.

use std::time::Instant;

use couplet::Handle;

pub struct Batch {
    started: Instant,
    /// When the first member came.
    first: Option<Instant>,
    pub members: Vec<Handle>,
}

impl Batch {
    pub fn start() -> Self {
        Self { started: Instant::now(), first: None, members: Vec::new() }
    }

    /// Returns the number of members so far.
    pub fn add(&mut self, member: Handle) -> usize {
        self.first.get_or_insert_with(Instant::now);
        self.members.push(member);
        self.members.len()
    }

    /// Whether to hand over what there is. Looking ahead for as long as the first member took makes the walks double
    /// in length, and never waits long for a member that nobody has asked for.
    pub fn is_due(&self) -> bool {
        self.first.is_some_and(|first| first.elapsed() > first - self.started)
    }
}
