//! What the user is told of a search of a game's rules that could not be finished.

use crate::eval::Error;
use crate::model::Value;
use crate::solve::rules::Halt;

/// What a game's rules say of endless play.
#[derive(Clone, Copy)]
pub enum Cycles {
    /// The game has `repetition:`.
    Judged,
    /// It could have that.
    Unjudged,
    Forbidden,
}

/// The error for a search that could not be finished. `shown` gives the positions as the user knows them.
pub fn halted(halt: Halt, cycles: Cycles, shown: impl Fn(&Value) -> Option<Value>) -> Error {
    match halt {
        Halt::Cycle(positions) => {
            let mut steps: Vec<String> = positions.iter().filter_map(shown).map(|position| position.brief()).collect();
            if steps.len() < 2 || steps.first() != steps.last() {
                steps.extend(steps.first().cloned());
            }
            if steps.len() > 12 {
                steps.splice(6..steps.len() - 5, ["…".to_owned()]);
            }
            let hint = match cycles {
                Cycles::Judged => {
                    "`repetition:` says who wins endless play, but such play has no count, score or Grundy value"
                }
                Cycles::Forbidden => {
                    "a partizan game must end even if one side makes all the moves, as it may in a sum"
                }
                Cycles::Unjudged => {
                    "give the game `repetition: Draw`, `First` or `Second` to say who wins endless play"
                }
            };
            Error::new(format!("this game has a cycle, so a play need not end: {}", steps.join(" -> "))).advise(hint)
        }
        Halt::Stopped { stop, positions, depth } => Error::from(stop)
            .note(|| format!("{positions} positions were found, and the current play was {depth} moves long")),
    }
}
