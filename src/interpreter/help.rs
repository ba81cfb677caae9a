//! What a name means, and which names fit some words.

use super::Interpreter;
use super::reference::{self, Entry};
use crate::eval::scope::Binding;
use crate::eval::{Error, Result};

/// Each heading has in backticks the words and signs that its section explains.
const SYNTAX: &str = include_str!("../../docs/syntax.md");

impl Interpreter {
    /// The description of a name, of a library, of `library.name` or of a piece of syntax. For other words, the
    /// names whose descriptions mention them.
    ///
    /// # Errors
    /// Nothing fits.
    pub fn help(&self, topic: &str) -> Result<String> {
        match self.look_up(topic) {
            Some((_, Binding::Library(module, _))) => Ok(reference::markdown(module)),
            Some((name, binding @ Binding::Value { .. })) => Ok(description(name, binding)),
            Some((_, Binding::Private(_))) | None => syntax(topic).map_or_else(|| self.mentions(topic), Ok),
        }
    }

    /// The names that the user has defined or imported, in order, each with a few words on what it is.
    pub fn definitions(&self) -> Vec<(String, String)> {
        let summarised = |name: &str| Some((name.to_owned(), summary(self.scope.get(name)?)));
        self.scope.own_names().into_iter().filter_map(summarised).collect()
    }

    pub(super) fn look_up<'a>(&self, topic: &'a str) -> Option<(&'a str, &Binding)> {
        if let Some((library, name)) = topic.split_once('.')
            && let Some(Binding::Library(module, _)) = self.scope.get(library)
        {
            return Some((name, module.scope.get(name)?));
        }
        Some((topic, self.scope.get(topic)?))
    }

    fn mentions(&self, words: &str) -> Result<String> {
        let found = reference::search(&self.scope, words);
        let Some(width) = found.iter().map(|(name, _)| name.len()).max() else {
            return Err(Error::new(format!("no description mentions `{words}`")).suggest(words, self.scope.names()));
        };
        let lines: Vec<String> =
            found.iter().map(|(name, entry)| format!("{name:width$}  {}", entry.summary())).collect();
        Ok(lines.join("\n"))
    }
}

/// The section on a word or a sign, without its Markdown fences. `syntax` lists the sections.
fn syntax(topic: &str) -> Option<String> {
    let mut sections = SYNTAX.split("\n## ").skip(1).filter_map(|section| section.split_once("\n\n"));
    if topic == "syntax" {
        let headings: Vec<String> = sections.map(|(heading, _)| format!("  {}", heading.replace('`', ""))).collect();
        return Some(format!("`:help` explains each of these words and signs.\n\n{}", headings.join("\n")));
    }
    let (heading, body) = sections.find(|(heading, _)| {
        let title = heading.split(':').next().unwrap_or_default().to_lowercase();
        [topic, &format!("{topic}s")].contains(&title.as_str())
            || heading.split('`').skip(1).step_by(2).any(|sign| sign == topic)
    })?;
    let lines: Vec<&str> = body.lines().filter(|line| !line.starts_with("```")).collect();
    Some(format!("{}\n\n{}", heading.replace('`', ""), lines.join("\n")))
}

fn summary(binding: &Binding) -> String {
    let value = binding.value().map_or(String::new(), |value| value.shortened(60).replace('\n', " "));
    match binding {
        Binding::Library(module, _) => format!("the library {}", module.source.name),
        Binding::Value { doc, import: Some(_), .. } => format!("{value}, from {}", doc.0.source.name),
        Binding::Value { .. } | Binding::Private(_) => value,
    }
}

fn description(name: &str, binding: &Binding) -> String {
    let entry = Entry::of(name, binding);
    let kind = binding.value().map_or("", |value| value.kind());
    let prose =
        if entry.prose.is_empty() { format!("This is {kind}, with no description.") } else { entry.prose.clone() };
    format!("{}\n\n{prose}\n\n{}", entry.heading, entry.transcript()).trim_end().to_owned()
}
