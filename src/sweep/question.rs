//! What a sweep's records belong to: its function and its members, with all that they have captured.
//!
//! A state folder belongs to one text of a script. That text fixes most sweeps, and then their place in it names
//! them, in every release. A sweep that may rest on a witness or on a time limit is named by its values instead.

use hashbrown::HashMap;
use sha2::{Digest, Sha256};

use super::job::{Job, Kind};
use crate::budget::{checkpoint, deeper};

use crate::eval::Machine;
use crate::eval::answer::Answered;
use crate::eval::origin::Running;
use crate::model::{Value, hexadecimal};
use crate::state::{State, digest};

/// A shorter collection of atoms is hashed again wherever it occurs.
const WORTH_REMEMBERING: usize = 64;

pub struct Question {
    pub digest: String,
    /// Whether another run of the script may ask another question here.
    pub varies: bool,
}

impl Question {
    pub fn of(job: &Job, machine: &Machine, statement: &Running, state: &State) -> Self {
        let tokens = statement.origin.tokens();
        let mut asked = vec![job.items.clone(), job.function.clone().into()];
        let mut varies = machine.statement_varies();
        if tokens.contains(&"load") {
            for saved in state.saved_files().into_values().filter(|saved| saved.varies) {
                asked.push(saved.value);
                varies = true;
            }
        }
        let mut fingerprints = Fingerprints::default();
        let values = hexadecimal(&fingerprints.of(&asked.into()));
        varies |= fingerprints.met_an_answer;
        let span = &statement.origin.span;
        let place = format!("{} {} {}", span.bytes.start, statement.sweeps, span.text());
        // A function that looks at witnesses of its own gives other values with another seed.
        let seed = if tokens.contains(&"witness") { machine.budget().seed().to_string() } else { String::new() };
        let kind = if job.kind == Kind::Sweep { "sweep" } else { "table" };
        Self { digest: digest([kind, &seed, if varies { &values } else { &place }]), varies }
    }
}

/// With the length, since a slice starts where its list does.
type Address = (usize, usize);

/// Hashes of values by their content, functions and families too. Shared parts are visited once.
#[derive(Default)]
struct Fingerprints {
    /// Keeping the value keeps its address from being used again.
    known: HashMap<(Address, &'static str), (Value, [u8; 32])>,
    met_an_answer: bool,
}

impl Fingerprints {
    fn of(&mut self, value: &Value) -> [u8; 32] {
        let address = match value {
            Value::Object(object) => (object.address(), 0),
            _ => value.seq().map_or((0, 0), |members| (members.as_ptr().addr(), members.len())),
        };
        if let Some((_, known)) = self.known.get(&(address, tag(value))) {
            return *known;
        }
        let mut hasher = Sha256::new();
        deeper(|| self.write_content(value, &mut hasher));
        let fingerprint = hasher.finalize().into();
        self.known.insert((address, tag(value)), (value.clone(), fingerprint));
        fingerprint
    }

    fn write_content(&mut self, value: &Value, hasher: &mut Sha256) {
        checkpoint(32);
        hasher.update(tag(value));
        if let Value::Object(object) = value {
            self.met_an_answer |= value.downcast::<Answered>().is_some();
            hasher.update(object.kind());
            self.write(&object.recipe(), hasher);
        } else if let Some(members) = value.seq() {
            hasher.update((members.len() as u64).to_le_bytes());
            members.iter().for_each(|member| self.write(member, hasher));
        } else {
            let text = value.to_bare_string();
            checkpoint(text.len());
            hasher.update((text.len() as u64).to_le_bytes());
            hasher.update(text);
        }
    }

    fn write(&mut self, value: &Value, hasher: &mut Sha256) {
        let value = &*value.written_out();
        let is_large = value.seq().is_some_and(|members| members.depth() > 1 || members.len() > WORTH_REMEMBERING);
        if is_large || matches!(value, Value::Object(_)) {
            hasher.update("#");
            hasher.update(self.of(value));
        } else {
            deeper(|| self.write_content(value, hasher));
        }
    }
}

/// Stored records depend on these, so they never change.
fn tag(value: &Value) -> &'static str {
    match value {
        Value::None
        | Value::False
        | Value::True
        | Value::Int(_)
        | Value::Big(_)
        | Value::Ratio(_)
        | Value::Player(_)
        | Value::Range(_) => "a",
        Value::Str(_) => "s",
        Value::Tuple(_) | Value::SmallTuple(_) | Value::TupleRow(_) => "t",
        Value::List(_) | Value::ListRow(_) => "l",
        Value::Set(_) | Value::Chessboard(_) | Value::Mask(_) => "e",
        Value::Multiset(_) | Value::MultisetRow(_) => "u",
        Value::Map(_) => "m",
        Value::Record(_) => "r",
        Value::Object(_) => "o",
    }
}
