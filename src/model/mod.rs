//! Plain data and definitions: boards, differences and the rules of positional games.

pub(crate) mod big;
pub(crate) mod bits;
mod blocking;
pub(crate) mod cnf;
mod differences;
mod digraph;
pub(crate) mod extension;
mod finding;
mod group;
mod hypergraph;
mod invalid;
mod label;
mod lattice;
pub(crate) mod matrix;
mod mex;
mod nullstellensatz;
mod obstacle;
mod octal;
pub(crate) mod outline;
pub(crate) mod parts;
mod patterns;
mod period;
mod player;
pub(crate) mod plot;
pub(crate) mod policy;
pub(crate) mod polynomial;
mod positional;
pub(crate) mod short;
mod source;
mod strategy;
mod table;
pub(crate) mod tactics;
pub(crate) mod tiling;
pub(crate) mod unlisted;
mod value;

pub(crate) use blocking::{Blocking, Bound, Case};
pub use differences::Differences;
pub(crate) use differences::{Ground, Latin, Pairs};
pub(crate) use digraph::Digraph;
pub(crate) use finding::{Finding, Verdict};
pub(crate) use group::Group;
pub use hypergraph::Hypergraph;
pub(crate) use hypergraph::{Layout, Vertex};
pub use invalid::Invalid;
pub(crate) use invalid::invalid;
pub(crate) use label::{Label, Tex};
pub use lattice::Lattice;
pub(crate) use lattice::{Board, Point, box_cells, check_point, minus, normal_form, plus};
pub(crate) use matrix::Matrix;
pub(crate) use mex::mex;
pub(crate) use nullstellensatz::{Nullstellensatz, Term};
pub(crate) use obstacle::Obstacle;
pub(crate) use octal::{Leaving, OctalCode, Periodicity, SparseSpace};
pub(crate) use patterns::{Block, Blocks, Patterns};
pub(crate) use period::Period;
pub use player::Player;
pub use positional::Positional;
pub(crate) use positional::{
    Action, Connection, Convention, Fewer, History, LatticeGame, Move, Offer, Payoff, Searched, Side, State, Turns,
};
pub(crate) use source::Call;
pub(crate) use strategy::{Cake, Coloring, Placement};
pub(crate) use table::Table;
pub(crate) use value::{
    Edits, HashIndex, Keys, Members, Object, Operation, Range, Row, Seq, SmallSet, Value, escaped, fields_of,
    hash_items, is_unprintable, same_type,
};

/// "1 edge", "2 edges".
pub(crate) fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    match (count.to_string(), noun) {
        (count, _) if count == "1" => format!("1 {noun}"),
        (count, "vertex") => format!("{count} vertices"),
        (count, _) if noun.ends_with('s') => format!("{count} {noun}es"),
        (count, _) => format!("{count} {noun}s"),
    }
}

/// "a", "a or b", "a, b or c".
pub(crate) fn in_words(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// A, B, ..., Z, AA, AB, ...
pub(crate) fn letters(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.to_string() } else { format!("{}{letter}", letters(index / 26 - 1)) }
}

/// Two lower-case digits for each byte.
pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
