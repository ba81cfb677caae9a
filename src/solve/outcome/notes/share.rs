//! How processes that search together keep out of each other's way, though they learn only late where the others are.
//!
//! Each avoids half of the moves in every position that takes long. Two shares with neighbouring numbers avoid opposite
//! halves, and other shares unrelated ones. An avoided move is only put off, so no share depends on the others.

use crate::model::bits::Bits;

/// The number of a process, from zero.
#[derive(Clone, Copy)]
pub struct Share(pub usize);

impl Share {
    /// The first share avoids no move of the attacker's. Passing over his best can cost more than all shares gain.
    #[inline(always)]
    pub fn leads(self) -> bool {
        self.0 == 0
    }

    /// Whether it leaves the move with this hash to others for now.
    #[inline(always)]
    pub fn avoids(self, hash: u64) -> bool {
        let coin = Bits::<1>::of_word(hash).scrambled(self.0 as u64 / 2);
        (coin as usize ^ self.0) & 1 == 1
    }
}
