//! The names of players and results.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A player of some convention, or a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
#[non_exhaustive]
#[repr(u64)] // As wide as whatever else a `Value` holds.
pub enum Player {
    First,
    Second,
    Draw,
    Maker,
    Breaker,
    Chooser,
    Picker,
    Avoider,
    Enforcer,
    Black,
    White,
    Waiter,
    Client,
    Left,
    Right,
}

use Player::{
    Avoider, Black, Breaker, Chooser, Client, Draw, Enforcer, First, Left, Maker, Picker, Right, Second, Waiter, White,
};

impl Player {
    pub(crate) const ALL: [Self; 15] = [
        First, Second, Draw, Maker, Breaker, Chooser, Picker, Avoider, Enforcer, Black, White, Waiter, Client, Left,
        Right,
    ];

    /// The player that the language calls so.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|player| player.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        const NAMES: [&str; 15] = [
            "First", "Second", "Draw", "Maker", "Breaker", "Chooser", "Picker", "Avoider", "Enforcer", "Black",
            "White", "Waiter", "Client", "Left", "Right",
        ];
        NAMES[self as usize]
    }

    pub(crate) fn opponent(self) -> Self {
        [
            Second, First, Draw, Breaker, Maker, Picker, Chooser, Enforcer, Avoider, White, Black, Client, Waiter,
            Right, Left,
        ][self as usize]
    }

    /// Whether one game can have both as results.
    pub(crate) fn shares_a_game_with(self, other: Self) -> bool {
        let can_draw = |player| matches!(player, First | Second | Black | White);
        // The outcome of a partizan game is one of these four.
        let is_an_outcome = |player| matches!(player, First | Second | Left | Right);
        self == other
            || (is_an_outcome(self) && is_an_outcome(other))
            || self.opponent() == other
            || (self == Draw && can_draw(other))
            || (other == Draw && can_draw(self))
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
