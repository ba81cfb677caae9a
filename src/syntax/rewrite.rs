//! Turning a line with forms from Python, Haskell or Sage into Couplet, for a hint. Nothing that this makes is run.

use std::ops::Range;

use super::Span;
use super::line::Line;
use super::scan::{self, Kind};

const MOST_EDITS: usize = 50;

const RENAMED: [(&str, &str); 11] = [
    ("len", "count"),
    ("length", "count"),
    ("size", "count"),
    ("int", "floor"),
    ("reversed", "reverse"),
    ("sort", "sorted"),
    ("combinations", "subsets"),
    ("Subsets", "subsets"),
    ("Partitions", "integer_partitions"),
    ("comb", "binomial"),
    ("Counter", "tally"),
];

/// The tokens to replace, and their new text.
type Edit = (Range<usize>, String);

/// Each looks for a habit that starts at a token.
const RULES: [fn(&Line<'_>, usize) -> Option<Edit>; 9] = [
    |line, at| line.comprehension(at),
    |line, at| line.symbol(at),
    |line, at| line.call(at),
    |line, at| line.lambda(at),
    |line, at| line.heading(at),
    |line, at| line.import(at),
    |line, at| line.assignment(at),
    |line, at| line.index(at),
    |line, at| line.conditional(at),
];

/// The line of `span` with every habit in it replaced, if it has any.
pub(super) fn corrected(span: &Span) -> Option<String> {
    let original = span.line_text().trim();
    let mut text = original.to_owned();
    for _ in 0..MOST_EDITS {
        let line = Line::new(&text, span)?;
        let mut edits = (0..line.tokens.len()).flat_map(|at| RULES.map(|rule| rule(&line, at)));
        let Some((tokens, new)) = edits.find_map(|edit| edit) else { break };
        text.replace_range(line.bytes(tokens), &new);
    }
    (text != original).then_some(text)
}

/// Whether the line of `span` has something like `{x | x in xs}`.
pub(super) fn has_set_builder(span: &Span) -> bool {
    Line::new(span.line_text(), span)
        .is_some_and(|line| (0..line.tokens.len()).any(|at| line.comprehension(at).is_some()))
}

/// The value that `name = value`, or `name += value` with another sign, would give the name.
pub(super) fn updated(name: &str, sign: Option<char>, value: &str) -> String {
    match sign {
        None => value.to_owned(),
        Some('+') => format!("{name} + {value}"),
        Some(sign) => format!("{name} {sign} {}", as_operand(value)),
    }
}

fn as_operand(code: &str) -> String {
    if scan::tokens(code).len() == 1 { code.to_owned() } else { format!("({code})") }
}

impl Line<'_> {
    /// Removes a token that is not the last, with the space after it.
    fn without_word(&self, at: usize) -> Edit {
        (at..at + 2, self.code(at + 1..at + 2).to_owned())
    }

    /// `[e | x <- xs, test]` and `{e | x in xs}`.
    fn comprehension(&self, open: usize) -> Option<Edit> {
        if !matches!(self.word(open), "[" | "{") {
            return None;
        }
        let bar = self.next(open + 1, &["|", ",", "for"]);
        let (qualifiers, end) = self.parted(bar, ",").filter(|_| self.word(bar) == "|")?;
        let mut clauses = Vec::new();
        for Range { start, end } in qualifiers {
            let arrow = self.next(start, &["<", "in", "∈", ",", "for"]);
            let source = if self.has(arrow, "<-") { arrow + 2 } else { arrow + 1 };
            let binds = self.has(arrow, "<-") || (clauses.is_empty() && matches!(self.word(arrow), "in" | "∈"));
            clauses.push(match self.word(start) {
                _ if binds => {
                    let clause = format!("for {} in {}", self.code(start..arrow), self.code(source..end));
                    clause.replacen(" and ", " if ", 1)
                }
                _ if clauses.is_empty() => return None,
                "let" => self.code(start..end).to_owned(),
                _ => format!("if {}", self.code(start..end)),
            });
        }
        Some((bar..end, clauses.join(" ")))
    }

    fn symbol(&self, at: usize) -> Option<Edit> {
        let signs = [("&&", "and"), ("||", "or"), ("=>", "->")];
        if let Some((_, own)) = signs.iter().find(|(foreign, _)| self.has(at, foreign) && self.word(at + 2) != "}") {
            return Some((at..at + 2, (*own).to_owned()));
        }
        if self.has(at, "**") && self.follows_an_operand(at) && at + 2 < self.tokens.len() {
            return Some((at - 1..at + 3, format!("{}^{}", self.code(at - 1..at), self.code(at + 2..at + 3))));
        }
        if matches!(self.word(at), "'" | "‘") {
            let end = (at + 1..self.tokens.len()).find(|&end| matches!(self.word(end), "'" | "’"))?;
            return Some((
                at..end + 1,
                format!("\"{}\"", &self.text[self.tokens[at].bytes.end..self.tokens[end].bytes.start]),
            ));
        }
        let own = match self.word(at) {
            "True" => "true",
            "False" => "false",
            "None" | "null" => "none",
            "catch" | "except" if self.follows_an_operand(at) && self.before(at) != "}" && self.word(at + 1) != ":" => {
                "else"
            }
            "*" if matches!(self.before(at), "[" | "(" | "," | "{")
                && self.has(at, "**")
                && self.word(at + 2) != "}" =>
            {
                return Some((at..at + 2, "...".to_owned()));
            }
            "*" if matches!(self.before(at), "[" | "(" | ",") && self.kind(at + 1) == Some(Kind::Word) => "...",
            "\\" if self.kind(at + 1) == Some(Kind::Word) => "",
            "f" if self.word(at + 1) == "\"" => "",
            "case" if self.word(self.next(at, &[":", ">"])) == ">" && self.kind(at + 1) != Some(Kind::Symbol) => {
                return Some(self.without_word(at));
            }
            "return" if at + 1 < self.tokens.len() => return Some(self.without_word(at)),
            _ => return None,
        };
        Some((at..at + 1, own.to_owned()))
    }

    fn call(&self, at: usize) -> Option<Edit> {
        let name = self.word(at);
        if self.kind(at)? != Kind::Word
            || self.word(at + 1) != "("
            || self.before(at) == "." && self.follows_an_operand(at - 1)
        {
            return None;
        }
        let (arguments, close) = self.parted(at + 1, ",")?;
        let arguments: Vec<&str> = arguments.into_iter().map(|argument| self.code(argument)).collect();
        let own = match (name, &arguments[..]) {
            (_, [""]) => return None,
            ("range" | "srange" | "xrange", [stop]) => format!("0..<{stop}"),
            ("range" | "srange" | "xrange", [start, stop]) => format!("{start}..<{stop}"),
            ("range" | "srange" | "xrange", [start, stop, step]) => {
                let [start, step] = [start, step].map(|code| as_operand(code));
                format!("[{start} + {step} * k for k in 0..<ceil(({stop} - {start}) / {step})]")
            }
            ("int", [text]) if text.starts_with('"') => format!("number({text})"),
            ("str", [value]) => format!("\"{{{value}}}\""),
            ("pow", [base, exponent]) => format!("{}^{}", as_operand(base), as_operand(exponent)),
            ("pow", [_, _, _]) => format!("power_mod{}", self.code(at + 1..close + 1)),
            ("mod", [number, modulus]) => format!("({} % {})", as_operand(number), as_operand(modulus)),
            _ => {
                let (_, own) = RENAMED.iter().find(|(foreign, _)| *foreign == name)?;
                format!("{own}{}", self.code(at + 1..close + 1))
            }
        };
        let is_the_users = ["fn", "let", "def"]
            .iter()
            .any(|word| [' ', '('].iter().any(|next| self.file.contains(&format!("{word} {name}{next}"))));
        (!is_the_users).then_some((at..close + 1, own))
    }

    fn lambda(&self, at: usize) -> Option<Edit> {
        let colon = (self.word(at) == "lambda").then(|| self.next(at + 1, &[":"]))?;
        let parameters = self.code(at + 1..colon);
        let own = if colon == at + 2 { format!("{parameters} ->") } else { format!("({parameters}) ->") };
        (self.word(colon) == ":").then_some((at..colon + 1, own))
    }

    /// The first line of a compound statement, which ends with a colon.
    fn heading(&self, at: usize) -> Option<Edit> {
        let word = self.word(at);
        if word == "elif" {
            return Some((at..at + 1, "else if".to_owned()));
        }
        let is_heading = matches!(word, "def" | "if" | "else" | "for" | "match" | "case" | "try");
        let colon = is_heading.then(|| self.next(at + 1, &[":", "then", "if", "else", "{", ";"]))?;
        let is_in_a_literal = self.enclosing_bracket(at).is_some() && word != "case";
        if self.word(colon) != ":" || is_in_a_literal {
            return None;
        }
        let (middle, body) = (self.code(at + 1..colon), self.code(colon + 1..self.tokens.len()));
        let own = match word {
            "def" => format!("fn {middle} ="),
            "if" => format!("if {middle} then"),
            "case" => format!("{middle} ->"),
            "for" if !body.is_empty() => return Some((at..self.tokens.len(), format!("for {middle} {{ {body} }}"))),
            "for" | "match" => format!("{word} {middle} {{"),
            _ if middle.is_empty() => word.to_owned(),
            _ => return None,
        };
        Some((at..colon + 1, own))
    }

    fn import(&self, at: usize) -> Option<Edit> {
        if !self.starts_a_statement(at) || self.kind(at + 1) != Some(Kind::Word) {
            return None;
        }
        let (middle, end) = (self.next(at, &["import"]), self.next(at, &[";"]));
        match (self.word(at), self.code(at + 1..middle), self.code(middle + 1..end)) {
            ("import", ..) => Some((at..at + 1, "use".to_owned())),
            ("from", library, "*") => Some((at..end, format!("use {library}"))),
            ("from", library, names) if middle < end => {
                Some((at..end, format!("use {library} ({})", names.trim_matches(['(', ')']))))
            }
            _ => None,
        }
    }

    /// `x = 1` and `x += 1` as statements, `f(x = 1)` for a named argument, and `for a, b in`.
    fn assignment(&self, at: usize) -> Option<Edit> {
        let name = self.word(at);
        if matches!(name, "for" | "let") {
            let end = self.next(at + 1, &["in", "="]);
            let lacks_brackets = self.next(at + 1, &[","]) < end && end < self.tokens.len();
            return lacks_brackets.then(|| (at + 1..end, format!("({})", self.code(at + 1..end))));
        }
        let sign = ["+=", "-=", "*=", "/=", ":="].into_iter().find(|sign| self.has(at + 1, sign));
        let is_plain = self.has(at + 1, "=") && !self.has(at + 1, "==");
        if self.kind(at)? != Kind::Word || !(is_plain || sign.is_some()) {
            return None;
        }
        let (value, end) = (at + if is_plain { 2 } else { 3 }, self.next(at, &[";"]));
        if is_plain && matches!(self.before(at), "(" | ",") && self.enclosing_bracket(at).is_some() && value < end {
            return Some((at..value + 1, format!("{name}: {}", self.code(value..value + 1))));
        }
        let sign = sign.and_then(|sign| sign.chars().next()).filter(|sign| *sign != ':');
        self.starts_a_statement(at)
            .then(|| (at..end, format!("let {name} = {}", updated(name, sign, self.code(value..end)))))
    }

    /// `xs[1:]`, `xs[::-1]` and `xs[-1]`.
    fn index(&self, open: usize) -> Option<Edit> {
        if self.word(open) != "[" || !self.follows_an_operand(open) {
            return None;
        }
        let (start, (bounds, close)) = (self.operand_start(open)?, self.parted(open, ":")?);
        let items = self.code(start..open);
        let bounds: Vec<&str> = bounds.into_iter().map(|bound| self.code(bound)).collect();
        let from_the_end = |bound: &str| match bound.strip_prefix('-') {
            Some(back) => format!("count({items}) - {back}"),
            None => bound.to_owned(),
        };
        let own = match bounds[..] {
            ["-1"] => format!("last({items})"),
            ["..-1" | "..<-1"] => format!("{items}[..<count({items}) - 1]"),
            [index] if index.starts_with('-') => format!("{items}[{}]", from_the_end(index)),
            ["", ""] => items.to_owned(),
            ["", "", "-1"] => format!("reverse({items})"),
            [first, ""] => format!("{items}[{}..]", from_the_end(first)),
            [first, stop] => format!("{items}[{}..<{}]", from_the_end(first), from_the_end(stop)),
            _ => return None,
        };
        Some((start..close + 1, own))
    }

    /// `a if test else b`.
    fn conditional(&self, start: usize) -> Option<Edit> {
        let starts_a_value = start == 0 || matches!(self.before(start), "(" | "[" | "{" | "," | ":" | ";" | "else");
        let follows_a_sign =
            self.before(start) == "=" && self.follows_an_operand(start - 1) || start > 1 && self.has(start - 2, "->");
        if !starts_a_value && !follows_a_sign {
            return None;
        }
        let test = self.next(start, &["if", "for", "let", "fn", ",", ":", ";", "else"]);
        let other = self.next(test + 1, &["else", "then", "for", ","]);
        let has_arrow = (start..test).any(|at| self.has(at, "->"));
        if test == start || self.word(test) != "if" || self.word(other) != "else" || has_arrow {
            return None;
        }
        Some((start..other, format!("if {} then {}", self.code(test + 1..other), self.code(start..test))))
    }
}
