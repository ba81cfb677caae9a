//! A forgiving tokenizer for text that may not parse: it serves bracket checks and the prompt.

use std::ops::Range;

use super::Span;

pub const KEYWORDS: [&str; 18] = [
    "let", "fn", "do", "if", "then", "else", "for", "in", "while", "match", "try", "and", "or", "not", "assert",
    "true", "false", "none",
];
pub const RESERVED_FOR_LATER: [&str; 2] = ["where", "yield"];
pub const STATEMENT_WORDS: [&str; 5] = ["use", "pub", "as", "memo", "test"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Comment,
    /// The inside of a string.
    Text,
    Number,
    Word,
    /// A bracket or a quote, with the character that closes it.
    Open(char),
    Close(char),
    Newline,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub bytes: Range<usize>,
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Every token but blank space.
pub fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut open, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let single = first.len_utf8();
        let quote = open.last().copied().filter(|closer| matches!(closer, '"' | '”'));
        let (kind, length) = match (quote, first) {
            (_, '\n') => (Kind::Newline, 1),
            (Some(closer), _) if first == closer || first == '"' => (Kind::Close(closer), single),
            (Some(_), '\\') if rest.starts_with("\\u{") => (Kind::Text, 3),
            (Some(_), '\\') => (Kind::Text, 1 + rest[1..].chars().next().map_or(0, char::len_utf8)),
            (_, '{') => (Kind::Open('}'), 1),
            (Some(_), _) => (Kind::Text, run(|c| !matches!(c, '"' | '”' | '\\' | '{' | '\n')).max(single)),
            (None, '#') => (Kind::Comment, run(|c| c != '\n')),
            (None, '(') => (Kind::Open(')'), 1),
            (None, '[') => (Kind::Open(']'), 1),
            (None, '"') => (Kind::Open('"'), 1),
            (None, '“') => (Kind::Open('”'), single),
            (None, ')' | ']' | '}') => (Kind::Close(first), 1),
            (None, '0'..='9') => (Kind::Number, run(is_word_character)),
            _ if is_word_character(first) => (Kind::Word, run(is_word_character)),
            _ if first.is_whitespace() => {
                at += single;
                continue;
            }
            _ => (Kind::Symbol, single),
        };
        match kind {
            Kind::Open(closer) => open.push(closer),
            Kind::Close(_) => drop(open.pop()),
            Kind::Newline if quote.is_some() => drop(open.pop()),
            _ => {}
        }
        tokens.push(Token { kind, bytes: at..at + length });
        at += length;
    }
    tokens
}

/// The tokens of a piece of a source but its comments, with their places in the whole.
pub fn code_in(part: &Span) -> Vec<Token> {
    let mut tokens = tokens(part.text());
    tokens.retain(|token| token.kind != Kind::Comment);
    for Token { bytes, .. } in &mut tokens {
        *bytes = part.bytes.start + bytes.start..part.bytes.start + bytes.end;
    }
    tokens
}

/// Whether an operand can end with this token.
pub fn ends_an_operand(kind: Kind, text: &str) -> bool {
    match kind {
        Kind::Close(_) | Kind::Number => true,
        Kind::Word => !KEYWORDS.contains(&text) || matches!(text, "true" | "false" | "none"),
        Kind::Symbol => text == "!",
        Kind::Comment | Kind::Text | Kind::Open(_) | Kind::Newline => false,
    }
}

/// The brackets and quotes that are still open after these tokens, outermost first.
pub fn unclosed(tokens: &[Token]) -> Vec<usize> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open(_) => open.push(index),
            Kind::Close(_) => drop(open.pop()),
            _ => {}
        }
    }
    open
}
