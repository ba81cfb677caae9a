//! Positional games: a board, a convention and the state of play.

mod action;
mod connection;
mod convention;
mod dual;
mod edge_source;
mod history;
mod moves;
mod offer;
mod on_lattice;
mod parts;
mod side;
mod state;
mod turns;

use serde::{Deserialize, Serialize};

use super::{Hypergraph, Invalid, Player, Value, Vertex, invalid};
use crate::budget::checkpoint;
pub use action::Action;
pub use connection::Connection;
pub use convention::{Convention, Edges, Payoff, Searched};
pub use history::History;
pub use offer::Offer;
pub use on_lattice::LatticeGame;
pub use side::Side;
pub use state::{Move, State};
pub use turns::{Fewer, Turns};

/// A positional game on a finite board, from some position on.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Positional {
    pub(crate) board: Hypergraph,
    pub(crate) convention: Convention,
    pub(crate) state: State,
}

impl Positional {
    /// The game in which the first to own an edge wins.
    pub fn strong(board: &Hypergraph) -> Self {
        Self::new(board, Convention::Strong, Side::One)
    }

    /// The unbiased game in which Maker starts, and wins by owning an edge.
    pub fn maker_breaker(board: &Hypergraph) -> Self {
        Self::new(board, Convention::MakerBreaker { bias: [1, 1] }, Side::One)
    }

    pub(crate) fn new(board: &Hypergraph, convention: Convention, first: Side) -> Self {
        let clock = convention.turns().first_clock(first);
        let state = State { owners: vec![None; board.size()], clock, offer: None };
        Self { board: board.clone(), convention, state }
    }

    pub(crate) fn at(&self, state: State) -> Self {
        Self { board: self.board.clone(), convention: self.convention.clone(), state }
    }

    /// Whether this is the same game as another, perhaps from another position.
    pub(crate) fn shares_board_and_rules(&self, other: &Self) -> bool {
        let same_edges = |side| self.edges_of(side) == other.edges_of(side);
        std::mem::discriminant(&self.convention) == std::mem::discriminant(&other.convention)
            && self.convention.turns() == other.convention.turns()
            && self.board.size() == other.board.size()
            && Side::BOTH.into_iter().all(same_edges)
    }

    pub(crate) fn completed(&self, state: &State, side: Side) -> bool {
        self.edge_source(side).board().is_some_and(|board| board.holds_edge(&state.holdings(side)))
    }

    /// The number of edges that side one owns, less those that count for side two.
    pub(crate) fn score(&self, state: &State) -> i64 {
        let [one, two] = Side::BOTH.map(|side| {
            checkpoint(self.edges_of(side).len());
            let is_owned = |edge: &&Vec<Vertex>| edge.iter().all(|&vertex| state.owners[vertex as usize] == Some(side));
            self.edges_of(side).iter().filter(is_owned).count() as i64
        });
        one - two
    }

    /// The winner with this score, or `None` for a draw.
    pub(crate) fn winner_by_score(&self, score: i64) -> Option<Side> {
        if score == 0 { self.convention.winner_without_edge() } else { Some(Side::one_if(score > 0)) }
    }

    /// Who is to move, unless the board or the turns have run out.
    pub(crate) fn mover(&self, state: &State) -> Option<Side> {
        self.convention.turns().mover(state.clock, state.free().count(), state.offer.is_some())
    }

    /// Whether the sides take one vertex each in turn from now on, for as long as play lasts.
    pub(crate) fn alternates(&self) -> bool {
        match self.convention.turns() {
            Turns::Cyclic { bias } => bias == [1, 1],
            Turns::Listed(turns) => turns[self.state.clock..].windows(2).all(|pair| pair[0] != pair[1]),
            Turns::Opened { .. } | Turns::Offers { .. } | Turns::Bundles { .. } | Turns::AtLeast { .. } => false,
        }
    }

    /// Whether they also have turns enough to fill the board.
    pub(crate) fn alternates_to_the_end(&self) -> bool {
        let fills_the_board = match self.convention.turns() {
            Turns::Listed(turns) => turns.len() - self.state.clock >= self.state.free().count(),
            _ => true,
        };
        self.alternates() && fills_the_board
    }

    /// Whether this is a race whose turns limit nobody.
    pub(crate) fn is_untimed_race(&self) -> bool {
        matches!(self.convention.turns(), Turns::Listed(_)) && self.alternates_to_the_end()
    }

    /// The winner, or `Some(None)` for a draw, once the play has stopped. An empty edge is side one's.
    pub(crate) fn ending(&self, state: &State) -> Option<Option<Side>> {
        if self.convention.has_score() {
            return self.mover(state).is_none().then(|| self.winner_by_score(self.score(state)));
        }
        match Side::BOTH.into_iter().find(|&side| self.completed(state, side)) {
            Some(owner) => Some(Some(self.convention.winner_by_edge(owner))),
            None if self.mover(state).is_some() => None,
            None => Some(self.convention.winner_without_edge()),
        }
    }

