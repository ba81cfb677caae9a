//! Binding Rust functions to the declarations in the shipped library that have no body.
//!
//! The declaration gives the names, the defaults and the documentation. The Rust signature gives the
//! types, and the two are matched by name. A last parameter `timeout` that the Rust function does not take
//! limits the call, and each later use of a family that it returns.

use std::sync::Arc;

use hashbrown::HashMap;

use super::convert::FromValue;
use super::family::with_timeout;
use super::function::Signature;
use super::node::Node;
use super::{ErrorKind, Machine, Result};
use crate::model::Value;

/// A Rust function from a machine and typed arguments to a value.
pub trait Handler<Arguments>: Copy + Send + Sync + 'static {
    const ARITY: usize;

    fn call(self, machine: &mut Machine, signature: &Signature) -> Result<Value>;
}

#[inline]
fn argument<T: FromValue>(machine: &mut Machine, signature: &Signature, slot: usize) -> Result<T> {
    let value = machine.take_local(slot);
    T::from_value(machine, value).map_err(|error| {
        if error.is_located() || error.kind() != ErrorKind::Failed {
            return error;
        }
        let name = &signature.parameters[slot].name;
        error.reworded(|complaint| format!("`{name}` of {}: {complaint}", signature.title())).of_argument(slot, None)
    })
}

macro_rules! handlers {
    ($($arity:literal: $($type:ident $slot:literal)*;)*) => {
        $(impl<Function, Output, $($type),*> Handler<($($type,)*)> for Function
        where
            Function: Fn(&mut Machine, $($type),*) -> Result<Output> + Copy + Send + Sync + 'static,
            Output: Into<Value>,
            $($type: FromValue,)*
        {
            const ARITY: usize = $arity;

            #[inline]
            #[allow(non_snake_case)]
            fn call(self, machine: &mut Machine, signature: &Signature) -> Result<Value> {
                $(let $type = argument(machine, signature, $slot)?;)*
                self(machine, $($type),*).map(Into::into)
            }
        })*
    };
}

handlers! {
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
    7: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
}

type Binder = Box<dyn Fn(Arc<Signature>) -> Option<Node> + Send + Sync>;

#[derive(Default)]
pub struct Natives(HashMap<&'static str, Binder>);

impl Natives {
    pub fn add<Arguments, H: Handler<Arguments>>(&mut self, name: &'static str, handler: H) {
        let binder = move |signature: Arc<Signature>| {
            let call = |signature: Arc<Signature>| move |machine: &mut Machine| handler.call(machine, &signature);
            match signature.parameters.get(H::ARITY..)? {
                [] => {
                    let call = call(signature);
                    Some(Node::code(move |machine, _| machine.guarded(&call)))
                }
                [last] if &*last.name == "timeout" => {
                    let call = call(signature.clone());
                    Some(Node::code(move |machine, _| match argument(machine, &signature, H::ARITY)? {
                        None => machine.guarded(&call),
                        timeout => machine.within(timeout, &call).map(|result| with_timeout(result, timeout)),
                    }))
                }
                _ => None,
            }
        };
        self.0.insert(name, Box::new(binder));
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The body for a declaration, if a Rust function has its name and arity.
    pub(super) fn bind(&self, signature: &Arc<Signature>) -> Option<Node> {
        self.0.get(signature.name.as_deref()?)?(signature.clone())
    }
}

/// Registers Rust functions under their own names.
macro_rules! natives {
    ($natives:expr, $($name:ident),* $(,)?) => {
        $($natives.add(stringify!($name).trim_start_matches("r#"), $name);)*
    };
}
pub(crate) use natives;
