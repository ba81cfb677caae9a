//! The warning for an arm of a `match` that can never be reached.
//!
//! A value can be of any kind, so no list of literals covers a name. Several arms can only cover another together by
//! sharing out the lengths of a list, as `[]` and `[x, ...rest]` do. An arm may be missed, but none is blamed wrongly.

use super::Resolver;
use crate::syntax::ast::{Arm, Pattern, Sequence};

/// An arm is compared with so many earlier ones at most, so that a long table takes linear time.
const MOST_COMPARED: usize = 200;

impl Resolver<'_> {
    pub(super) fn warn_of_unreachable_arms(&mut self, arms: &[Arm]) {
        // A guard may fail, so its arm covers nothing.
        let mut earlier: Vec<&Pattern> = Vec::new();
        for Arm { pattern, guard, .. } in arms {
            if let Some(hint) = why_unreachable(pattern, &earlier[earlier.len().saturating_sub(MOST_COMPARED)..]) {
                self.diagnostics.warn(pattern.span(), "this arm can never be reached".to_owned(), hint);
            } else if guard.is_none() {
                earlier.push(pattern);
            }
        }
    }
}

fn why_unreachable(pattern: &Pattern, earlier: &[&Pattern]) -> Option<String> {
    match (earlier.iter().find(|other| covers(other, pattern)), pattern) {
        (Some(Pattern::Name(name)), _) if &*name.text != "_" => Some(format!(
            "`{0}` above is a new name, which fits every value; to compare with a variable, write `x if x == {0}`",
            name.text
        )),
        (Some(other), _) => Some(format!("`{}` above takes every value that fits this one", other.span().brief())),
        (None, Pattern::Sequence(sequence)) if every_length_is_covered(sequence, earlier) => {
            Some("the arms above take every value that fits this one".to_owned())
        }
        (None, _) => None,
    }
}

/// Whether `general` fits every value that `special` does.
fn covers(general: &Pattern, special: &Pattern) -> bool {
    match (general, special) {
        (Pattern::Name(_), _) => true,
        (Pattern::Literal(a, _), Pattern::Literal(b, _)) => a == b,
        (Pattern::Record(general, _), Pattern::Record(special, _)) => general.iter().all(|(name, part)| {
            special.iter().any(|(other, other_part)| other.text == name.text && covers(part, other_part))
        }),
        (Pattern::Sequence(general), Pattern::Sequence(special)) => match (general.rest, special.rest) {
            (_, None) => covers_at(general, special, least_length(special)),
            (Some(_), Some(_)) => {
                least_length(general) <= least_length(special) && covers_long_values(general, special)
            }
            (None, Some(_)) => false,
        },
        _ => false,
    }
}

fn every_length_is_covered(special: &Sequence, earlier: &[&Pattern]) -> bool {
    let sequences =
        || earlier.iter().filter_map(|other| if let Pattern::Sequence(other) = other { Some(other) } else { None });
    let open_ended = sequences().filter(|general| covers_long_values(general, special));
    let Some(long) = open_ended.map(least_length).min().filter(|_| special.rest.is_some()) else { return false };
    (least_length(special)..long).all(|length| sequences().any(|general| covers_at(general, special, length)))
}

fn least_length(sequence: &Sequence) -> usize {
    sequence.parts.len() - usize::from(sequence.rest.is_some())
}

/// At this length the front of neither meets the back of the other. So if `general` covers it, then each of its tests
/// is met by a part at the same end of `special`, and it covers every length that both allow.
fn covers_long_values(general: &Sequence, special: &Sequence) -> bool {
    covers_at(general, special, least_length(general) + least_length(special) + 1)
}

/// The same as [`covers`], for the values of one length that `special` allows.
fn covers_at(general: &Sequence, special: &Sequence, length: usize) -> bool {
    let allows = length == least_length(general) || (length > least_length(general) && general.rest.is_some());
    allows
        && general.is_list == special.is_list
        && (0..length).all(|place| match (part_at(general, place, length), part_at(special, place, length)) {
            (None | Some(Pattern::Name(_)), _) => true,
            (Some(general), Some(special)) => covers(general, special),
            (Some(_), None) => false,
        })
}

/// The pattern for a member of a value of some length, or `None` for one in the rest.
fn part_at(sequence: &Sequence, place: usize, length: usize) -> Option<&Pattern> {
    let Some(rest) = sequence.rest.filter(|&rest| place >= rest) else { return sequence.parts.get(place) };
    let index = (sequence.parts.len() + place).checked_sub(length)?;
    (index > rest).then(|| &sequence.parts[index])
}
