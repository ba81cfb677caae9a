//! The shipped library, embedded in the binary.

use std::sync::Arc;

use crate::eval::Machine;
use crate::eval::loader::Loader;
use crate::eval::module::Module;
use crate::eval::scope::{Binding, Scope};
use crate::syntax::Source;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        [$((concat!("stdlib/", $name, ".cpl"), include_str!(concat!("../../stdlib/", $name, ".cpl")))),*]
    };
}

/// Each file sees the public names of those before it.
const FILES: &[(&str, &str)] = &embed![
    "core",
    "collections",
    "numbers",
    "matrices",
    "polynomials",
    "text",
    "families",
    "hypergraphs",
    "chance",
    "lattices",
    "boards",
    "graphs",
    "conventions",
    "games",
    "no_strategy",
    "heaps",
    "short_games",
    "parts",
    "partizan",
    "pairings",
    "differences",
    "sweeps",
    "plots",
    "files",
];

/// Compiles and defines the library, and makes it the loader's prelude.
pub(super) fn load(loader: &mut Loader, machine: &mut Machine) -> Vec<Module> {
    let load_file = |(name, text): &(&str, &str)| {
        let source = Arc::new(Source { is_shipped: true, ..Source::new(name, text) });
        let module = loader.compile(source, Scope::inside(&loader.prelude));
        let defined = module.and_then(|module| module.define(machine).map(|()| module));
        let mut module =
            defined.unwrap_or_else(|error| panic!("the shipped library is broken: {}", error.render(false)));
        let mut exports = module.exports();
        exports.retain(|(_, binding)| !matches!(binding, Binding::Private(_)));
        // Letting go of the prelude lets it grow in place.
        module.scope = Scope::default();
        Arc::make_mut(&mut loader.prelude).define(&exports);
        module
    };
    FILES.iter().map(load_file).collect()
}
