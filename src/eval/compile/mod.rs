//! From a resolved tree to closures. Nothing here can fail: the resolver has reported every error.

mod bits;
mod call;
mod charge;
mod choice;
mod collection;
mod ending;
mod exchange;
mod expression;
mod fitting;
mod function;
mod last_use;
mod loops;
mod operands;
mod operator;
mod pattern;
mod sequence;
mod shortcut;
mod splice;
mod statement;
mod top_level;

pub(super) use ending::{ListCode, Listed};
pub(super) use operator::Condition;
pub(super) use top_level::compile_top_level;

use std::ops::Range;

use hashbrown::HashMap;

use super::native::Natives;
use super::profile::{Profile, Row};
use super::resolve::Resolution;
use crate::syntax::Span;

struct Compiler<'a> {
    resolution: &'a Resolution,
    natives: &'a Natives,
    /// The first range that was spread in the innermost function.
    spread: Option<Span>,
    /// For some operations, by their places: where the text ends that their function can still run after them.
    ends_after: HashMap<Range<usize>, usize>,
    /// The places of the `&` and `|` that must not get integers.
    not_bits: HashMap<Range<usize>, bits::Mistake>,
    /// The slots that have a second name in the arms being compiled. Neither name can tell when it is last read.
    aliased_slots: Vec<usize>,
    profile: Option<&'a Profile>,
    /// The row of the profile that the code being compiled is known to run in.
    row: Option<Row>,
}
