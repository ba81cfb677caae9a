//! The minimum excluded number, on which the values of impartial games rest.

use smallvec::{SmallVec, smallvec};

/// The least number that is not among these.
pub fn mex(numbers: impl Iterator<Item = usize>) -> usize {
    let numbers: SmallVec<[usize; 32]> = numbers.collect();
    // It is at most their count.
    let mut occurs: SmallVec<[bool; 64]> = smallvec![false; numbers.len()];
    for number in numbers {
        if let Some(occurs) = occurs.get_mut(number) {
            *occurs = true;
        }
    }
    occurs.iter().take_while(|&&occurs| occurs).count()
}
