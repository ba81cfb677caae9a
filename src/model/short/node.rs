//! The forms that are given by their options, each held once in the process for as long as it is in use.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, Weak};

use foldhash::fast::FixedState;
use weak_table::WeakHashSet;

use super::thermograph::Thermograph;
use super::{Dyadic, ShortGame};
use crate::budget::{deeper, lock};
use crate::model::Side;

const SHARDS: usize = 64;

type Shard = Mutex<WeakHashSet<Weak<Node>, FixedState>>;

static CANONICAL: LazyLock<[Shard; SHARDS]> = LazyLock::new(|| std::array::from_fn(|_| Shard::default()));
static NEXT_SERIAL: AtomicI64 = AtomicI64::new(1);

/// A form that is no number, and has the left stop 0.
pub struct Node {
    /// It is never given again, so a cache can name a node without keeping it alive.
    pub serial: i64,
    pub hash: u64,
    pub right_stop: Dyadic,
    /// No position of the game is a number plus a greater nimber.
    pub greatest_star: u32,
    /// Each side's are sorted.
    pub options: [Box<[ShortGame]>; 2],
    pub thermograph: OnceLock<Box<Thermograph>>,
}

impl Node {
    pub fn new(mut options: [Vec<ShortGame>; 2]) -> Self {
        options.iter_mut().for_each(|options| options.sort_unstable());
        let right_stop = options[Side::Two].first().expect("only a number lacks an option").left_stop.clone();
        let (serial, hash) = (NEXT_SERIAL.fetch_add(1, Relaxed), FixedState::default().hash_one(&options));
        let greatest_star = options.iter().flatten().map(|option| option.shape.greatest_star()).max().unwrap_or(0);
        Self {
            serial,
            hash,
            right_stop,
            greatest_star,
            options: options.map(Vec::into_boxed_slice),
            thermograph: OnceLock::new(),
        }
    }

    fn shard(&self) -> &'static Shard {
        &CANONICAL[self.hash as usize % SHARDS]
    }

    /// The canonical form with these options, if it has been made.
    pub fn find(&self) -> Option<Arc<Self>> {
        lock(self.shard()).get(self)
    }

    /// The one node for this form, which must be canonical.
    pub fn intern(self: Arc<Self>) -> Arc<Self> {
        let mut shard = lock(self.shard());
        shard.get(&*self).unwrap_or_else(|| {
            shard.insert(self.clone());
            self
        })
    }

    pub fn bytes(&self) -> usize {
        2 * size_of::<Self>() + self.options.iter().map(|options| size_of_val(&**options)).sum::<usize>()
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.options == other.options
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let options = std::mem::take(&mut self.options);
        deeper(|| drop(options));
    }
}
