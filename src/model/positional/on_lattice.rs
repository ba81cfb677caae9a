//! A game on a lattice, and the finite games that can settle it.
//!
//! Side one wins the game exactly if he wins it on some finite part of the lattice.

use serde::{Deserialize, Serialize};

use super::{Action, Convention, History, Positional, Side, State};
use crate::budget::{Limited, make_room};
use crate::model::lattice::MAX_CUT;
use crate::model::{Board, Call, Hypergraph, Invalid, Lattice, Point, Value, box_cells, counted, invalid, plus};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LatticeGame {
    pub lattice: Lattice,
    /// The rules and the position, on a board without edges whose cells are those that are held or on offer.
    pub stones: Positional,
    #[serde(skip)]
    pub history: History,
}

impl LatticeGame {
    pub fn new(lattice: &Lattice, convention: Convention, first: Side) -> Self {
        let stones = Positional::new(&bare(Vec::new()), convention, first);
        Self { lattice: lattice.clone(), stones, history: History::default() }
    }

    pub fn convention(&self) -> &Convention {
        &self.stones.convention
    }

    /// Who starts and the bias, if this is a Maker-Breaker game on the empty lattice.
    pub fn as_plain(&self) -> Option<(Side, [u32; 2])> {
        match *self.convention() {
            Convention::MakerBreaker { bias } if self.stones.board.size() == 0 => Some((self.mover(), bias)),
            _ => None,
        }
    }

    pub fn mover(&self) -> Side {
        let State { clock, offer, .. } = &self.stones.state;
        self.convention().turns().mover(*clock, usize::MAX, offer.is_some()).unwrap_or(Side::One)
    }

    /// The cells from which side one can gain: those that he holds or is offered.
    pub fn foothold(&self) -> Vec<Point> {
        let Positional { board, state, .. } = &self.stones;
        state.held(Side::One).chain(state.offered()).filter_map(|cell| board.label(cell).to_point()).collect()
    }

    /// Whether side one owns a winning set.
    pub fn is_over(&self) -> bool {
        let game = self.on(&self.lattice.induced(self.foothold()));
        game.completed(&game.state, Side::One)
    }

    /// Whether side two can play disjoint parts of the board as separate games.
    pub fn has_separate_parts(&self) -> bool {
        match *self.convention() {
            Convention::MakerBreaker { bias } => bias[0] == 1,
            Convention::ChooserPicker { .. } => true,
            // If he must fill his offers, he has to mix the parts.
            Convention::ClientWaiter { bias, monotone } => monotone || bias == 1,
            _ => false,
        }
    }

    /// The game on a finite board without stones, with side one first. Chooser can name a part of even size, so it
    /// would make no difference if a leftover went to Picker.
    pub fn afresh(&self, board: &Hypergraph) -> Positional {
        let convention = match self.convention() {
            Convention::ChooserPicker { .. } => Convention::ChooserPicker { last: Side::One },
            same => same.clone(),
        };
        Positional::new(board, convention, Side::One)
    }

    /// The game on some cells, which include any on offer, from this position.
    pub fn on(&self, board: &Hypergraph) -> Positional {
        self.afresh(board).at(self.state_on(board))
    }

    fn state_on(&self, board: &Hypergraph) -> State {
        let Positional { board: cells, state, .. } = &self.stones;
        let owner = |cell: &Value| state.owners[cells.find(cell)? as usize];
        let offer =
            state.offer.as_ref().map(|offer| offer.iter().filter_map(|&at| board.find(&cells.label(at))).collect());
        State { owners: board.labels().iter().map(owner).collect(), clock: state.clock, offer }
    }

    /// The cells that differ from some of these by at most `radius` along each axis.
    pub fn around(&self, cells: &[Point], radius: u32) -> Limited<Vec<Point>> {
        let (dimension, radius) = (self.lattice.dimension(), i64::from(radius));
        let most = (2 * radius as usize + 1).saturating_pow(dimension as u32).saturating_mul(cells.len());
        MAX_CUT.admit(most)?;
        make_room(most, 32 + 8 * dimension);
        let mut near = Vec::new();
        for cell in cells {
            let corner = plus(cell, &vec![-radius; dimension]);
            near.extend(box_cells(&vec![2 * radius + 1; dimension]).map(|offset| plus(&corner, &offset)));
        }
        Ok(near)
    }

