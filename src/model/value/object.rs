//! Values that the layers above define: boards, games, answers, functions and families.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::Value;
use crate::budget::deeper;
use crate::model::Invalid;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

pub trait Object: Any + Send + Sync {
    /// What this is, with its article. Types that are data have kinds of their own.
    fn kind(&self) -> &'static str;

    /// The kind, narrowed where only some objects of it are data.
    fn exact_kind(&self) -> &'static str {
        self.kind()
    }

    /// Writes it on one line.
    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// Whether it is compared by content. Other objects equal only themselves.
    fn is_data(&self) -> bool {
        false
    }

    /// What to compare in its place, if it is not data.
    fn advice_on_comparing(&self) -> Option<&'static str> {
        None
    }

    /// What it is made from. Two objects of one kind with equal recipes behave alike, in this run or another.
    fn recipe(&self) -> Value;

    /// Orders two pieces of data of this kind. A type may give a quicker or a coarser order, with its hash.
    fn compare(&self, other: &dyn Object) -> Ordering {
        self.recipe().cmp(&other.recipe())
    }

    /// The result of an operator of which this is an operand, if it has that operator. `-x` is `0 - x`.
    fn arithmetic(&self, _operation: Operation, _left: &Value, _right: &Value) -> Option<Result<Value, Invalid>> {
        None
    }

    /// A hash of the content, for data.
    fn content_hash(&self) -> u64 {
        self.recipe().hash_code()
    }

    fn field_names(&self) -> &'static [&'static str] {
        &[]
    }

    fn field(&self, _name: &str) -> Option<Value> {
        None
    }
}

/// The record of an object's fields.
pub fn fields_of(object: &dyn Object) -> Value {
    Value::record(object.field_names().iter().map(|name| (*name, object.field(name).unwrap_or_default())))
}

/// Applies `compare` to `this` and `other`. Should two types have one kind, their recipes order them.
pub fn same_type<T: Object>(this: &T, other: &dyn Object, compare: impl FnOnce(&T, &T) -> Ordering) -> Ordering {
    (other as &dyn Any).downcast_ref().map_or_else(|| this.recipe().cmp(&other.recipe()), |other| compare(this, other))
}

/// Empty only while it is being dropped.
struct Boxed(Option<Box<dyn Object>>);

impl Drop for Boxed {
    fn drop(&mut self) {
        // Closures and lazy families can hold one another to any depth.
        let object = self.0.take();
        deeper(|| drop(object));
    }
}

/// A shared object behind a thin pointer.
#[derive(Clone)]
pub struct Handle(Arc<Boxed>);

impl Handle {
    pub fn new(object: impl Object) -> Self {
        Self(Arc::new(Boxed(Some(Box::new(object)))))
    }

    #[inline]
    pub fn downcast<T: Object>(&self) -> Option<&T> {
        (&**self as &dyn Any).downcast_ref()
    }

    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl Deref for Handle {
    type Target = dyn Object;

    #[inline]
    fn deref(&self) -> &dyn Object {
        self.0.0.as_deref().expect("a live handle holds its object")
    }
}
