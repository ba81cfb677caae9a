//! Where a top-level value comes from, and whether another run of the same script could compute another.
//!
//! Most values are fixed by the script's text. A value *varies* if it may rest on a witness, which depends on the
//! seed and the threads, or on a search that a time limit ended. State folders must tell the two apart.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use hashbrown::HashSet;

use super::function::{Closure, Signature};
use crate::budget::deeper;
use crate::model::Value;
use crate::syntax::{Span, scan};

/// A top-level statement.
pub struct Origin {
    pub span: Span,
    /// The user's statements whose definitions it names.
    mentions: Vec<Arc<Origin>>,
    varies: AtomicBool,
}

impl Origin {
    pub fn new(span: Span) -> Arc<Self> {
        Self::mentioning(span, &[])
    }

    pub(super) fn mentioning(span: Span, cells: &[Cell]) -> Arc<Self> {
        let mentions = cells.iter().map(|cell| cell.origin.clone()).collect();
        Arc::new(Self { span, mentions, varies: false.into() })
    }

    /// Whether it names a definition that varies.
    pub(super) fn inherits_variation(&self) -> bool {
        self.mentions.iter().any(|origin| origin.varies.load(Relaxed))
    }

    pub(super) fn set_varying(&self) {
        self.varies.store(true, Relaxed);
    }

    /// The tokens of this statement, and of all the user's code that it can reach.
    pub fn tokens(&self) -> Vec<&str> {
        let (mut tokens, mut pending, mut seen) = (Vec::new(), vec![self], HashSet::new());
        while let Some(origin) = pending.pop() {
            let text = origin.span.text();
            let code = scan::tokens(text)
                .into_iter()
                .filter(|token| !matches!(token.kind, scan::Kind::Comment | scan::Kind::Text));
            tokens.extend(code.map(|token| &text[token.bytes]));
            pending.extend(origin.mentions.iter().filter(|other| seen.insert(Arc::as_ptr(other))).map(Arc::as_ref));
        }
        tokens
    }
}

impl Drop for Origin {
    fn drop(&mut self) {
        // Each statement of a long script can name the one before it.
        let mentions = std::mem::take(&mut self.mentions);
        deeper(|| drop(mentions));
    }
}

/// A top-level name's value, which is set when its definition runs.
pub struct Global {
    pub value: OnceLock<Value>,
    /// The name in its definition.
    pub(super) definition: Span,
    /// Present for a `fn`, whose calls can then be checked though it has not been compiled.
    signature: Option<Arc<Signature>>,
    origin: Arc<Origin>,
}

pub type Cell = Arc<Global>;

impl Global {
    pub fn new(value: impl Into<OnceLock<Value>>, origin: &Arc<Origin>) -> Cell {
        Arc::new(Self { value: value.into(), definition: origin.span.clone(), signature: None, origin: origin.clone() })
    }

    /// A cell that has no value yet.
    pub(super) fn declared(name: &Span, signature: Option<Arc<Signature>>, origin: &Arc<Origin>) -> Cell {
        Arc::new(Self { value: OnceLock::new(), definition: name.clone(), signature, origin: origin.clone() })
    }

    /// Its signature, if it is known by now to be a function.
    pub fn signature(&self) -> Option<&Arc<Signature>> {
        match self.value.get() {
            Some(value) => value.downcast::<Closure>().map(Closure::signature),
            None => self.signature.as_ref(),
        }
    }

    pub fn is_declared_by_fn(&self) -> bool {
        self.signature.is_some()
    }

    pub(super) fn is_shipped(&self) -> bool {
        self.origin.span.source.is_shipped
    }
}

/// The text of a function or a lazy comprehension, with the user's top-level names in it.
pub(super) struct Listing {
    pub span: Span,
    pub globals: Vec<Cell>,
}

impl Listing {
    /// With the captured values, this is all that the code's behaviour depends on.
    pub fn recipe(&self) -> Value {
        Value::pair(self.span.text(), Value::list(self.globals.iter().map(|cell| cell.value.get().cloned())))
    }
}

/// The top-level statement that is running.
#[derive(Clone)]
pub struct Running {
    pub origin: Arc<Origin>,
    /// The machine's count of variations when it began.
    pub(super) variations: u64,
    /// How many outermost sweeps it has begun.
    pub sweeps: u64,
}
