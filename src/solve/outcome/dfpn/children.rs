//! The open children of a position, and a cache that lets the search go on where it left off.

use std::sync::Mutex;

use crate::budget::{Budget, lock};
use crate::model::bits::Bits;
use crate::model::{Move, Vertex};
use crate::solve::outcome::status::ProofNumbers;

const MAX_BYTES: usize = 600 << 20;

/// What leads to a child.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Move(Move),
    /// The component with this vertex.
    Component(Vertex),
}

impl Branch {
    /// A short hash of this branch from the position at a `place`.
    #[inline(always)]
    pub fn hash(self, place: u128) -> u64 {
        let vertex = match self {
            Self::Move(Move::Take(vertex)) | Self::Component(vertex) => vertex,
            Self::Move(Move::Offer(offer)) => offer.vertices().next_back().unwrap_or_default(),
        };
        (place as u64).wrapping_add(vertex.into())
    }
}

/// Proof numbers as the mover of a position sees them; Nagai's φ and δ. One rule then serves both sides.
#[derive(Clone, Copy)]
pub struct MoverNumbers {
    /// The work to show that he gets his way.
    pub to_win: f32,
    pub to_lose: f32,
}

impl MoverNumbers {
    #[inline(always)]
    pub fn new(ProofNumbers { proof, disproof }: ProofNumbers, mover_attacks: bool) -> Self {
        if mover_attacks {
            Self { to_win: proof, to_lose: disproof }
        } else {
            Self { to_win: disproof, to_lose: proof }
        }
    }

    #[inline(always)]
    pub fn for_attacker(self, mover_attacks: bool) -> ProofNumbers {
        match mover_attacks {
            true => ProofNumbers { proof: self.to_win, disproof: self.to_lose },
            false => ProofNumbers { proof: self.to_lose, disproof: self.to_win },
        }
    }
}

#[derive(Clone, Copy)]
pub struct Child {
    pub branch: Branch,
    /// For the mover of the parent.
    pub numbers: MoverNumbers,
}

/// What is still to be searched in a position.
#[derive(Clone)]
pub struct Children<const WORDS: usize> {
    pub open: Vec<Child>,
    /// The vertices that could still save the defender.
    pub must_play: Bits<WORDS>,
    /// The vertices on which the attacker's wins so far depend.
    pub zone: Bits<WORDS>,
    /// The steps that the position had taken when the search left it.
    pub work: u64,
}

type Slot<const WORDS: usize> = Mutex<Option<(u128, Children<WORDS>)>>;

/// Each position has one slot, and the latest to ask for it gets it.
#[derive(Default)]
pub struct ChildCache<const WORDS: usize> {
    slots: Vec<Slot<WORDS>>,
    /// An estimate for when it is full.
    bytes: usize,
}

impl<const WORDS: usize> ChildCache<WORDS> {
    /// Grows to about so many positions with up to `width` children, as far as the memory allows.
    pub fn grow_to(&mut self, positions: u64, width: usize, budget: &Budget) {
        let slot_bytes = size_of::<Slot<WORDS>>() + width * size_of::<Child>() / 2;
        let most = MAX_BYTES.min(budget.memory().room() / 4) / slot_bytes;
        let slots = (positions as usize).min(most).max(16);
        if slots <= self.slots.len() + self.slots.len() / 4 {
            return;
        }
        let old = std::mem::replace(&mut self.slots, (0..slots).map(|_| Mutex::default()).collect());
        self.bytes = slots * slot_bytes;
        for (place, children) in old.iter().filter_map(|slot| lock(slot).take()) {
            self.put(place, children);
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline(always)]
    fn slot(&self, place: u128) -> &Slot<WORDS> {
        &self.slots[(((place >> 64) * self.slots.len() as u128) >> 64) as usize]
    }

    /// Where other threads may come by, it `leaves_a_copy`.
    #[inline(always)]
    pub fn take(&self, place: u128, leaves_a_copy: bool) -> Option<Children<WORDS>> {
        let mut slot = lock(self.slot(place));
        if slot.as_ref()?.0 != place {
            return None;
        }
        let (_, children) = if leaves_a_copy { slot.clone() } else { slot.take() }?;
        Some(children)
    }

    #[inline(always)]
    pub fn put(&self, place: u128, children: Children<WORDS>) {
        *lock(self.slot(place)) = Some((place, children));
    }
}
