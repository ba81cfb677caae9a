//! Advice for those who write Python, Haskell or Sage out of habit, or who are new to a form.

use super::Span;
use super::errors::Place;
use super::rewrite::{corrected, has_set_builder};
use super::scan::{self, Kind};

/// Names from other languages, and their Couplet forms.
const NAMES: [(&[&str], &str); 21] = [
    (&["len", "length", "size"], "the number of members is `count(xs)`"),
    (&["True"], "write `true`"),
    (&["False"], "write `false`"),
    (&["None", "null"], "write `none`"),
    (&["range", "srange", "xrange"], "a range is `0..<n`, or `1..n` to include `n`"),
    (&["str", "show"], "a string can hold any value, as in \"{x}\""),
    (&["int"], "`floor(x)` rounds down, and `number(text)` reads a number"),
    (&["pow"], "write `a^b`, or `power_mod(a, e, m)`"),
    (&["mod"], "write `a % m`"),
    (&["reversed"], "write `reverse(xs)`"),
    (&["sort"], "write `sorted(xs)`"),
    (&["reduce", "foldl"], "write `fold(xs, start, f)`"),
    (&["combinations", "Subsets"], "write `subsets(xs, k)`"),
    (&["Partitions"], "write `integer_partitions(n)`"),
    (&["comb"], "write `binomial(n, k)`"),
    (&["break"], "a `while` clause ends a loop, as in `for x in xs while x < 9 { ... }`"),
    (&["continue"], "an `if` clause skips a member, as in `for x in xs if x != 0 { ... }`"),
    (&["dict"], "write `{key: value}`"),
    (&["Counter"], "write `tally(xs)`"),
    (&["help"], "at the prompt, type `:help`"),
    (&["exit", "quit"], "at the prompt, type `:quit`"),
];

pub const NO_NEGATIVE_INDEX: &str = "an index cannot be negative; the last member is `last(xs)`";

/// Some advice, and below it the line of `span` as Couplet would have it, if that differs.
pub fn with_corrected_line(advice: &str, span: &Span) -> String {
    match corrected(span) {
        Some(line) => format!("{advice}\ncorrected: {line}"),
        None => advice.to_owned(),
    }
}

/// The hint for a name that is not defined, if a habit explains it.
pub fn of_name(name: &Span) -> Option<String> {
    let advice = match NAMES.iter().find(|(names, _)| names.contains(&name.text())) {
        Some((_, advice)) => advice,
        None if has_set_builder(name) => "a comprehension is written with `for` and `if`, and has no `|`",
        None => return None,
    };
    Some(with_corrected_line(advice, name))
}

