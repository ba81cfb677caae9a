//! The variables in scope: the slots of each enclosing function, and what it captures from those around it.

use std::mem;
use std::sync::Arc;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Place, Variable};
use crate::syntax::ast::Name;

#[derive(Default)]
struct Frame {
    /// The name of each slot in use.
    locals: Vec<Name>,
    /// The definitions of each name that is in scope, innermost last.
    by_name: HashMap<Arc<str>, SmallVec<[Variable; 1]>>,
    /// The most slots ever in use.
    slots: usize,
    /// The functions of the group, which share the captures, each with its place among them.
    adjacent: HashMap<Arc<str>, Variable>,
    /// Each with its place in the enclosing frame.
    captures: Vec<Variable>,
}

/// At first there is only the frame of the top-level statement.
#[derive(Default)]
pub(super) struct Frames {
    current: Frame,
    /// Outermost first.
    enclosing: Vec<Frame>,
}

impl Frames {
    pub fn enter(&mut self, adjacent: Vec<Name>) {
        let entry = |(index, definition): (usize, Name)| {
            (definition.text.clone(), Variable { definition, place: Place::Adjacent(index) })
        };
        let adjacent = adjacent.into_iter().enumerate().map(entry).collect();
        self.enclosing.push(mem::replace(&mut self.current, Frame { adjacent, ..Frame::default() }));
    }

    /// Returns what the frame captured.
    pub fn leave(&mut self) -> Vec<Variable> {
        mem::replace(&mut self.current, self.enclosing.pop().unwrap_or_default()).captures
    }

    /// Gives a name the next free slot.
    pub fn declare(&mut self, name: Name) -> usize {
        let slot = self.slots_in_use();
        self.alias(&name, slot);
        self.current.locals.push(name);
        self.current.slots = self.current.slots.max(slot + 1);
        slot
    }

    /// Gives a name to a slot that has none.
    pub fn rename(&mut self, slot: usize, name: Name) {
        self.alias(&name, slot);
        self.current.locals[slot] = name;
    }

    /// Lets a name stand for a slot, until it is forgotten.
    pub fn alias(&mut self, name: &Name, slot: usize) {
        if &*name.text != "_" {
            let variable = Variable { definition: name.clone(), place: Place::Local(slot) };
            self.current.by_name.entry(name.text.clone()).or_default().push(variable);
        }
    }

    /// Ends the innermost definition of a name.
    pub fn forget(&mut self, name: &Name) {
        if let Some(definitions) = self.current.by_name.get_mut(&name.text) {
            definitions.pop();
        }
    }

    pub fn slots_in_use(&self) -> usize {
        self.current.locals.len()
    }

    /// Ends the scope of the names from this slot on.
    pub fn free_from(&mut self, slot: usize) {
        for name in self.current.locals.split_off(slot) {
            self.forget(&name);
        }
    }

    /// The size that the frame needs.
    pub fn slots(&self) -> usize {
        self.current.slots
    }

    /// Frees all the slots, for the next function of the group.
    pub fn reset_slots(&mut self) {
        self.free_from(0);
        self.current.slots = 0;
    }

    /// Finds the innermost definition of a name, and captures it in every frame between.
    pub fn find(&mut self, name: &str) -> Option<Variable> {
        if name == "_" {
            return None;
        }
        self.current.find(name, &mut self.enclosing)
    }

    /// All that are in scope. Of two with one name, the later hides the earlier.
    pub fn definitions(&self) -> impl Iterator<Item = &Name> {
        let frames = self.enclosing.iter().chain([&self.current]);
        frames.flat_map(|frame| {
            let variables = frame.adjacent.values().chain(frame.by_name.values().flatten());
            variables.map(|variable| &variable.definition)
        })
    }
}

impl Frame {
    fn find(&mut self, name: &str, enclosing: &mut [Self]) -> Option<Variable> {
        if let Some(variable) = self.by_name.get(name).and_then(|definitions| definitions.last()) {
            return Some(variable.clone());
        }
        if let Some(function) = self.adjacent.get(name) {
            return Some(function.clone());
        }
        let index = self.capture(name, enclosing)?;
        Some(Variable { definition: self.captures[index].definition.clone(), place: Place::Captured(index) })
    }

    fn capture(&mut self, name: &str, enclosing: &mut [Self]) -> Option<usize> {
        if let Some(index) = self.captures.iter().position(|captured| &*captured.definition.text == name) {
            return Some(index);
        }
        let (parent, further) = enclosing.split_last_mut()?;
        self.captures.push(parent.find(name, further)?);
        Some(self.captures.len() - 1)
    }
}
