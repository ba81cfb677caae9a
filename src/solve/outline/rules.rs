//! The positions and moves of any convention, as the prover sees them.

use std::cell::Cell;

use super::plan::Aim;
use crate::budget::{checkpoint, make_room, sort_by};
use crate::model::bits::Bits;
use crate::model::{Action, Payoff, Positional, Side, State, Turns};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position<const WORDS: usize> {
    pub held: [Bits<WORDS>; 2],
    /// The opponent was given these for a move that took only one of them. So he holds them, and may yet take them.
    pub doubtful: Bits<WORDS>,
    /// It is empty unless an offer is open.
    pub offer: Bits<WORDS>,
    pub clock: usize,
}

pub struct Rules<'a, const WORDS: usize> {
    pub game: &'a Positional,
    pub turns: Turns<'a>,
    pub payoff: Payoff,
    pub prover: Side,
    pub aim: Aim,
    edges: [Vec<Bits<WORDS>>; 2],
    vertices: Bits<WORDS>,
    /// About how many edges have been looked at.
    effort: Cell<u64>,
}

impl<'a, const WORDS: usize> Rules<'a, WORDS> {
    pub fn new(game: &'a Positional, prover: Side, aim: Aim) -> Self {
        let edges = Side::BOTH.map(|side| {
            make_room(game.edges_of(side).len(), 2 * size_of::<Bits<WORDS>>());
            game.edges_of(side).iter().inspect(|_| checkpoint(WORDS)).map(|edge| set_of(edge)).collect()
        });
        let (turns, payoff) = (game.convention.turns(), game.convention.rules().payoff);
        let vertices = Bits::of(0..game.board.size() as u32);
        Self { game, turns, payoff, prover, aim, edges, vertices, effort: Cell::new(0) }
    }

    pub fn effort(&self) -> u64 {
        self.effort.get()
    }

    pub fn spend(&self, effort: usize) {
        checkpoint(effort);
        self.effort.set(self.effort.get() + effort as u64);
    }

    pub fn start(&self) -> Position<WORDS> {
        let state = &self.game.state;
        let held = Side::BOTH.map(|side| Bits::of(state.held(side)));
        Position { held, doubtful: Bits::EMPTY, offer: Bits::of(state.offered()), clock: state.clock }
    }

    /// The state of a position in which nothing is doubtful.
    pub fn state(&self, at: &Position<WORDS>) -> State {
        let owner = |vertex| Side::BOTH.into_iter().find(|&side| at.held[side].has(vertex));
        let offer = (!at.offer.is_empty()).then(|| at.offer.iter().collect());
        State { owners: self.vertices.iter().map(owner).collect(), clock: at.clock, offer }
    }

    /// Whether the prover must get an edge completed.
    pub fn attacks(&self) -> bool {
        self.aim == Aim::Win && self.game.convention.winner_without_edge() != Some(self.prover)
    }

    /// Whether he only has to keep the opponent from winning by an edge.
    pub fn defends(&self) -> bool {
        !self.attacks() && self.payoff != Payoff::EdgesCount
    }

    /// Whether each move takes a vertex, and an edge wins. An extra vertex then never hurts its owner.
    pub fn is_race_for_edges(&self) -> bool {
        let takes_vertices = matches!(self.turns, Turns::Cyclic { .. } | Turns::Opened { .. } | Turns::Listed(_));
        takes_vertices && self.payoff == Payoff::EdgeWins
    }

    pub fn free(&self, at: &Position<WORDS>) -> Bits<WORDS> {
        self.vertices - at.held[0] - at.held[1]
    }

    pub fn mover(&self, at: &Position<WORDS>) -> Option<Side> {
        self.turns.mover(at.clock, (self.free(at) | at.doubtful).len() as usize, !at.offer.is_empty())
    }

    /// What a side lacks of each of its edges that the other side has not touched.
    pub fn live(&self, at: &Position<WORDS>, side: Side) -> impl Iterator<Item = Bits<WORDS>> {
        self.spend(8 + WORDS * self.edges[side].len());
        let (own, other) = (at.held[side], at.held[!side]);
        self.edges[side].iter().filter(move |edge| !edge.meets(other)).map(move |&edge| edge - own)
    }

    /// The vertices with which a side would complete an edge.
    pub fn completions(&self, at: &Position<WORDS>, side: Side) -> Bits<WORDS> {
        self.live(at, side).filter(|edge| edge.rest().is_empty()).fold(Bits::EMPTY, |all, edge| all | edge)
    }

    /// The side that has completed an edge, where that stops the play.
    pub fn completer(&self, at: &Position<WORDS>) -> Option<Side> {
        let has_completed = |&side: &Side| self.live(at, side).any(|edge| edge.is_empty());
        if self.payoff == Payoff::EdgesCount { None } else { Side::BOTH.into_iter().find(has_completed) }
    }

    /// Whether the prover keeps his score even if every live edge goes against him.
    pub fn has_scored(&self, at: &Position<WORDS>) -> bool {
        let Aim::Score(score) = self.aim else { return false };
        let own = self.live(at, self.prover).filter(Bits::is_empty).count() as i64;
        own - self.live(at, !self.prover).count() as i64 >= [score, -score][self.prover]
    }

