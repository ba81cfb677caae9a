//! Help with the code that is being typed: what could stand at the cursor, and which call is open there.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Symbol, SymbolKind};
use crate::eval::scope::Scope;
use crate::eval::{Meaning, Signature, Sort};
use crate::interpreter::Interpreter;
use crate::interpreter::complete::{binding_at_end, callee_before, candidates};
use crate::model::Player;
use crate::syntax::scan::{self, KEYWORDS, Kind, Token};
use crate::syntax::{Source, repaired};

/// A word that could stand at the cursor.
#[derive(Clone)]
#[non_exhaustive]
pub struct Suggestion {
    /// The word. The name of an argument ends with a colon and a space.
    pub text: String,
    /// The bytes before the cursor that it replaces.
    pub bytes: Range<usize>,
    /// What it is.
    pub kind: SymbolKind,
    /// What it stands for, if it is a name.
    pub symbol: Option<Symbol>,
}

/// A call, or a declaration, that the cursor is inside.
#[derive(Clone)]
#[non_exhaustive]
pub struct OpenCall {
    /// What is called.
    pub function: Symbol,
    /// Its name with its parameters.
    pub signature: String,
    /// The bytes of each parameter in the signature.
    pub parameters: Vec<Range<usize>>,
    /// The parameter that the argument at the cursor is for.
    pub active: Option<usize>,
}

impl Interpreter {
    /// The words that could stand at the byte `cursor` of a file with this text, in order.
    pub fn suggest(&mut self, path: &Path, text: &str, cursor: usize) -> Vec<Suggestion> {
        let cursor = text.floor_char_boundary(cursor);
        let before = &text[..cursor];
        if is_in_prose(before) {
            return Vec::new();
        }
        if let Some(import) = open_selection(before) {
            return self.members_to_select(path, import, before);
        }
        let scope = self.scope_at(path, text, cursor);
        let (start, words) = candidates(&scope, before);
        // A member of a library is found by its whole path.
        let owner = &before[before[..start].trim_end_matches(|c| scan::is_word_character(c) || c == '.').len()..start];
        let suggestion = |text: String| {
            let symbol = binding_at_end(&scope, &[owner, &text].concat()).and_then(Meaning::of).map(Symbol);
            let kind = match &symbol {
                _ if text.ends_with(": ") => SymbolKind::Parameter,
                Some(symbol) => symbol.kind(),
                None if KEYWORDS.contains(&text.as_str()) => SymbolKind::Keyword,
                None if Player::named(&text).is_some() => SymbolKind::Player,
                None => SymbolKind::Field,
            };
            Suggestion { text, bytes: start..cursor, kind, symbol }
        };
        words.into_iter().map(suggestion).collect()
    }

    /// The names in `use library (` are those that could follow `library.`.
    fn members_to_select(&mut self, path: &Path, import: &str, before: &str) -> Vec<Suggestion> {
        let start = before.trim_end_matches(scan::is_word_character).len();
        let question = format!("{import} as library\nlibrary.{}", &before[start..]);
        let mut members = self.suggest(path, &question, question.len());
        members.retain(|member| member.symbol.is_some());
        members.iter_mut().for_each(|member| member.bytes = start..before.len());
        members
    }

    /// The innermost call of a known function that is open at the byte `cursor` of a file with this text.
    pub fn open_call(&mut self, path: &Path, text: &str, cursor: usize) -> Option<OpenCall> {
        let cursor = text.floor_char_boundary(cursor);
        let before = &text[..cursor];
        let (tokens, scope) = (scan::tokens(before), self.scope_at(path, text, cursor));
        for open in scan::unclosed(&tokens).into_iter().rev() {
            let Some(callee) = callee_before(before, &tokens[open]) else { continue };
            let Some(meaning) = binding_at_end(&scope, callee).and_then(Meaning::of) else { continue };
            let Sort::Function(_, signature) = &meaning.sort else { continue };
            let is_piped =
                callee.trim_end_matches(|c| scan::is_word_character(c) || c == '.').trim_end().ends_with("|>");
            let active = active_parameter(signature, before, &tokens[open..], is_piped);
            let (signature, parameters) = signature.with_places();
            return Some(OpenCall { function: Symbol(meaning), signature, parameters, active });
        }
        None
    }

    fn scope_at(&mut self, path: &Path, text: &str, cursor: usize) -> Scope {
        let source = |text: String| Arc::new(Source::of_file(path, text));
        let finished = source(repaired(&source(text.to_owned()), cursor));
        let (_, links) = self.loader.link(finished, self.scope.clone(), Some(cursor));
        links.visible.unwrap_or_else(|| self.scope.clone())
    }
}

/// `use library`, if the code ends inside the brackets after it.
fn open_selection(code: &str) -> Option<&str> {
    let tokens = scan::tokens(code);
    let open = &tokens[*scan::unclosed(&tokens).last()?];
    let line = code[..open.bytes.start].lines().next_back()?.trim();
    let import = line.strip_prefix("pub ").unwrap_or(line);
    (open.kind == Kind::Open(')') && import.starts_with("use ") && !import.contains(['(', '[', '{'])).then_some(import)
}

/// Whether code ends in a comment, or in the text of a string.
fn is_in_prose(code: &str) -> bool {
    let last = scan::tokens(code).pop().filter(|token| token.bytes.end == code.len());
    last.is_some_and(|token| matches!(token.kind, Kind::Comment | Kind::Text | Kind::Open('"' | '”')))
}

/// `tokens` run from the call's bracket to the cursor.
fn active_parameter(signature: &Signature, text: &str, tokens: &[Token], is_piped: bool) -> Option<usize> {
    let is_declaration = tokens[0].kind == Kind::Open('}');
    let (mut position, mut name, mut depth) = (usize::from(is_piped), None, 0_usize);
    for (previous, token) in tokens.iter().zip(&tokens[1..]) {
        match (token.kind, &text[token.bytes.clone()]) {
            (Kind::Open(_), _) => depth += 1,
            (Kind::Close(_), _) => depth = depth.saturating_sub(1),
            (Kind::Symbol, ",") if depth == 0 => (position, name) = (position + 1, None),
            (Kind::Symbol, ":") if depth == 0 => name = Some(&text[previous.bytes.clone()]),
            _ => {}
        }
    }
    match name {
        Some(name) => signature.parameters.iter().position(|parameter| *parameter.name == *name),
        None if is_declaration => None,
        None => {
            Some(position.min(signature.rest.unwrap_or(position))).filter(|slot| *slot < signature.parameters.len())
        }
    }
}