    /// The game on the cells near the foothold.
    pub fn near(&self, radius: u32) -> Limited<Positional> {
        Ok(self.on(&self.lattice.induced(self.around(&self.foothold(), radius)?)))
    }

    /// The stones, on a board that also has these cells.
    pub fn widened(&self, cells: &[Value]) -> Result<Positional, Invalid> {
        let lattice = Board::Lattice(self.lattice.clone());
        cells.iter().try_for_each(|cell| lattice.check_cell(cell))?;
        let board = bare([self.stones.board.labels(), cells].concat());
        Ok(Positional { state: self.state_on(&board), board, convention: self.convention().clone() })
    }

    /// The game with the stones of a widened board.
    pub fn with_stones(&self, stones: Positional) -> Self {
        let Positional { board, state, convention } = stones.clone();
        let used = Side::BOTH.into_iter().flat_map(|side| state.held(side)).chain(state.offered());
        let board = bare(used.map(|cell| board.label(cell)).collect());
        let state = Self { stones, ..self.clone() }.state_on(&board);
        Self { stones: Positional { board, convention, state }, ..self.clone() }
    }

    /// The game after the move that a value names, if that is legal.
    pub fn after(&self, name: &Value) -> Option<Self> {
        let sizes = self.convention().turns().set_sizes(0, usize::MAX).filter(|_| self.stones.state.offer.is_none());
        let cells = match &sizes {
            Some(sizes) => name.to_slice().filter(|cells| name.is_set() && sizes.contains(&cells.len()))?.to_vec(),
            None => vec![name.clone()],
        };
        let game = self.widened(&cells).ok()?;
        let vertices: Vec<_> = cells.iter().filter_map(|cell| game.board.find(cell)).collect();
        let is_allowed = |vertex| {
            game.state.is_free(vertex) && game.state.offer.as_ref().is_none_or(|offer| offer.contains(&vertex))
        };
        if self.is_over() || !vertices.iter().copied().all(is_allowed) {
            return None;
        }
        let chosen = if sizes.is_some() { Action::set(vertices) } else { Action::Take(vertices[0]) };
        let history = self.history.after(name, sizes.is_some(), self.convention().turns());
        Some(Self { history, ..self.with_stones(game.played(chosen)) })
    }

    /// Checks a game that was read from a file.
    pub fn validate(&self) -> Result<(), Invalid> {
        let Positional { board, convention, state } = &self.stones;
        let is_known = matches!(
            convention,
            Convention::MakerBreaker { .. } | Convention::ChooserPicker { .. } | Convention::ClientWaiter { .. }
        );
        self.stones.validate()?;
        self.widened(board.labels())?;
        let sizes = convention.turns().set_sizes(0, usize::MAX);
        let offer_fits =
            state.offer.as_ref().is_none_or(|offer| sizes.is_some_and(|sizes| sizes.contains(&offer.len())));
        if !is_known || !offer_fits || !board.edges().is_empty() || state.free().count() != state.offered().count() {
            return Err(invalid!("the position does not fit its lattice and rules"));
        }
        Ok(())
    }

    /// `lattice` is the board in words.
    pub fn describe(&self, lattice: impl std::fmt::Display) -> String {
        let taken = self.stones.state.owners.iter().flatten().count();
        let from = if taken == 0 { String::new() } else { format!(", {} taken", counted(taken, "cell")) };
        let players = self.convention().players();
        let turn = if self.is_over() {
            format!("won by {}", players[0])
        } else {
            format!("{} to move", players[self.mover()])
        };
        format!("{} on {lattice}{from}, {turn}", self.convention().describe())
    }

    /// The record that [`Positional::position`] gives.
    pub fn position(&self) -> Value {
        self.stones.position_with(&self.stones.state, (!self.is_over()).then(|| self.mover()))
    }

    pub fn source(&self) -> Call {
        self.stones.source_on(&self.lattice)
    }

    /// All of the game as plain data.
    pub fn to_value(&self) -> Value {
        let lattice = Value::object(self.lattice.clone());
        match self.as_plain() {
            // State folders know a plain game by this.
            Some((first, bias)) => {
                Value::tuple([lattice, self.convention().players()[first].into(), Value::tuple(bias)])
            }
            None => Value::pair(lattice, self.stones.to_value()),
        }
    }
}

fn bare(mut cells: Vec<Value>) -> Hypergraph {
    crate::budget::sort(&mut cells);
    cells.dedup();
    Hypergraph::from_sorted(cells.into(), Vec::new())
}