    /// Whether the prover has reached his aim, once play has stopped.
    pub fn outcome(&self, at: &Position<WORDS>) -> Option<bool> {
        match self.completer(at) {
            Some(side) => Some(self.game.convention.winner_by_edge(side) == self.prover),
            None if self.mover(at).is_some() => None,
            None => Some(self.defends() || self.has_scored(at)),
        }
    }

    fn set_sizes(&self, at: &Position<WORDS>) -> Option<std::ops::RangeInclusive<usize>> {
        self.turns.set_sizes(at.clock, self.free(at).len() as usize).filter(|_| at.offer.is_empty())
    }

    /// Whether the prover can make a move.
    pub fn allows(&self, at: &Position<WORDS>, chosen: &Action) -> bool {
        let pool = if at.offer.is_empty() { self.free(at) } else { at.offer };
        let has_its_form = match (chosen, self.set_sizes(at)) {
            (Action::Take(_), sizes) => sizes.is_none(),
            (Action::Set(vertices), sizes) => sizes.is_some_and(|sizes| sizes.contains(&vertices.len())),
        };
        has_its_form && set_of(chosen.vertices()).is_within(pool)
    }

    /// The moves, in order, in a position in which play goes on.
    pub fn moves(&self, at: &Position<WORDS>) -> Vec<Action> {
        let moves: Vec<Action> = match self.set_sizes(at) {
            Some(_) => self.game.moves(&self.state(at)),
            None if at.offer.is_empty() => (self.free(at) | at.doubtful).iter().map(Action::Take).collect(),
            None => at.offer.iter().map(Action::Take).collect(),
        };
        self.spend(4 * moves.len());
        moves
    }

    pub fn after(&self, at: &Position<WORDS>, chosen: &Action) -> Position<WORDS> {
        let vertices = set_of(chosen.vertices());
        if matches!(chosen, Action::Set(_)) && self.turns.picker().is_some() {
            return Position { offer: vertices, ..*at };
        }
        let mover = self.mover(at).expect("play goes on");
        let mut held = at.held;
        held[mover] = held[mover] | vertices;
        held[!mover] = held[!mover] | (at.offer - vertices);
        Position { held, doubtful: at.doubtful - vertices, offer: Bits::EMPTY, clock: self.turns.next_clock(at.clock) }
    }

    /// A position that is at least as bad for the prover as that after any one of these vertices of the opponent's.
    /// This needs a race for edges.
    pub fn after_any(&self, at: &Position<WORDS>, vertices: Bits<WORDS>) -> Position<WORDS> {
        let mut next = Position { clock: self.turns.next_clock(at.clock), ..*at };
        next.held[!self.prover] = next.held[!self.prover] | vertices;
        next.doubtful = if vertices.len() == 1 { at.doubtful - vertices } else { at.doubtful | vertices };
        next
    }

    /// The moves, with those that look best first. The order affects only how short a plan is.
    pub fn ranked_moves(&self, at: &Position<WORDS>) -> Vec<Action> {
        let weights = self.weights(at);
        let sign = if self.payoff == Payoff::EdgeLoses { -1.0 } else { 1.0 };
        let rank = |chosen: Action| {
            let own = chosen.vertices().iter().map(|&vertex| weights[vertex as usize]);
            let is_offer = matches!(chosen, Action::Set(_)) && self.turns.picker().is_some();
            (if is_offer { own.fold(f64::MAX, f64::min) } else { sign * own.sum::<f64>() }, chosen)
        };
        let mut ranked: Vec<(f64, Action)> = self.moves(at).into_iter().map(rank).collect();
        self.spend(16 * ranked.len());
        sort_by(&mut ranked, |a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        ranked.into_iter().map(|(_, chosen)| chosen).collect()
    }

    /// A vertex is heavy if it lies in many short edges, and heaviest if it completes one of the mover's.
    fn weights(&self, at: &Position<WORDS>) -> Vec<f64> {
        let (mut weights, mover) = (vec![0.0; self.game.board.size()], self.mover(at));
        for side in Side::BOTH {
            for edge in self.live(at, side) {
                let weight = match edge.len() {
                    1 if Some(side) == mover => 1e8,
                    1 => 1e4,
                    size => 0.4_f64.powi(size.cast_signed()),
                };
                self.spend(edge.len() as usize);
                edge.iter().for_each(|vertex| weights[vertex as usize] += weight);
            }
        }
        weights
    }
}

impl<const WORDS: usize> Position<WORDS> {
    /// Whether a permutation of the vertices leaves it as it is.
    pub fn is_fixed_by(&self, image: &[u32]) -> bool {
        let is_fixed = |set: Bits<WORDS>| set.iter().all(|vertex| set.has(image[vertex as usize]));
        self.doubtful.is_empty() && [self.held[0], self.held[1], self.offer].into_iter().all(is_fixed)
    }
}

pub fn set_of<const WORDS: usize>(vertices: &[u32]) -> Bits<WORDS> {
    Bits::of(vertices.iter().copied())
}
