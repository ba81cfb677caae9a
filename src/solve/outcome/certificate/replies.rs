//! Writing the opponent's turn: an answer to each move that no earlier answer covers.

use std::ops::ControlFlow::Continue;

use super::{Proof, Writer};
use crate::budget::{Limited, checkpoint};
use crate::model::bits::Bits;
use crate::model::tactics::Step;
use crate::model::{Move, Vertex};
use crate::solve::outcome::dfpn::MoverNumbers;
use crate::solve::outcome::patterns::{Library, drop_needless};
use crate::solve::outcome::position::Position;
use crate::solve::outcome::shortcuts::Dominators;
use crate::solve::outcome::threats::{completions, near_completions};

struct Answer<const WORDS: usize> {
    /// There is none for a pass.
    to: Option<Move>,
    proof: Proof<WORDS>,
    /// It is the image of that proof under this symmetry, by its index in the goal. The zone is the image's.
    symmetry: Option<usize>,
}

/// The answers so far, and the moves that still need one.
struct Answers<const WORDS: usize> {
    written: Vec<Answer<WORDS>>,
    uses_zones: bool,
    /// The vertices in every zone so far.
    must_play: Bits<WORDS>,
    stabiliser: Vec<usize>,
}

impl<const WORDS: usize> Answers<WORDS> {
    fn is_open(&self, chosen: Move) -> bool {
        if self.uses_zones {
            return chosen.vertices().all(|vertex| self.must_play.has(vertex));
        }
        checkpoint(self.written.len());
        self.written.iter().all(|answer| answer.to != Some(chosen))
    }
}

