//! Positional games: a board, a convention and the state of play.

mod convention;
mod edge_source;
mod offer;
mod parts;
mod side;
mod state;

use serde::{Deserialize, Serialize};

use super::{Hypergraph, Invalid, Player, Value, Vertex, invalid};
use crate::budget::checkpoint;
pub use convention::{Convention, Edges, Payoff, Turns};
pub use offer::Offer;
pub use side::Side;
pub use state::{Move, State};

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
        let clock = convention.turns().start_of_turn(first).unwrap_or(0);
        let state = State { owners: vec![None; board.size()], clock, offer: None };
        Self { board: board.clone(), convention, state }
    }

    pub(crate) fn at(&self, state: State) -> Self {
        Self { board: self.board.clone(), convention: self.convention.clone(), state }
    }

    /// A Maker-Breaker game without a bias from the same position, on other edges and with the roles exchanged.
    pub(crate) fn dual(&self, board: &Hypergraph) -> Self {
        debug_assert!(matches!(self.convention, Convention::MakerBreaker { bias: [1, 1] }));
        let owners = self.state.owners.iter().map(|owner| owner.map(|side| !side)).collect();
        let state = State { owners, clock: 1 - self.state.clock, offer: None };
        Self { board: board.clone(), convention: self.convention.clone(), state }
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
        checkpoint(self.edges_of(side).len());
        self.edges_of(side).iter().any(|edge| edge.iter().all(|&vertex| state.owners[vertex as usize] == Some(side)))
    }

    /// Who is to move, unless the board or the turns have run out.
    pub(crate) fn mover(&self, state: &State) -> Option<Side> {
        self.convention.turns().mover(state.clock, state.free().take(2).count(), state.offer.is_some())
    }

    /// Whether the sides take one vertex each in turn from now on, for as long as play lasts.
    pub(crate) fn alternates(&self) -> bool {
        match self.convention.turns() {
            Turns::Cyclic { bias } => bias == [1, 1],
            Turns::Listed(turns) => turns[self.state.clock..].windows(2).all(|pair| pair[0] != pair[1]),
            Turns::Offers { .. } => false,
        }
    }

    /// Whether they also have turns enough to fill the board.
    pub(crate) fn alternates_to_the_end(&self) -> bool {
        let fills_the_board = match self.convention.turns() {
            Turns::Listed(turns) => turns.len() - self.state.clock >= self.state.free().count(),
            Turns::Cyclic { .. } | Turns::Offers { .. } => true,
        };
        self.alternates() && fills_the_board
    }

    /// Whether this is a race whose turns limit nobody.
    pub(crate) fn is_untimed_race(&self) -> bool {
        matches!(self.convention.turns(), Turns::Listed(_)) && self.alternates_to_the_end()
    }

    /// The winner, or `Some(None)` for a draw, once the play has stopped. An empty edge is side one's.
    pub(crate) fn ending(&self, state: &State) -> Option<Option<Side>> {
        match Side::BOTH.into_iter().find(|&side| self.completed(state, side)) {
            Some(owner) => Some(Some(self.convention.winner_by_edge(owner))),
            None if self.mover(state).is_some() => None,
            None => Some(self.convention.winner_without_edge()),
        }
    }

    fn is_offer_due(&self, state: &State) -> bool {
        self.convention.turns().picker().is_some() && state.offer.is_none() && state.free().nth(1).is_some()
    }

    pub(crate) fn moves(&self, state: &State) -> Vec<Move> {
        if self.ending(state).is_some() {
            Vec::new()
        } else if state.offer.is_some() {
            state.offered().map(Move::Take).collect()
        } else if self.is_offer_due(state) {
            Offer::all(&state.free().collect::<Vec<_>>()).map(Move::Offer).collect()
        } else {
            state.free().map(Move::Take).collect()
        }
    }

    /// The move that a value names, if it is legal. This lists no other move.
    pub(crate) fn legal_move(&self, name: &Value) -> Option<Move> {
        let state = &self.state;
        let free = |label: &Value| self.board.find(label).filter(|&vertex| state.is_free(vertex));
        if self.ending(state).is_some() {
            return None;
        }
        if self.is_offer_due(state) {
            let labels = name.to_slice().filter(|_| name.is_set())?;
            return Offer::of(&labels.iter().map(free).collect::<Option<Vec<_>>>()?).map(Move::Offer);
        }
        let vertex = free(name)?;
        let is_allowed = state.offer.is_none() || state.offered().any(|offered| offered == vertex);
        is_allowed.then_some(Move::Take(vertex))
    }

    /// The state after a legal move.
    pub(crate) fn after(&self, state: &State, chosen: Move) -> State {
        let (mut next, mover) = (state.clone(), self.mover(state));
        match chosen {
            Move::Offer(offer) => next.offer = Some(offer),
            Move::Take(vertex) => {
                if let Some(offer) = next.offer.take() {
                    for declined in offer.declined(vertex) {
                        next.owners[declined as usize] = mover.map(|chooser| !chooser);
                    }
                }
                next.owners[vertex as usize] = mover;
                next.clock = self.convention.turns().next_clock(state.clock);
            }
        }
        next
    }

    pub(crate) fn name(&self, result: Option<Side>) -> Player {
        result.map_or(Player::Draw, |side| self.convention.players()[side])
    }

    pub(crate) fn move_value(&self, chosen: Move) -> Value {
        match chosen {
            Move::Take(vertex) => self.board.label(vertex),
            Move::Offer(offer) => Value::set(offer.vertices().map(|vertex| self.board.label(vertex))),
        }
    }

    /// The record `(held:, turn:)`, with `offer:` while one is open.
    pub(crate) fn position(&self, state: &State) -> Value {
        let held = Side::BOTH
            .map(|side| (self.name(Some(side)).into(), self.board.label_set(&state.held(side).collect::<Vec<_>>())));
        let mover = if self.ending(state).is_some() { None } else { self.mover(state) };
        let turn = mover.map(|side| self.name(Some(side)));
        let offer = state.offer.map(|offer| ("offer", self.move_value(Move::Offer(offer))));
        Value::record([("held", Value::map(held)), ("turn", turn.into())].into_iter().chain(offer))
    }

    /// How many vertices each side has taken since the clock last stood at the start of a turn, or of a race.
    pub(super) fn moves_on_the_clock(&self) -> [usize; 2] {
        self.convention.turns().taken_by(self.state.clock)
    }

    /// Whether each side owns an edge. Play stops at the first, and only an empty edge is both sides'.
    pub(crate) fn is_won_twice(&self) -> bool {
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
        let offer_fits = offer.is_none_or(|offer| {
            rules.turns.picker().is_some()
                && offer.is_well_formed()
                && offer.vertices().all(|vertex| self.state.is_free(vertex))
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
        let within = match self.convention.turns() {
            Turns::Offers { .. } if self.state.offer.is_some() => " with an offer open".to_owned(),
            Turns::Listed(_) if taken > 0 => format!(" after the first {}", super::counted(taken, "turn")),
            Turns::Cyclic { bias }
                if taken > 0
                    && let Some(side) = self.mover(&self.state) =>
            {
                format!(" with {} of the {} vertices of this turn left", bias[side] as usize - taken, bias[side])
            }
            Turns::Offers { .. } | Turns::Listed(_) | Turns::Cyclic { .. } => String::new(),
        };
        self.describe() + &within
    }
}
