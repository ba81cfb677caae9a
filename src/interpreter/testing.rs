//! Running a file's `test` blocks and doc examples.

use std::sync::Arc;

use super::Interpreter;
use crate::budget::deeper;
use crate::eval::module::{Module, Role};
use crate::eval::scope::Binding;
use crate::eval::{Error, Result};
use crate::syntax::{Example, Source};

/// Which tests to run, and who is told of them.
pub trait Report {
    /// Whether to run the test with this title.
    fn wants(&self, title: &str) -> bool;

    /// `name` is the title with its place.
    fn record(&mut self, name: &str, result: Result<()>) -> Result<()>;
}

impl Interpreter {
    /// Runs a file's definitions, and then each of its tests and examples.
    pub(crate) fn test(&mut self, source: Source, report: &mut dyn Report) -> Result<()> {
        let module = self.compile(source)?;
        deeper(|| module.define(&mut self.machine()))?;
        let outer = std::mem::replace(&mut self.scope, module.scope.clone());
        let result = self.test_module(&module, report);
        self.scope = outer;
        result
    }

    pub(crate) fn test_shipped(&mut self, report: &mut dyn Report) -> Result<()> {
        let shipped = std::mem::take(&mut self.shipped);
        let result = shipped.iter().try_for_each(|module| self.test_module(module, report));
        self.shipped = shipped;
        result
    }

    fn test_module(&mut self, module: &Module, report: &mut dyn Report) -> Result<()> {
        for step in &module.steps {
            if let Role::Test(name) = &step.role
                && report.wants(&name.text)
            {
                let (result, _) = self.capturing(|interpreter| deeper(|| step.run(&mut interpreter.machine())));
                report.record(&format!("{}: {}", module.source.name, name.text), result.map(drop))?;
            } else if let (Role::Definition, false) = (&step.role, step.defines.is_empty()) {
                self.test_examples(module, &step.defines, report)?;
            }
        }
        Ok(())
    }

    fn test_examples(
        &mut self,
        module: &Module,
        defines: &[(Arc<str>, Binding)],
        report: &mut dyn Report,
    ) -> Result<()> {
        let mut docs: Vec<_> = defines.iter().filter_map(|(name, binding)| Some((name, binding.doc()?))).collect();
        docs.dedup_by_key(|(_, doc)| doc.0.bytes.start);
        for (name, doc) in docs {
            let title = format!("example of {name}");
            if !report.wants(&title) {
                continue;
            }
            // The examples of one comment share their definitions.
            let outer = self.scope.clone();
            for example in doc.read().1 {
                let result = self.run_example(module, &example);
                report.record(&format!("{}:{}: {title}", module.source.name, example.line), result)?;
            }
            self.scope = outer;
        }
        Ok(())
    }

    fn run_example(&mut self, module: &Module, example: &Example) -> Result<()> {
        // Blank lines in front give messages the example's own line number.
        let text = "\n".repeat(example.line - 1) + &example.code;
        let source = Source { path: module.source.path.clone(), ..Source::new(&module.source.name, &text) };
        let (result, printed) = self.capturing(|interpreter| interpreter.run_source(source));
        result?;
        if printed
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty())
            .eq(example.output.lines().map(str::trim_end))
        {
            return Ok(());
        }
        Err(Error::new(format!(
            "`{}` printed\n{}\nbut its comment says\n{}",
            example.code,
            printed.trim_end(),
            example.output.trim_end()
        )))
    }
}
