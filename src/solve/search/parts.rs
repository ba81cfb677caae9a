//! The parts that a move leaves.

use crate::model::Value;

/// Visits the parts of a position, each with its number of copies. Unless the game `splits`, it is its only part.
#[inline(always)]
pub(super) fn each_part<E>(
    position: &Value,
    splits: bool,
    mut visit: impl FnMut(&Value, &Value) -> Result<(), E>,
) -> Result<(), E> {
    const ONE: &Value = &Value::Int(1);
    match position {
        _ if !splits => visit(position, ONE),
        Value::List(parts) => parts.iter().try_for_each(|part| visit(part, ONE)),
        Value::Multiset(parts) => parts.entries().iter().try_for_each(|[part, copies]| visit(part, copies)),
        Value::ListRow(parts) | Value::MultisetRow(parts) => {
            parts.integers().try_for_each(|part| visit(&Value::Int(part), ONE))
        }
        _ => unreachable!("parts come as a list or a multiset"),
    }
}
