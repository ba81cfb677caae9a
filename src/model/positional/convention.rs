//! Conventions, and the rules that each one states.
//!
//! [`Convention::rules`] is the one place that says how a convention is played. No match that decides a result has a
//! wildcard, so a new variant does not compile until it has been thought through everywhere.

use serde::{Deserialize, Serialize};

use super::Side;
use crate::model::{Hypergraph, Player, counted};

/// Certificates store this, so a variant and its fields never change. Other rules need another variant.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Convention {
    Strong,
    Avoidance,
    MakerBreaker {
        bias: [u32; 2],
    },
    AvoiderEnforcer {
        bias: [u32; 2],
    },
    /// Chooser wants an edge; `last` gets a single leftover vertex.
    ChooserPicker {
        last: Side,
    },
    /// Picker wants an edge.
    PickerChooser {
        last: Side,
    },
    /// The board has Black's edges, and `white` has White's on the same vertices.
    Race {
        white: Hypergraph,
        turns: Vec<Side>,
    },
}

/// How a convention is played.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// The name of side one.
    pub one: Player,
    pub turns: Turns<'a>,
    pub edges: Edges<'a>,
    pub payoff: Payoff,
}

/// The order of the turns, and what kind of move they are made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turns<'a> {
    /// Side one takes so many vertices, one to a move, then side two so many, and so on until none is left.
    Cyclic { bias: [u32; 2] },
    /// These sides take one vertex each, and then play stops.
    Listed(&'a [Side]),
    /// `picker` makes an offer, and the other side keeps one of its vertices. A single leftover goes to `last`.
    Offers { picker: Side, last: Side },
}

/// Which edges count for side two. Those of the board always count for side one.
#[derive(Clone, Copy)]
pub enum Edges<'a> {
    /// None do, so there is no draw: a play in which no edge is completed has a winner too.
    OneSided,
    Shared,
    Separate(&'a Hypergraph),
}

/// What a completed edge is worth. The first one ends the play.
#[derive(Clone, Copy)]
pub enum Payoff {
    EdgeWins,
    EdgeLoses,
}

impl Convention {
    #[inline(always)]
    pub fn rules(&self) -> Rules<'_> {
        use Edges::{OneSided, Separate, Shared};
        use Payoff::{EdgeLoses, EdgeWins};
        let (one, turns, edges, payoff) = match *self {
            Self::Strong => (Player::First, Turns::ALTERNATING, Shared, EdgeWins),
            Self::Avoidance => (Player::First, Turns::ALTERNATING, Shared, EdgeLoses),
            Self::MakerBreaker { bias } => (Player::Maker, Turns::Cyclic { bias }, OneSided, EdgeWins),
            Self::AvoiderEnforcer { bias } => (Player::Avoider, Turns::Cyclic { bias }, OneSided, EdgeLoses),
            Self::ChooserPicker { last } => {
                (Player::Chooser, Turns::Offers { picker: Side::Two, last }, OneSided, EdgeWins)
            }
            Self::PickerChooser { last } => {
                (Player::Picker, Turns::Offers { picker: Side::One, last }, OneSided, EdgeWins)
            }
            Self::Race { ref white, ref turns } => (Player::Black, Turns::Listed(turns), Separate(white), EdgeWins),
        };
        Rules { one, turns, edges, payoff }
    }

    #[inline(always)]
    pub fn turns(&self) -> Turns<'_> {
        self.rules().turns
    }

    pub fn players(&self) -> [Player; 2] {
        let one = self.rules().one;
        [one, one.opponent()]
    }

    /// Whether each side has edges that count, so that the game can be drawn.
    pub fn can_draw(&self) -> bool {
        match self.rules().edges {
            Edges::OneSided => false,
            Edges::Shared | Edges::Separate(_) => true,
        }
    }

    /// Who wins when `owner` completes an edge.
    pub fn winner_by_edge(&self, owner: Side) -> Side {
        match self.rules().payoff {
            Payoff::EdgeWins => owner,
            Payoff::EdgeLoses => !owner,
        }
    }

    /// Who must complete an edge for `attacker` to win by it.
    pub fn builder_for(&self, attacker: Side) -> Side {
        Side::one_if(self.winner_by_edge(Side::One) == attacker)
    }

    /// The winner of a play in which no edge is completed, or `None` for a draw.
    pub fn winner_without_edge(&self) -> Option<Side> {
        if self.can_draw() { None } else { Some(!self.winner_by_edge(Side::One)) }
    }

    pub fn describe(&self) -> String {
        let [one, two] = self.players();
        match self {
            Self::Strong => "the strong game".to_owned(),
            Self::Avoidance => "the avoidance game".to_owned(),
            Self::MakerBreaker { bias } | Self::AvoiderEnforcer { bias } => match bias {
                [1, 1] => format!("the {one}-{two} game"),
                [first, second] => format!("the {one}-{two} game with bias {first}:{second}"),
            },
            Self::ChooserPicker { last } | Self::PickerChooser { last } => {
                format!("the {one}-{two} game (a leftover vertex goes to {})", self.players()[*last])
            }
            Self::Race { turns, .. } => format!("a race of {}", counted(turns.len(), "turn")),
        }
    }
}

