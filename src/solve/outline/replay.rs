//! Testing a plan against every defence.

use hashbrown::HashSet;

use super::plan::{Fork, Link, Node};
use super::rules::{Position, Rules, set_of};
use crate::budget::{before_growth, deeper};
use crate::model::Action;
use crate::model::bits::Bits;

/// A plan that takes more steps to replay in a position that it was not made for is taken to fail there.
pub const STEPS_TO_TRY: u64 = 20_000;

pub struct Replay<'a, const WORDS: usize> {
    rules: &'a Rules<'a, WORDS>,
    nodes: &'a [Node],
    /// The forks that hold, each in a position.
    verified: HashSet<(Link, Position<WORDS>)>,
    /// Once it has followed so many more nodes, it takes the plan to fail.
    steps: u64,
}

impl<const WORDS: usize> Rules<'_, WORDS> {
    /// Whether the replies of a case are tested together, by giving the opponent all of them. That is sound in any race
    /// for edges, but it would hand an opponent with edges of his own the win that the prover must forestall.
    pub fn tests_cases_at_once(&self) -> bool {
        self.is_race_for_edges() && (self.defends() || !self.game.convention.can_draw())
    }
}

impl<'a, const WORDS: usize> Replay<'a, WORDS> {
    pub fn new(rules: &'a Rules<'a, WORDS>, nodes: &'a [Node]) -> Self {
        Self { rules, nodes, verified: HashSet::new(), steps: u64::MAX }
    }

    /// Whether a plan is seen to hold within so many steps.
    pub fn holds_within(&mut self, link: Link, at: &Position<WORDS>, steps: u64) -> bool {
        self.steps = steps;
        self.holds(link, at)
    }

    pub fn holds(&mut self, link: Link, at: &Position<WORDS>) -> bool {
        let rules = self.rules;
        if rules.outcome(at).is_some() {
            return self.ends_rightly(link, at);
        } else if self.steps == 0 {
            return false;
        }
        self.steps -= 1;
        let is_provers_turn = rules.mover(at) == Some(rules.prover);
        deeper(|| match &self.nodes[link as usize] {
            Node::End(reason) => rules.accepts(at, reason),
            Node::Play(chosen, next) => {
                is_provers_turn && rules.allows(at, chosen) && self.holds(*next, &rules.after(at, chosen))
            }
            Node::Forced(vertex, next) => {
                rules.forcing_threats(at).has(*vertex) && self.holds(*next, &rules.after(at, &Action::Take(*vertex)))
            }
            Node::Fork(fork) => !is_provers_turn && self.remembers(link, fork, at),
        })
    }

    /// Whether play has stopped in the prover's favour, and the plan says why.
    fn ends_rightly(&self, link: Link, at: &Position<WORDS>) -> bool {
        self.rules.plain_reason(at).is_some_and(|reason| self.nodes[link as usize] == Node::End(reason))
    }

    fn remembers(&mut self, link: Link, fork: &Fork, at: &Position<WORDS>) -> bool {
        if self.verified.contains(&(link, *at)) {
            return true;
        }
        let holds = self.answers_all(fork, at);
        if holds {
            before_growth(self.verified.len(), self.verified.capacity(), size_of::<(Link, Position<WORDS>)>());
            self.verified.insert((link, *at));
        }
        holds
    }

    fn answers_all(&mut self, fork: &Fork, at: &Position<WORDS>) -> bool {
        let rules = self.rules;
        let mut groups = vec![Bits::EMPTY; fork.cases.len()];
        for reply in rules.moves(at) {
            rules.spend(4 * fork.cases.len());
            if let Some(symmetry) = fork.symmetry_for(&reply) {
                // The image of a legal move is legal, so it has its own turn in this loop.
                let image = reply.permuted(symmetry);
                if !at.is_fixed_by(symmetry) || fork.symmetry_for(&image).is_some() {
                    return false;
                }
                continue;
            }
            let Some(case) = fork.case_of(&reply) else { return false };
            if rules.tests_cases_at_once() {
                groups[case] = groups[case] | set_of(reply.vertices());
            } else if !self.holds(fork.cases[case].1, &rules.after(at, &reply)) {
                return false;
            }
        }
        let mut cases = groups.into_iter().zip(&fork.cases).filter(|(group, _)| !group.is_empty());
        cases.all(|(group, (_, next))| self.holds(*next, &rules.after_any(at, group)))
    }
}