impl<const WORDS: usize> Writer<'_, WORDS> {
    pub(super) fn replies(
        &mut self,
        position: &Position<WORDS>,
        forced: Option<Vertex>,
        dominators: &Dominators<WORDS>,
    ) -> Limited<Proof<WORDS>> {
        let mut answers = Answers {
            written: Vec::new(),
            uses_zones: self.goal.uses_zones(position, !self.attacks()),
            must_play: forced.map_or(position.free, Bits::one),
            stabiliser: if forced.is_none() { self.goal.stabiliser(position) } else { Vec::new() },
        };
        let mut moves = match forced {
            Some(vertex) => vec![Move::Take(vertex)],
            None => self.goal.candidates(position, dominators, &[]),
        };
        let is_pressed = self.attacks()
            && answers.uses_zones
            && forced.is_none()
            && self.answer_by_sequences(position, &moves, &mut answers);
        moves.retain(|&chosen| answers.is_open(chosen));
        if answers.uses_zones && moves.len() > 1 {
            self.sort_strongest_first(position, &mut moves, is_pressed);
        }
        // The moves that the search has refuted come first, since their zones cover the others.
        for may_search in [false, true] {
            for &chosen in &moves {
                if !answers.is_open(chosen) {
                    continue;
                }
                let next = self.goal.after(position, chosen);
                if may_search || moves.len() == 1 || self.is_known(next.clone()) {
                    let proof = self.write(next)?;
                    self.add(Some(chosen), proof, &mut answers);
                }
            }
        }
        Ok(self.conclude(position, forced, answers))
    }

    /// Answers a pass and then each defence, where a threat sequence does. Returns whether one answers the pass.
    fn answer_by_sequences(
        &mut self,
        position: &Position<WORDS>,
        defences: &[Move],
        answers: &mut Answers<WORDS>,
    ) -> bool {
        let search = self.goal.threat_search(position, self.prover);
        let Some(mut threats) = search.filter(|_| completions(&position.winning_sets).is_empty()) else { return false };
        for defence in [None].into_iter().chain(defences.iter().copied().map(Some)) {
            if defence.is_some_and(|chosen| !answers.is_open(chosen)) {
                continue;
            }
            match threats.sequence(Bits::of(defence.into_iter().flat_map(Move::vertices))) {
                Some(sequence) => {
                    let proof = self.proof(Step::Threats(threats.line()), sequence.zone);
                    self.add(defence, proof, answers);
                }
                None if defence.is_none() => return false,
                None => {}
            }
        }
        true
    }

    fn sort_strongest_first(&self, position: &Position<WORDS>, moves: &mut Vec<Move>, is_pressed: bool) {
        let numbers = self.goal.initial_numbers(position, !self.prover, moves, is_pressed);
        let costs = numbers.into_iter().map(|numbers| MoverNumbers::new(numbers, !self.attacks()).to_win);
        let mut ranked: Vec<(Move, f32)> = moves.iter().copied().zip(costs).collect();
        ranked.sort_by(|(_, one), (_, other)| one.total_cmp(other));
        *moves = ranked.into_iter().map(|(chosen, _)| chosen).collect();
    }

    /// Whether a position can be written without a search.
    fn is_known(&self, mut position: Position<WORDS>) -> bool {
        let goal = &self.goal;
        let (None, Some(mover)) = (goal.ending(&position), goal.mover(&position)) else { return true };
        let Continue(forced) = goal.threats(&position, mover, false) else { return true };
        if forced.is_none() {
            goal.pair_off_twins(&mut position, |_| {});
        }
        let has_pattern = |library: &Library<WORDS>| library.find(&goal.holdings(&position), &mut 0).is_some();
        position.winning_sets.is_empty()
            || self.engine.known(goal, &position).is_some()
            || goal.potential_stops(&position)
            || mover == goal.attacker && self.engine.library(goal).is_some_and(has_pattern)
    }

    /// Notes an answer, and those of its images that answer further moves.
    fn add(&self, to: Option<Move>, proof: Proof<WORDS>, answers: &mut Answers<WORDS>) {
        let zone = proof.zone - Bits::of(to.into_iter().flat_map(Move::vertices));
        answers.written.push(Answer { to, proof: Proof { zone, ..proof }, symmetry: None });
        answers.must_play = answers.must_play & zone;
        for index in 0..answers.stabiliser.len() {
            let symmetry = answers.stabiliser[index];
            let image = &self.goal.symmetries[symmetry];
            let (to, zone) = (to.map(|chosen| chosen.permuted(image)), zone.permuted(image));
            let is_new = match answers.uses_zones {
                true => !answers.must_play.is_within(zone),
                false => to.is_some_and(|chosen| answers.is_open(chosen)),
            };
            if is_new {
                answers.written.push(Answer { to, proof: Proof { zone, ..proof }, symmetry: Some(symmetry) });
                answers.must_play = answers.must_play & zone;
            }
        }
    }

    fn conclude(
        &mut self,
        position: &Position<WORDS>,
        forced: Option<Vertex>,
        mut answers: Answers<WORDS>,
    ) -> Proof<WORDS> {
        if answers.uses_zones && forced.is_none() {
            drop_needless(&mut answers.written, position.free, |answer| answer.proof.zone);
        }
        let (mut passes, mut replies, mut zone) = (Vec::new(), Vec::new(), Bits::of(forced));
        for Answer { to, proof, symmetry } in answers.written {
            let link =
                symmetry.map_or(proof.link, |symmetry| self.script.turned(&self.goal.symmetries[symmetry], proof.link));
            match to {
                Some(chosen) => replies.push((chosen, link)),
                None => passes.push(link),
            }
            zone = zone | proof.zone;
        }
        let Position { opponent_sets, free, .. } = position;
        let is_passed_on = if self.attacks() { opponent_sets.is_empty() || forced.is_some() } else { forced.is_none() };
        let risky = near_completions(opponent_sets).only_if(self.attacks());
        let is_covered = answers.uses_zones && answers.must_play.is_empty() && is_passed_on;
        let step = if passes.is_empty() { Step::Replies(replies) } else { Step::Pass(passes, replies) };
        self.proof(step, if is_covered { (zone | risky) & *free } else { *free })
    }
}
