//! Finding, compiling and checking files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;

use super::compile::compile_top_level;
use super::module::{Module, Step};
use super::native::Natives;
use super::profile::Profile;
use super::resolve::{Diagnostics, Links, resolve};
use super::scope::Scope;
use super::{Error, Result};
use crate::budget::deeper;
use crate::formats::text::read_text;
use crate::syntax::ast::{Name, Statement};
use crate::syntax::{Memory, Recovered, Source, parse, parse_all};

/// How many libraries may be loading one another at once.
const MAX_IMPORT_DEPTH: usize = 200;

/// The text of files that may not be saved yet, as an editor has it.
pub trait Sources: Send + Sync {
    /// The text to use for this script or library. With `None`, the file is read.
    fn unsaved(&self, path: &Path) -> Option<String>;
}

pub struct Loader {
    pub(super) natives: Natives,
    /// The shipped names, which every file starts with.
    pub prelude: Arc<Scope>,
    search_path: Vec<PathBuf>,
    pub sources: Option<Arc<dyn Sources>>,
    /// If present, the code that is compiled says where its time goes.
    pub profile: Option<Arc<Profile>>,
    /// Those of the code that was compiled, until they are shown.
    pub warnings: Vec<Error>,
    /// What reviews have parsed.
    pub parsed: Memory,
    is_reviewing: bool,
    loaded: HashMap<PathBuf, Arc<Module>>,
    /// The files being compiled, outermost first, with the names that messages use.
    loading: Vec<(PathBuf, String)>,
}

impl Loader {
    pub fn new(natives: Natives, search_path: Vec<PathBuf>) -> Self {
        Self {
            natives,
            prelude: Arc::default(),
            search_path,
            sources: None,
            profile: None,
            warnings: Vec::new(),
            parsed: Memory::default(),
            is_reviewing: false,
            loaded: HashMap::new(),
            loading: Vec::new(),
        }
    }

    /// Forgets the libraries, so that the next `use` reads them again.
    pub fn forget(&mut self) {
        self.loaded.clear();
    }

    pub fn libraries(&self) -> impl Iterator<Item = &Arc<Module>> {
        self.loaded.values()
    }

    /// Resolves and compiles a top-level statement, or gives its first error.
    pub fn compile_statement(&mut self, statement: Statement, scope: &Scope) -> Result<Step> {
        let mut diagnostics = Diagnostics::default();
        let resolved = resolve(&statement, scope, self, &mut diagnostics);
        if let Some(first) = diagnostics.errors.into_iter().next() {
            return Err(first);
        }
        self.warnings.extend(diagnostics.warnings);
        Ok(compile_top_level(&statement, resolved, &self.natives, self.profile.as_deref()))
    }

    /// Parses and compiles a source, starting from `scope`, up to its first error.
    pub fn compile(&mut self, source: Arc<Source>, mut scope: Scope) -> Result<Module> {
        let mut steps = Vec::new();
        let statements = self.parse(&source)?;
        self.each_statement(&source, statements, |loader, statement| {
            let step = loader.compile_statement(statement, &scope)?;
            scope.define(&step.defines);
            steps.push(step);
            Ok(())
        })?;
        Ok(Module::new(source, steps, scope))
    }

    /// An editor has the same libraries reviewed at each keystroke.
    fn parse(&mut self, source: &Arc<Source>) -> Result<Vec<Statement>> {
        let recovered = self.is_reviewing.then(|| parse_all(source, &mut self.parsed));
        match recovered {
            Some(Recovered { statements, errors, .. }) if errors.is_empty() => Ok(statements),
            _ => Ok(parse(source)?),
        }
    }

    /// All the errors and warnings that can be found in a source without running it, in the order of their lines.
    /// A statement has at most one syntax error, and a library that cannot be loaded counts as one error.
    pub fn review(&mut self, source: Arc<Source>, scope: Scope) -> Vec<Error> {
        self.diagnose(&source, scope, None).in_order(&source)
    }

    /// The same, and what each name stands for. With a cursor, also the names that are in scope there.
    pub fn link(&mut self, source: Arc<Source>, scope: Scope, cursor: Option<usize>) -> (Vec<Error>, Links) {
        let mut diagnostics = self.diagnose(&source, scope, Some(Links::with_cursor(cursor)));
        let mut links = diagnostics.links.take().unwrap_or_default();
        links.is_partial = diagnostics.is_partial;
        (diagnostics.in_order(&source), links)
    }