impl Place<'_> {
    /// The Couplet form of something that other languages allow here.
    pub(super) fn habit(&self) -> Option<&'static str> {
        let line_start =
            self.tokens[..self.at].iter().rposition(|token| token.kind == Kind::Newline).map_or(0, |at| at + 1);
        let line: Vec<_> = (line_start..=self.at).map(|index| self.text(index)).collect();
        self.in_a_pattern(&line).or_else(|| self.in_a_line(&line)).or_else(|| self.in_a_number())
    }

    fn in_a_line(&self, line: &[&str]) -> Option<&'static str> {
        let (before, found) = (self.text(self.previous()), self.text(self.at));
        let statement = line.rsplit(|token| *token == ";").next().unwrap_or(line);
        let first = statement.first().copied().unwrap_or_default();
        Some(match (first, before, found) {
            ("def", ..) => "define a function with `fn name(x) = ...`",
            ("import" | "from", ..) => "load a library with `use name`, or some of its names with `use name (a, b)`",
            ("pub", ..) if statement.get(1) != Some(&"use") => {
                "`pub` goes only before `use`; a definition is public unless its name starts with `_`"
            }
            ("use" | "pub", _, "/") => "write `use folder.name`, or a path in quotes",
            ("use" | "pub", _, "as" | "(") => "a `use` takes either `as name` or a list of names in brackets",
            (_, _, "while") if first == "while" || matches!(before, "{" | ";") => {
                "`while` ends a `for`, as in `for n in iterate(1, n -> 2 * n) while n < 100 { ... }`"
            }
            (_, _, "while") if !matches!(before, "let" | "fn") => {
                "`while` comes after a `for`, as in `[n for n in 1..100 while n^2 < 50]`"
            }
            ("use" | "pub", _, "*") => "`use name` alone takes all the names",
            (_, "match" | "try", ":") if self.is_inside('(') => "this word is reserved; choose another name",
            (_, "<", "<") | (_, ">", ">") => "shift bits with `n * 2^k` and `n // 2^k`",
            (_, _, "~") => "the number with all bits flipped is `-n - 1`",
            (_, _, "xor") => "write `xor(a, b)`",
            (_, "try", ":") | ("except" | "catch", ..) => "write `try value else other`",
            _ if line.contains(&"try") && matches!(found, "catch" | "except") => "write `try value else other`",
            _ if line.contains(&"lambda") => "write a function as `x -> x + 1`",
            _ if line.contains(&"return") => "the last expression of a block is its value; there is no `return`",
            _ if line.contains(&"elif") => "write `else if`",
            (_, "{", "let" | "assert" | "for" | "fn") => "a block that gives a value starts with `do {`",
            ("print", "print", _) => "write `print(value)`",
            (_, _, ":") if self.is_inside('[') => {
                "take a slice with a range, as in `xs[1..]`, `xs[..<3]` or `xs[1..<3]`"
            }
            ("for", _, ":") => "write `for x in xs { ... }`",
            (_, _, ":" | "of" | "with") if line.contains(&"match") || first == "case" => MATCH,
            (_, _, "if" | "else") | ("if", _, ":" | "{") => "write `if condition then a else b`",
            (_, _, "'" | "‘" | "’") => "strings take double quotes: \"text\"",
            (_, _, "\\") => "write a function as `x -> x + 1`",
            (_, "f", "\"") => "every string can hold expressions: write \"n = {n}\"",
            ("fn", _, "=") if self.is_inside('(') => "give a default as `name: value`",
            ("fn", "(" | ",", "(" | "[") => "a parameter is a name; take it apart with `let` or `match` in the body",
            (_, "]", "=") => "values never change; `replace(xs, index, value)` gives a changed copy",
            (_, _, "=") if matches!(line, [.., ".", _, _]) => "a changed copy of a record is `(...r, name: value)`",
            (_, "=", ">") | (_, _, "=") if line.ends_with(&["=", ">"]) || self.text(self.at + 1) == ">" => "write `->`",
            (_, "(" | "[" | ",", "*") | (_, "*", "*") => "`...xs` spreads a collection",
            (_, "+" | "-" | "*" | "/", "=") => "there is no assignment: a later `let` hides an earlier one",
            (_, _, "=") => "compare with `==`, define with `let`, and name an argument as `name: value`",
            (_, _, "!") => "negate with `not`",
            (_, "/", "/") | (_, _, "/") if first == "/" => "comments start with `#`",
            (_, _, "^") => "`^^` belongs in a multiset: `{* 1^^3 *}`",
            (_, _, "…") => "the numbers from 1 to n are `1..n`",
            _ if line.ends_with(&[",", ".", ".", ".", ","]) => "the numbers from 1 to n are `1..n`",
            _ if line.ends_with(&[".", ".", "."]) => "a range has two dots, as in `1..n`",
            _ if found == "." && self.text(self.at + 1) == "." => self.of_dots(),
            _ => return None,
        })
    }

    fn of_dots(&self) -> &'static str {
        match self.text(self.at + 2) {
            "." => "`...` spreads a collection, and belongs inside brackets, as in `[...xs, 1]`",
            _ => "only a slice may leave out a bound, as in `xs[..3]`; a spread has three dots",
        }
    }

    /// Advice on the pattern of an arm, a `let` or a `for`.
    fn in_a_pattern(&self, line: &[&str]) -> Option<&'static str> {
        let found = self.text(self.at);
        let is_literal = self.is_number(self.at) || matches!(found, "\"" | "true" | "false" | "none");
        let binder = line.iter().rposition(|token| matches!(*token, "let" | "for" | "=" | "in" | "∈"));
        if binder.is_some_and(|binder| binder + 1 < line.len() && matches!(line[binder], "let" | "for")) {
            return match found {
                "*" => Some("the rest of a list is `...rest`"),
                "," => Some("a pattern of several names needs brackets, as in `(a, b)`"),
                "{" if self.previous() + 1 == self.at && binder == Some(line.len() - 2) => Some(SETS),
                _ if is_literal && self.text(self.previous()) != line[binder?] => {
                    Some("only `match` has literals in its patterns; write `_` to skip a member")
                }
                _ => None,
            };
        }
        if !self.is_in_the_head_of_an_arm() {
            return None;
        }
        Some(match found {
            "*" | ":" if self.is_inside('[') || self.is_inside('(') => {
                "a first member and the rest are `[head, ...tail]`"
            }
            "|" | "or" | "," => "an arm has one pattern; for several values write `n if n in {1, 2} -> ...`",
            "." => "a range is no pattern; write `n if n in 1..9 -> ...`",
            "else" => "the arm for all other values is `_ -> value`",
            "{" => SETS,
            _ => MATCH,
        })
    }

    /// Whether this is inside the braces of a `match`, and no arrow has come yet on the line or since the last comma.
    fn is_in_the_head_of_an_arm(&self) -> bool {
        let open = scan::unclosed(&self.tokens[..self.at]);
        let Some(&brace) = open.iter().rfind(|&&index| self.text(index) == "{") else { return false };
        let (mut depth, mut in_head) = (0_usize, true);
        for index in brace + 1..self.at {
            match (self.tokens[index].kind, self.text(index)) {
                (Kind::Open(_), _) => depth += 1,
                (Kind::Close(_), _) => depth = depth.saturating_sub(1),
                (_, "\n" | ",") if depth == 0 => in_head = true,
                (_, ">") if depth == 0 && self.text(index - 1) == "-" => in_head = false,
                _ => {}
            }
        }
        let mut heading =
            (0..brace).rev().map(|index| self.text(index)).take_while(|text| !matches!(*text, "\n" | "{"));
        in_head && self.text(brace.wrapping_sub(1)) != "do" && heading.any(|text| text == "match")
    }

    fn in_a_number(&self) -> Option<&'static str> {
        let (before, found) = (self.text(self.previous()), self.text(self.at));
        if self.is_number(self.at) && found.contains(char::is_alphabetic) {
            Some("write products with `*`, as in `2 * n`")
        } else if found == "." && (self.is_number(self.previous()) || self.is_number(self.at + 1)) {
            Some("a decimal needs digits on both sides of the point")
        } else if before == "." && self.is_number(self.at) {
            Some("index with brackets: `pair[0]`")
        } else {
            None
        }
    }

    fn is_number(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == Kind::Number)
    }

    fn is_inside(&self, bracket: char) -> bool {
        scan::unclosed(&self.tokens[..self.at]).last().is_some_and(|&open| self.text(open).starts_with(bracket))
    }
}

const MATCH: &str = "write `match value { pattern -> result, ... }`; a pattern is a name, a literal, a tuple or a list";
const SETS: &str = "there is no pattern for a set or a map; `(a, b)` takes a set of two apart, in order";
