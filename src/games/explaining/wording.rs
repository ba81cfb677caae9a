//! The plan for a positional game, in words.

use hashbrown::HashMap;

use crate::budget::checkpoint;
use crate::model::outline::{Branch, Fork, Outline};
use crate::model::{Action, Payoff, Player, Positional, Side, Turns, Vertex, in_words};
use crate::solve::outline::{self, Link, Node, Plan, Reason};

struct Wording<'a> {
    game: &'a Positional,
    plan: &'a Plan,
    /// The forks that have been met, in order, and the index of each by its link.
    forks: Vec<&'a outline::Fork>,
    indices: HashMap<Link, usize>,
}

pub fn outline(claim: String, game: &Positional, plan: &Plan) -> Outline {
    let mut wording = Wording { game, plan, forks: Vec::new(), indices: HashMap::new() };
    let (start, mut forks) = (wording.branch(plan.start), Vec::new());
    while let Some(&fork) = wording.forks.get(forks.len()) {
        forks.push(wording.fork(fork));
    }
    Outline::new(claim, &start, &forks)
}

impl Wording<'_> {
    fn name(&self, side: Side) -> Player {
        self.game.name(Some(side))
    }

    fn vertices(&self, vertices: &[Vertex], conjunction: &str) -> String {
        in_words(vertices.iter().map(|&vertex| self.game.board.label(vertex).to_string()), conjunction)
    }

    fn pairs(&self, pairs: &[[Vertex; 2]]) -> String {
        in_words(pairs.iter().map(|pair| self.game.board.label_set(pair).to_string()), "and")
    }

    fn verb(&self, side: Side, chosen: &Action) -> &'static str {
        match (self.game.convention.turns().picker(), chosen) {
            (Some(_), Action::Set(_)) => "offer",
            (Some(picker), Action::Take(_)) if picker != side => "keep",
            // This is the vertex that is left over.
            (Some(_), Action::Take(_)) => "get",
            (None, _) => "take",
        }
    }

    fn branch(&mut self, mut link: Link) -> Branch {
        let (plan, mut steps) = (self.plan, Vec::<String>::new());
        loop {
            checkpoint(256);
            link = match &plan.nodes[link as usize] {
                Node::Play(chosen, next) => {
                    steps.push(format!("{} {}", self.verb(plan.prover, chosen), self.game.move_value(chosen)));
                    *next
                }
                Node::Forced(vertex, next) => {
                    let vertex = self.game.board.label(*vertex);
                    match steps.last_mut() {
                        Some(step) => *step += &format!(", which forces {vertex}"),
                        None => steps.push(format!("{} must take {vertex}", self.name(!plan.prover))),
                    }
                    *next
                }
                Node::End(reason) => {
                    steps.push(self.reason(reason));
                    return Branch { steps, fork: None };
                }
                Node::Fork(fork) => {
                    let index = *self.indices.entry(link).or_insert(self.forks.len());
                    if index == self.forks.len() {
                        self.forks.push(fork);
                    }
                    return Branch { steps, fork: Some(index) };
                }
            };
        }
    }

    fn fork(&mut self, fork: &outline::Fork) -> Fork {
        let (opponent, mut cases) = (!self.plan.prover, Vec::new());
        for (index, (replies, next)) in fork.cases.iter().enumerate() {
            let (name, takes_rest) = (self.name(opponent), fork.has_rest && index + 1 == fork.cases.len());
            let named = replies.first().map(|first| {
                let moves = replies.iter().map(|reply| self.game.move_value(reply).to_string());
                format!("{}s {}", self.verb(opponent, first), in_words(moves, "or"))
            });
            let rest = takes_rest.then_some(match fork.images.is_empty() {
                true => "does anything else",
                false => "makes a move that is symmetric to no named one",
            });
            let deeds: Vec<&str> = named.as_deref().into_iter().chain(rest).collect();
            let condition = match named.is_none() && index == 0 {
                true => format!("Whatever {name} does"),
                false => format!("If {name} {}", deeds.join(", or ")),
            };
            cases.push((condition, self.branch(*next)));
        }
        Fork { is_up_to_symmetry: !fork.images.is_empty(), cases }
    }

    fn reason(&self, reason: &Reason) -> String {
        let (convention, prover) = (&self.game.convention, self.plan.prover);
        let set = if convention.rules().payoff == Payoff::EdgeLoses { "losing set" } else { "winning set" };
        let [helper, harmer] = [prover, !prover].map(|side| self.name(convention.builder_for(side)));
        let pair = if convention.turns().picker().is_some() { "offer the pairs" } else { "pair the rest" };
        match reason {
            Reason::Completed => format!("{helper} has completed a {set}"),
            Reason::Blocked => format!("{harmer} can no longer complete a {set}"),
            Reason::Stopped => format!("play stops, and {harmer} has completed no {set}"),
            Reason::Scored => "the score is safe".to_owned(),
            Reason::Threats(vertices) => self.threats(vertices),
            Reason::Awaited(vertices) => {
                format!("keep {} as soon as it is offered, which completes a {set}", self.vertices(vertices, "or"))
            }
            Reason::BlockingPairs(pairs) => format!("{pair}: {}", self.pairs(pairs)),
            Reason::BuildingPairs(pairs) => {
                format!("{pair}: {}, where any choice of one from each completes a {set}", self.pairs(pairs))
            }
            Reason::Potential => self.potential().to_owned(),
        }
    }

    fn threats(&self, vertices: &[Vertex]) -> String {
        let count = if vertices.len() == 2 { "two".to_owned() } else { vertices.len().to_string() };
        let threats = format!("{count} threats: {}", self.vertices(vertices, "and"));
        match self.game.alternates() {
            true => threats,
            false => format!(
                "{threats}, of which {} can take only {} in time",
                self.name(!self.plan.prover),
                vertices.len() - 1
            ),
        }
    }

    fn potential(&self) -> &'static str {
        // Each round takes two vertices, so the start shows whether one will be left over.
        let has_leftover = self.game.state.free().count() % 2 == 1;
        match self.game.convention.turns() {
            Turns::Offers { last, .. } if has_leftover && last != self.plan.prover => {
                "the potential is below 1/2, so always keep the heavier vertex"
            }
            Turns::Offers { .. } => "the potential is below 1, so always keep the heavier vertex",
            Turns::Bundles { .. } => "the potential is below 1, so always keep the lighter vertex",
            _ => "the potential is below 1, so always take a heaviest vertex",
        }
    }
}
