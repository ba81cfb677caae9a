//! How processes that search together keep out of each other's way, though they learn only late where the others are.
//!
//! Each avoids half of the moves in every position that takes long. Two shares with neighbouring numbers avoid opposite
//! halves, and other shares unrelated ones. An avoided move is only put off, so a share that is left alone still solves
//! the game.

use crate::model::bits::Bits;

/// The number of a process, from zero.
#[derive(Clone, Copy)]
pub struct Share(pub usize);

impl Share {
    /// Whether it leaves the move with this hash to others for now.
    #[inline(always)]
    pub fn avoids(self, hash: u64) -> bool {
        let coin = Bits::<1>::of_word(hash).scrambled(self.0 as u64 / 2);
        (coin as usize ^ self.0) & 1 == 1
    }
}