    pub(crate) fn name(&self, result: Option<Side>) -> Player {
        result.map_or(Player::Draw, |side| self.convention.players()[side])
    }

    /// The record `(held:, turn:)`, with `offer:` while one is open.
    pub(crate) fn position(&self, state: &State) -> Value {
        self.position_with(state, if self.ending(state).is_some() { None } else { self.mover(state) })
    }

    fn position_with(&self, state: &State, mover: Option<Side>) -> Value {
        let held = Side::BOTH
            .map(|side| (self.name(Some(side)).into(), self.board.label_set(&state.held(side).collect::<Vec<_>>())));
        let turn = mover.map(|side| self.name(Some(side)));
        let offer = state.offer.as_ref().map(|offer| ("offer", self.board.label_set(offer)));
        Value::record([("held", Value::map(held)), ("turn", turn.into())].into_iter().chain(offer))
    }

    /// How many vertices each side has taken since the clock last stood at the start of a turn, or of a race.
    pub(super) fn moves_on_the_clock(&self) -> [usize; 2] {
        self.convention.turns().taken_by(self.state.clock)
    }

    /// Whether each side owns an edge. Play stops at the first, and only an empty edge is both sides'.
    pub(crate) fn is_won_twice(&self) -> bool {
        if !self.convention.can_draw() || self.convention.has_score() {
            return false;
        }
        // No edge of a defined board holds another, so an empty edge is its only one.
        if self.board.definition().is_some() {
            let is_empty_edge = self.board.holds_edge(&vec![false; self.board.size()]);
            return !is_empty_edge && Side::BOTH.into_iter().all(|side| self.completed(&self.state, side));
        }
        let owns =
            |edge: &Vec<Vertex>, side| edge.iter().all(|&vertex| self.state.owners[vertex as usize] == Some(side));
        Side::BOTH.into_iter().all(|side| self.edges_of(side).iter().any(|edge| !edge.is_empty() && owns(edge, side)))
    }

    /// Checks a game that was read from a file: moves and `given` must be able to reach its position.
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        let State { owners, clock, offer } = &self.state;
        let rules = self.convention.rules();
        let edges_fit = match rules.edges {
            Edges::OneSided | Edges::Shared => true,
            Edges::Separate(own) => own.labels() == self.board.labels(),
        };
        let offer_fits = offer.as_ref().is_none_or(|offer| {
            rules.turns.picker().is_some()
                && rules.turns.set_sizes(0, self.state.free().count()).is_some_and(|sizes| sizes.contains(&offer.len()))
                && !offer.is_empty()
                && offer.is_sorted_by(|a, b| a < b)
                && offer.iter().all(|&vertex| self.state.is_free(vertex))
        });
        if !edges_fit || !rules.turns.admits(*clock) || !offer_fits || owners.len() != self.board.size() {
            return Err(invalid!("the position does not fit its board and rules"));
        }
        for side in Side::BOTH {
            let (moves, held) = (self.moves_on_the_clock()[side], self.state.held(side).count());
            if held < moves {
                let (player, moves) = (self.name(Some(side)), super::counted(moves, "move"));
                return Err(invalid!(
                    "no play reaches the position: its clock says that {player} has made {moves}, and he holds {held}"
                ));
            }
        }
        if self.is_won_twice() {
            return Err(invalid!("no play reaches the position: both players own an edge"));
        }
        Ok(())
    }

    pub(crate) fn describe(&self) -> String {
        let taken = self.board.size() - self.state.free().count();
        let from = if taken == 0 { String::new() } else { format!(", {taken} of the vertices taken") };
        let turn = match (self.ending(&self.state), self.mover(&self.state)) {
            (None, Some(side)) => format!("{} to move", self.name(Some(side))),
            (Some(Some(side)), _) => format!("won by {}", self.name(Some(side))),
            _ => "drawn".to_owned(),
        };
        let for_each = match self.convention.rules().edges {
            Edges::OneSided | Edges::Shared => String::new(),
            Edges::Separate(own) => {
                let [one, two] = self.convention.players();
                format!(" for {one} and {} for {two}", own.edges().len())
            }
        };
        format!("{} on {}{for_each}{from}, {turn}", self.convention.describe(), self.board.describe())
    }

    /// [`Self::describe`], with whatever else sets this position apart from the start of a turn.
    pub(crate) fn describe_exactly(&self) -> String {
        let [one, two] = self.moves_on_the_clock();
        let taken = one + two;
        let turns = self.convention.turns();
        let within = match turns.current_turn(self.state.clock) {
            _ if self.state.offer.is_some() => " with an offer open".to_owned(),
            None if taken > 0 => format!(" after the first {}", super::counted(taken, "turn")),
            Some((_, length)) if taken > 0 && self.mover(&self.state).is_some() => {
                format!(" with {} of the {length} vertices of this turn left", length - taken)
            }
            None | Some(_) => String::new(),
        };
        self.describe() + &within
    }
}