impl Turns<'_> {
    pub const ALTERNATING: Self = Self::Cyclic { bias: [1, 1] };

    /// The side that makes the offers, if there are any.
    #[inline(always)]
    pub fn picker(self) -> Option<Side> {
        match self {
            Self::Offers { picker, .. } => Some(picker),
            Self::Cyclic { .. } | Self::Listed(_) => None,
        }
    }

    /// Who moves while `free` vertices are left, unless they or the turns have run out. Any `free` above two may
    /// be given as two.
    #[inline(always)]
    pub fn mover(self, clock: usize, free: usize, is_offer_open: bool) -> Option<Side> {
        match self {
            _ if free == 0 => None,
            Self::Offers { last, .. } if free == 1 => Some(last),
            Self::Offers { picker, .. } if is_offer_open => Some(!picker),
            Self::Offers { .. } | Self::Cyclic { .. } | Self::Listed(_) => self.side_at(clock),
        }
    }

    /// Whose turn it is at this clock, if there is one.
    #[inline(always)]
    pub fn side_at(self, clock: usize) -> Option<Side> {
        match self {
            Self::Cyclic { bias } => Some(Side::one_if(clock < bias[0] as usize)),
            Self::Listed(turns) => turns.get(clock).copied(),
            Self::Offers { picker, .. } => Some(picker),
        }
    }

    /// The clock after a vertex is taken.
    #[inline(always)]
    pub fn next_clock(self, clock: usize) -> usize {
        match self {
            Self::Cyclic { bias } => (clock + 1) % (bias[0] as usize + bias[1] as usize),
            Self::Listed(_) => clock + 1,
            Self::Offers { .. } => 0,
        }
    }

    /// At most how many of the `free` vertices a side will get, if none of them is on offer. The count ignores a list
    /// of turns.
    #[inline(always)]
    pub fn share(self, side: Side, clock: usize, free: usize) -> usize {
        match self {
            Self::Cyclic { bias: [1, 1] } => (free + usize::from(self.side_at(clock) == Some(side))) / 2,
            Self::Cyclic { bias } => {
                let (one, round) = (bias[0] as usize, bias[0] as usize + bias[1] as usize);
                let by_side_one = |moves: usize| moves / round * one + (moves % round).min(one);
                let to_side_one = by_side_one(clock + free) - by_side_one(clock);
                if side == Side::One { to_side_one } else { free - to_side_one }
            }
            Self::Offers { last, .. } => (free + usize::from(last == side)) / 2,
            Self::Listed(_) => free,
        }
    }

    /// The clock at which a side's turn begins, where either side may be given the turn.
    pub fn start_of_turn(self, side: Side) -> Option<usize> {
        match self {
            Self::Cyclic { bias } => Some(if side == Side::One { 0 } else { bias[0] as usize }),
            Self::Listed(_) | Self::Offers { .. } => None,
        }
    }

    /// Whether play can show this clock.
    pub(super) fn admits(self, clock: usize) -> bool {
        match self {
            Self::Cyclic { bias } => !bias.contains(&0) && clock < bias[0] as usize + bias[1] as usize,
            Self::Listed(turns) => clock <= turns.len(),
            Self::Offers { .. } => clock == 0,
        }
    }

    /// How many vertices each side has taken since the current turn began, or since the first listed turn.
    pub(super) fn taken_by(self, clock: usize) -> [usize; 2] {
        match self {
            Self::Cyclic { bias } if clock < bias[0] as usize => [clock, 0],
            Self::Cyclic { bias } => [0, clock - bias[0] as usize],
            Self::Listed(turns) => Side::BOTH.map(|side| turns[..clock].iter().filter(|&&own| own == side).count()),
            Self::Offers { .. } => [0, 0],
        }
    }
}
