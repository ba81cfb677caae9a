//! Loading and reloading: a file that is read again replaces all that it defined before.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Interpreter;
use crate::eval::module::{Role, Step};
use crate::eval::scope::{Definition, Scope};
use crate::eval::{Error, Result};
use crate::syntax::Source;

/// Where names come from that can be read again.
#[derive(Clone, PartialEq, Eq)]
enum Provider {
    /// A `use` that was typed.
    Import(String),
    File(PathBuf),
}

#[derive(Default)]
pub struct Loaded {
    /// Each with what it defined when it last ran, in order.
    providers: Vec<(Provider, Vec<Definition>)>,
    /// The latest typed definition of each name.
    pub typed: Scope,
}

impl Loaded {
    /// Notes a statement that was typed.
    pub fn note(&mut self, step: &Step) {
        if matches!(step.role, Role::Import { .. }) {
            let import = Provider::Import(step.origin.span.text().to_owned());
            self.providers.retain(|(provider, _)| *provider != import);
            self.providers.push((import, step.defines.clone()));
        } else {
            self.typed.define(&step.defines);
        }
    }
}

impl Interpreter {
    /// Runs a file as an entry. If it was loaded before, what it defined then is withdrawn.
    ///
    /// # Errors
    /// As for [`Self::run_file`].
    pub fn load(&mut self, path: &Path) -> Result<()> {
        self.working(|interpreter| interpreter.add_file(path))
    }

    /// The text of a file, as [`Self::load`] reads it.
    ///
    /// # Errors
    /// It cannot be read, or is not text.
    pub fn read(&self, path: &Path) -> Result<String> {
        Ok(self.loader.read(path)?.text)
    }

    /// Loads again each file that was loaded, and each library that an entry imported.
    ///
    /// # Errors
    /// There is none, or the first error in one of them. No name is lost by that.
    pub fn reload(&mut self) -> Result<()> {
        if self.loaded.providers.is_empty() {
            return Err(Error::new("nothing has been loaded yet").advise("use `:load FILE` first"));
        }
        self.working(|interpreter| interpreter.read_again(0))
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        self.loader.read(path)?;
        let file = Provider::File(path.to_owned());
        let earlier = self.loaded.providers.iter().position(|(provider, _)| *provider == file);
        let entry = earlier.map_or((file, Vec::new()), |index| self.loaded.providers.remove(index));
        self.loaded.providers.push(entry);
        self.read_again(self.loaded.providers.len() - 1)
    }

    /// Runs the providers from `first` on afresh. After an error, no name is lost.
    fn read_again(&mut self, first: usize) -> Result<()> {
        let before = self.scope.clone();
        let stale: Vec<Arc<str>> = self.loaded.providers[first..]
            .iter()
            .flat_map(|(_, defines)| defines)
            .map(|(name, _)| name.clone())
            .collect();
        stale.iter().for_each(|name| self.withdraw(name, first));
        self.loader.forget();
        for index in first..self.loaded.providers.len() {
            let mut defines = Vec::new();
            let source = match &self.loaded.providers[index].0 {
                Provider::Import(code) => Ok(Source::new("<reload>", code)),
                Provider::File(path) => self.loader.read(path),
            };
            let result = source
                .and_then(|source| self.run_statements(source, |_, step| defines.extend_from_slice(&step.defines)));
            if result.is_err() {
                self.loaded.providers[index].1.extend(defines);
                self.keep_unreplaced(&before, index);
                return result;
            }
            self.loaded.providers[index].1 = defines;
        }
        Ok(())
    }

    /// Gives a name the meaning that it has without the providers from `first` on.
    fn withdraw(&mut self, name: &Arc<str>, first: usize) {
        let mut earlier = self.loaded.providers[..first].iter().flat_map(|(_, defines)| defines);
        let other =
            self.loaded.typed.get(name).or_else(|| earlier.rfind(|(own, _)| own == name).map(|(_, binding)| binding));
        self.scope.remove(name);
        if let Some(binding) = other {
            self.scope.define(&[(name.clone(), binding.clone())]);
        }
    }

    /// Brings back the names of the providers from `failed` on, each as it was last defined.
    fn keep_unreplaced(&mut self, before: &Scope, failed: usize) {
        for (_, defines) in &self.loaded.providers[failed..] {
            for (name, _) in defines {
                let latest = defines.iter().rfind(|(own, _)| own == name).map(|(_, binding)| binding);
                let is_typed = self.loaded.typed.get(name).is_some();
                if let Some(binding) = if is_typed { before.get(name) } else { latest } {
                    self.scope.define(&[(name.clone(), binding.clone())]);
                }
            }
        }
    }
}
