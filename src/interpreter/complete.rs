//! Completing names, fields and argument names. Nothing is run to find them.

use super::Interpreter;
use crate::eval::ops;
use crate::eval::scope::{Binding, Scope};
use crate::model::Player;
use crate::syntax::scan::{self, KEYWORDS, Kind, Token, is_word_character};

/// The fields offered after an expression whose value is not known.
const COMMON_FIELDS: [&str; 21] = [
    "cakes",
    "checked",
    "counterexample",
    "edges",
    "exists",
    "game",
    "held",
    "holds",
    "known",
    "move",
    "obstacle",
    "pairs",
    "period",
    "problem",
    "reason",
    "turn",
    "undecided",
    "value",
    "vertices",
    "winner",
    "witness",
];

/// What could stand at the end of some code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Completion {
    /// One of these words.
    #[non_exhaustive]
    Words {
        /// The byte from which a word replaces the code.
        start: usize,
        /// In order.
        words: Vec<String>,
    },
    /// The code ends inside a string, where the name of a file is the best guess.
    Path,
}

impl Interpreter {
    /// Completes the code before the cursor.
    pub fn complete(&self, code: &str) -> Completion {
        let tokens = scan::tokens(code);
        if scan::unclosed(&tokens).last().is_some_and(|&open| tokens[open].kind == Kind::Open('"')) {
            return Completion::Path;
        }
        let (start, words) = candidates(&self.scope, code);
        Completion::Words { start, words }
    }
}

/// Where the word that ends `text` starts, and what it could be.
pub(super) fn candidates(scope: &Scope, text: &str) -> (usize, Vec<String>) {
    let before = text.trim_end_matches(is_word_character);
    let word = &text[before.len()..];
    let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect::<Vec<_>>();
    let mut options = match before.strip_suffix('.').filter(|owner| !owner.ends_with('.')) {
        Some(owner) => fields(scope, owner).unwrap_or_else(|| owned(&COMMON_FIELDS)),
        None => {
            let arguments = argument_names(scope, before).unwrap_or_default();
            if word.is_empty() && !arguments.is_empty() {
                arguments
            } else {
                [arguments, owned(&scope.names()), owned(&KEYWORDS), owned(&Player::ALL.map(Player::name))].concat()
            }
        }
    };
    options.retain(|option| option.starts_with(word));
    options.sort();
    options.dedup();
    (before.len(), options)
}

/// The binding that the dotted path at the end of `text` starts with, and the rest of the path.
fn path_at_end<'a, 't>(scope: &'a Scope, text: &'t str) -> Option<(&'a Binding, Vec<&'t str>)> {
    let path = &text[text.trim_end_matches(|c| is_word_character(c) || c == '.').len()..];
    let mut names = path.rsplit("..").next()?.split('.');
    Some((scope.get(names.next()?)?, names.collect()))
}

fn fields(scope: &Scope, owner: &str) -> Option<Vec<String>> {
    match path_at_end(scope, owner)? {
        (Binding::Library(module, _), path) if path.is_empty() => {
            Some(module.definitions().map(|(name, _)| name.to_string()).filter(|name| !name.starts_with('_')).collect())
        }
        (binding, path) => {
            let value = path.into_iter().try_fold(binding.value()?.clone(), |value, name| value.field(name))?;
            Some(ops::field_names(&value).into_iter().map(str::to_owned).collect())
        }
    }
}

/// The parameters of the call or declaration that is open, where an argument can start.
fn argument_names(scope: &Scope, before: &str) -> Option<Vec<String>> {
    let tokens = scan::tokens(before);
    let open = &tokens[*scan::unclosed(&tokens).last()?];
    before.trim_end_matches([' ', '\t']).ends_with(['(', ',', '{', '\n']).then_some(())?;
    let signature = binding_at_end(scope, callee_before(before, open)?)?.cell()?.signature()?;
    Some(signature.parameters.iter().map(|parameter| format!("{}: ", parameter.name)).collect())
}

/// What the name at the end of `text` is, which may be a member of a library.
pub(super) fn binding_at_end<'a>(scope: &'a Scope, text: &str) -> Option<&'a Binding> {
    let (mut binding, path) = path_at_end(scope, text)?;
    for name in path {
        let Binding::Library(module, _) = binding else { return None };
        binding = module.scope.get(name)?;
    }
    Some(binding)
}

/// The text that ends with the function to which a bracket belongs. A declaration's is the first word of its line.
pub(super) fn callee_before<'a>(text: &'a str, open: &Token) -> Option<&'a str> {
    let before = text[..open.bytes.start].trim_end();
    match open.kind {
        Kind::Open(')') => (!is_being_defined(before)).then_some(before),
        Kind::Open('}') => {
            let mut words = before.lines().next_back()?.split_whitespace();
            let (kind, name) = (words.next()?, words.next()?);
            name.starts_with(is_word_character).then_some(kind)
        }
        _ => None,
    }
}

/// Whether the name at the end follows `fn` or the kind of a declaration, so that parameters come next.
fn is_being_defined(text: &str) -> bool {
    let line = text.lines().next_back().unwrap_or_default();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [.., "fn", name] => name.chars().all(is_word_character),
        [kind, name] => [kind, name].iter().all(|word| word.chars().all(is_word_character) && !KEYWORDS.contains(word)),
        _ => false,
    }
}
