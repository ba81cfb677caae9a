//! Answering all the opponent's moves with few cases.
//!
//! The strongest move that has no answer yet gets a plan of its own, which is then tried against the other moves.

use super::orbits::Orbit;
use super::plan::{CASE, Fork, Link, Node};
use super::replay::{Replay, STEPS_TO_TRY};
use super::rules::{Position, set_of};
use super::search::{Search, less};
use crate::budget::{Limited, before_growth, sort, sort_by};
use crate::model::Action;
use crate::model::bits::Bits;

/// Up to symmetry, so many moves are clearer by name than as "anything else".
const FEW_ORBITS: usize = 3;

/// A plan, and for each of the opponent's moves whether it answers that.
struct Answer {
    link: Link,
    covers: Vec<bool>,
}

impl Answer {
    fn meets(&self, orbit: &Orbit) -> bool {
        orbit.members.iter().any(|&member| self.covers[member])
    }
}

impl<const WORDS: usize> Search<'_, WORDS> {
    /// The cases for a position in which the opponent has a free choice, if they cost less than a bound.
    pub fn fork(&mut self, at: &Position<WORDS>, mut bound: u64) -> Limited<Option<Link>> {
        let (rules, mut answers) = (self.rules, Vec::<Answer>::new());
        if bound <= CASE {
            return Ok(None);
        }
        let replies = rules.ranked_moves(at);
        let orbits = self.symmetries.orbits(rules, at, &replies, self.budget)?;
        for orbit in &orbits {
            rules.spend(answers.len() * orbit.members.len());
            if answers.iter().any(|answer| answer.meets(orbit)) {
                continue;
            }
            let first = orbit.members[0];
            bound = less(bound, CASE);
            let link = if bound == 0 { None } else { self.plan(&rules.after(at, &replies[first]), bound)? };
            let Some(link) = link else { return Ok(None) };
            bound = less(bound, self.nodes.cost(link));
            answers.push(Answer { link, covers: self.coverage(link, at, &replies, first) });
        }
        let fork = assemble(&replies, self.share_out(&answers, &orbits));
        Ok(Some(self.nodes.add(Node::Fork(fork))))
    }

    /// Which moves a plan answers, that was made for one of them.
    fn coverage(&mut self, link: Link, at: &Position<WORDS>, replies: &[Action], own: usize) -> Vec<bool> {
        let rules = self.rules;
        // A plan seldom survives the loss of a vertex that it counts on, so that is not tried.
        let needed = if rules.is_race_for_edges() { self.zone(link) } else { Bits::EMPTY };
        let mut covers: Vec<bool> = replies.iter().map(|reply| !needed.meets(set_of(reply.vertices()))).collect();
        let mut replay = Replay::new(rules, &self.nodes.all);
        let mut group = set_of(replies[own].vertices());
        covers[own] = true;
        if rules.tests_cases_at_once() {
            let all = rules.after_any(at, group | (rules.free(at) - needed));
            if replay.holds_within(link, &all, replies.len() as u64 * STEPS_TO_TRY) {
                return covers;
            }
        }
        // A group that is tested at once has room for the most moves if the weakest come first.
        for (index, reply) in replies.iter().enumerate().rev() {
            if covers[index] && index != own {
                let wider = group | set_of(reply.vertices());
                let next =
                    if rules.tests_cases_at_once() { rules.after_any(at, wider) } else { rules.after(at, reply) };
                covers[index] = replay.holds_within(link, &next, STEPS_TO_TRY);
                group = if covers[index] { wider } else { group };
            }
        }
        covers
    }

    /// The vertices that a plan takes, forces or names in a reason.
    pub fn zone(&mut self, link: Link) -> Bits<WORDS> {
        // Each node links only to earlier ones.
        while self.zones.len() <= link as usize {
            before_growth(self.zones.len(), self.zones.capacity(), size_of::<Bits<WORDS>>());
            let after = |next: &Link| self.zones[*next as usize];
            let zone = match &self.nodes.all[self.zones.len()] {
                Node::End(reason) => set_of(reason.vertices()),
                Node::Play(chosen, next) => set_of(chosen.vertices()) | after(next),
                Node::Forced(vertex, next) => after(next).with(*vertex),
                Node::Fork(fork) => fork.cases.iter().fold(Bits::EMPTY, |all, (_, next)| all | after(next)),
            };
            self.zones.push(zone);
        }
        self.zones[link as usize]
    }

    /// Gives the orbits to few answers, each time to the one that meets the most. That one comes last.
    fn share_out<'b>(&self, answers: &'b [Answer], orbits: &'b [Orbit]) -> Vec<(&'b Answer, Vec<&'b Orbit>)> {
        let (mut open, mut shares) = (orbits.iter().collect::<Vec<_>>(), Vec::new());
        while !open.is_empty() {
            self.rules.spend(answers.len() * open.len());
            let gain = |answer: &&Answer| {
                let met = open.iter().filter(|orbit| answer.meets(orbit)).count();
                (met, std::cmp::Reverse(self.nodes.cost(answer.link)))
            };
            let best = answers.iter().max_by_key(gain).expect("every orbit has an answer");
            shares.push((best, open.extract_if(.., |orbit| best.meets(orbit)).collect()));
        }
        shares.reverse();
        shares
    }
}

/// Names the least move of each orbit that its case answers. The last case leaves whole orbits to "anything else".
fn assemble(replies: &[Action], shares: Vec<(&Answer, Vec<&Orbit>)>) -> Fork {
    let mut fork = Fork { cases: Vec::new(), has_rest: false, images: Vec::new() };
    let last = shares.len() - 1;
    for (index, (answer, orbits)) in shares.into_iter().enumerate() {
        let takes_rest = index == last && (fork.images.is_empty() || orbits.len() > FEW_ORBITS);
        let mut named = Vec::new();
        for orbit in orbits {
            let reply = |place: usize| &replies[orbit.members[place]];
            let covered = (0..orbit.members.len()).filter(|&place| answer.covers[orbit.members[place]]);
            if takes_rest && covered.clone().count() == orbit.members.len() {
                fork.has_rest = true;
                continue;
            }
            let least = covered.min_by_key(|&place| reply(place)).expect("the case meets the orbit");
            named.push(reply(least).clone());
            let others = (0..orbit.members.len()).filter(|&place| place != least);
            fork.images.extend(others.map(|place| (reply(place).clone(), orbit.symmetry(place, least))));
        }
        sort(&mut named);
        fork.cases.push((named, answer.link));
    }
    let sorted = fork.cases.len() - usize::from(fork.has_rest);
    sort(&mut fork.cases[..sorted]);
    sort_by(&mut fork.images, |a, b| a.0.cmp(&b.0));
    fork
}