    fn diagnose(&mut self, source: &Arc<Source>, scope: Scope, links: Option<Links>) -> Diagnostics {
        // Libraries may have changed, and those that are in use must keep their values.
        let (in_use, warnings) = (std::mem::take(&mut self.loaded), self.warnings.len());
        let mut diagnostics = Diagnostics::of_a_review(links);
        self.is_reviewing = true;
        if let Err(error) = Error::catching(|| deeper(|| self.resolve_all(source, scope, &mut diagnostics))) {
            diagnostics.is_partial = true;
            diagnostics.report(error);
        }
        (self.loaded, self.is_reviewing) = (in_use, false);
        self.warnings.truncate(warnings);
        diagnostics
    }

    fn resolve_all(&mut self, source: &Arc<Source>, mut scope: Scope, diagnostics: &mut Diagnostics) -> Result<()> {
        let Recovered { statements, errors, lost_names, has_lost_import } = parse_all(source, &mut self.parsed);
        diagnostics.is_partial = !errors.is_empty();
        diagnostics.errors.extend(errors.into_iter().map(|error| Box::new(error).into()));
        diagnostics.excuse(lost_names, has_lost_import);
        self.each_statement(source, statements, |loader, statement| {
            diagnostics.offer_scope(&scope, statement.span().bytes.end);
            let resolved = resolve(&statement, &scope, loader, diagnostics);
            scope.define(&resolved.defines);
            Ok(())
        })?;
        diagnostics.offer_scope(&scope, usize::MAX);
        Ok(())
    }

    /// Whether a function of this name is written in Rust.
    pub fn is_builtin(&self, name: &str) -> bool {
        self.natives.has(name)
    }

    /// Visits the statements of a source. Meanwhile it counts as loading, so that an import cycle shows.
    fn each_statement(
        &mut self,
        source: &Source,
        statements: Vec<Statement>,
        mut visit: impl FnMut(&mut Self, Statement) -> Result<()>,
    ) -> Result<()> {
        let outer = self.loading.len();
        self.loading.extend(source.path.iter().map(|path| (canonical(path), source.name.clone())));
        let result = statements.into_iter().try_for_each(|statement| visit(self, statement));
        self.loading.truncate(outer);
        result
    }

    fn unsaved(&self, path: &Path) -> Option<String> {
        self.sources.as_ref()?.unsaved(path)
    }

    /// A script or a library.
    pub fn read(&self, path: &Path) -> Result<Source> {
        self.unsaved(path).map_or_else(|| read_source(path), |text| Ok(Source::of_file(path, text)))
    }

    /// The library that `use` names.
    pub(super) fn import(&mut self, library: &Name, is_path: bool) -> Result<Arc<Module>> {
        let path = self.find(library, is_path)?;
        let key = canonical(&path);
        if let Some(first) = self.loading.iter().position(|(loading, _)| *loading == key) {
            let cycle: Vec<_> =
                self.loading[first..].iter().chain([&self.loading[first]]).map(|(_, name)| name.as_str()).collect();
            return Err(Error::new(format!("these libraries form an import cycle: {}", cycle.join(" -> "))));
        }
        if self.loading.len() > MAX_IMPORT_DEPTH {
            return Err(Error::new(format!("libraries import one another more than {MAX_IMPORT_DEPTH} deep")));
        }
        if let Some(module) = self.loaded.get(&key) {
            return Ok(module.clone());
        }
        let module = Arc::new(self.compile(Arc::new(self.read(&path)?), Scope::inside(&self.prelude))?);
        self.loaded.insert(key, module.clone());
        Ok(module)
    }

    fn find(&self, library: &Name, is_path: bool) -> Result<PathBuf> {
        let beside = library.span.source.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        if is_path {
            return Ok(beside.join(&*library.text));
        }
        let folders = || [beside].into_iter().chain(self.search_path.iter().map(PathBuf::as_path));
        let file_of = |name: &str| format!("{}.cpl", name.replace('.', "/"));
        let look_for = |name: &str| {
            folders()
                .map(|folder| folder.join(file_of(name)))
                .find(|path| path.is_file() || self.unsaved(path).is_some())
        };
        look_for(&library.text).ok_or_else(|| {
            let error = Error::new(format!("there is no library {}", file_of(&library.text)));
            match library.text.rsplit_once('.').filter(|(outer, _)| look_for(outer).is_some()) {
                Some((outer, "cpl")) => error.hint(format!("write `use {outer}`")),
                Some((outer, name)) => error.hint(format!("to take one name, write `use {outer} ({name})`")),
                None => error
                    .advise("it is looked for beside this file, in the folders given with `-I`, and in COUPLET_PATH"),
            }
        })
    }
}

pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn read_source(path: &Path) -> Result<Source> {
    Ok(Source::of_file(path, read_text(path)?))
}
