//! Seeded random programs for the tests of the parser and the formatter.

use fastrand::Rng;

/// Writes programs with every construct, and with blank space and comments wherever the grammar allows them.
struct Generator {
    rng: Rng,
    text: String,
    /// Whether a line break is blank space here.
    is_in_bracket: bool,
    /// One gap in so many has a line break, where it may.
    calm: u32,
    names: usize,
}

type Part = fn(&mut Generator, usize);

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    fn line_break(&mut self) {
        let ending =
            self.pick(&["\n", "\n", "\n\n\n", " # a, b; \"c\n", "\n## doc Δ \n", "#\n\n  # ) ]\n\n", " \r\n\t"]);
        self.text += ending;
    }

    fn may_break(&mut self) {
        if self.one_in(self.calm) {
            self.line_break();
        }
    }

    fn word(&mut self, word: &str) {
        if self.is_in_bracket {
            self.may_break();
        }
        let is_sign = |character: char| "()[],".contains(character);
        let can_touch = self.text.ends_with(is_sign) || word.starts_with(is_sign);
        let space = if can_touch && self.rng.bool() { "" } else { self.pick(&[" ", " ", "  ", "\t", "\u{a0}"]) };
        self.text.extend([space, word]);
    }

    fn any_of(&mut self, words: &[&str]) {
        let word = self.pick(words);
        self.word(word);
    }

    /// A word after which a line may end anywhere.
    fn open_word(&mut self, word: &str) {
        self.word(word);
        self.may_break();
    }

    fn new_name(&mut self) {
        self.names += 1;
        let name = format!("{}{}", self.pick(&["a", "Δ", "a_rather_long_name_", "名前"]), self.names);
        self.word(&name);
    }

    fn within(&mut self, (open, close): (&str, &str), is_bracket: bool, inside: impl FnOnce(&mut Self)) {
        self.word(open);
        let outer = std::mem::replace(&mut self.is_in_bracket, is_bracket);
        inside(self);
        self.word(close);
        self.is_in_bracket = outer;
    }

    fn list(&mut self, brackets: (&str, &str), least: usize, depth: usize, item: Part) {
        let length = if self.one_in(8) && depth < 2 { 12 } else { self.rng.usize(least..4) };
        self.within(brackets, true, |this| {
            for place in 0..length {
                item(this, depth);
                if place + 1 < length || this.one_in(4) {
                    this.word(",");
                }
            }
        });
    }

    fn lines(&mut self, separator: &str, least: usize, depth: usize, line: Part) {
        self.may_break();
        let length = self.rng.usize(least..4);
        for place in 0..length {
            line(self, depth);
            if place + 1 < length || self.rng.bool() {
                if self.one_in(3) { self.open_word(separator) } else { self.line_break() }
            }
        }
    }

    fn block(&mut self, depth: usize) {
        self.within(("{", "}"), false, |this| this.lines(";", 0, depth, Self::statement));
    }

    fn statement(&mut self, depth: usize) {
        let inner = depth.saturating_sub(1);
        match self.rng.u32(..if depth == 0 { 3 } else { 9 }) {
            0 => self.binding(depth),
            1 => self.expression(depth),
            2 => {
                self.any_of(&["use a.b", "pub use \"c.cpl\"", "use  d"]);
                match self.rng.u32(..3) {
                    0 => self.word("as e"),
                    1 => self.list(("(", ")"), 1, 0, |this, _| {
                        this.any_of(&["", "f as"]);
                        this.new_name();
                    }),
                    _ => {}
                }
            }
            3 | 4 => self.function(inner),
            5 => {
                self.clauses(inner);
                self.block(inner);
            }
            6 => {
                self.word("assert");
                self.expression(inner);
                if self.rng.bool() {
                    self.open_word(",");
                    self.expression(inner);
                }
            }
            7 => {
                self.word("test \"it\"");
                self.block(inner);
            }
            _ => self.declaration(inner),
        }
    }

    fn binding(&mut self, depth: usize) {
        self.word("let");
        self.pattern(2);
        self.open_word("=");
        self.expression(depth);
    }

    fn parameters(&mut self, depth: usize) {
        self.list(("(", ")"), 0, depth, |this, depth| match this.rng.u32(..30) {
            0 => this.word("... rest"),
            1..10 => this.named(depth),
            _ => this.new_name(),
        });
    }

    fn function(&mut self, depth: usize) {
        self.any_of(&["fn", "memo  fn"]);
        self.new_name();
        self.parameters(depth);
        if self.rng.bool() {
            return self.block(depth);
        }
        self.open_word("=");
        self.expression(depth);
    }

    fn declaration(&mut self, depth: usize) {
        self.any_of(&["game", "library . kind"]);
        self.new_name();
        if self.rng.bool() {
            self.parameters(depth);
        }
        self.within(("{", "}"), false, |this| {
            if this.rng.bool() {
                this.function(depth);
                this.line_break();
            }
            this.lines(",", 0, depth, |this, depth| {
                this.new_name();
                this.open_word(":");
                this.expression(depth);
            });
        });
    }

    fn pattern(&mut self, depth: usize) {
        self.pattern_of(depth, Self::pattern);
    }

    fn case(&mut self, depth: usize) {
        if self.one_in(3) {
            return self.any_of(&["1", "- 3 / 4", "\"s\"", "none", "Maker"]);
        }
        self.pattern_of(depth, Self::case);
    }

    fn pattern_of(&mut self, depth: usize, part: Part) {
        match self.rng.u32(..if depth == 0 { 1 } else { 9 }) {
            5 => self.list(("(", ")"), 0, depth - 1, part),
            6 => self.list(("[", "]"), 0, depth - 1, part),
            7 => self.within(("[", "]"), true, |this| {
                part(this, depth - 1);
                this.any_of(&[", ...", ", ... tail"]);
            }),
            8 => self.list(("(", ")"), 1, 0, |this, _| {
                this.new_name();
                this.word(":");
                this.new_name();
            }),
            _ => self.new_name(),
        }
    }

    fn clauses(&mut self, depth: usize) {
        for place in 0..self.rng.usize(1..4) {
            match if place == 0 { 0 } else { self.rng.u32(..3) } {
                0 => {
                    self.word("for");
                    self.pattern(1);
                    self.any_of(&["in", "∈"]);
                }
                1 => self.any_of(&["if", "while"]),
                _ => {
                    self.binding(depth);
                    continue;
                }
            }
            self.expression(depth);
        }
    }

    fn named(&mut self, depth: usize) {
        self.new_name();
        self.word(":");
        self.expression(depth);
    }

    fn expression(&mut self, depth: usize) {
        const SIGNS: [&str; 21] = [
            "+", "-", "*", "/", "//", "%", "^", "++", "|", "&", "..", "..<", "==", "!=", "<=", ">", "and", "or", "in",
            "not  in", "∪",
        ];
        self.operand(depth);
        while self.one_in(3) {
            if self.one_in(8) {
                self.may_break();
                self.open_word("|>");
                self.word("f");
                return self.list(("(", ")"), 0, depth.saturating_sub(1), Self::expression);
            }
            let sign = self.pick(&SIGNS);
            self.open_word(sign);
            self.operand(depth.saturating_sub(1));
        }
    }

    fn operand(&mut self, depth: usize) {
        let Some(inner) = depth.checked_sub(1) else { return self.atom() };
        match self.rng.u32(..14) {
            0 => self.any_of(&["-", "not", "−"]),
            1 => {
                self.word("if");
                for keyword in ["then", "else"] {
                    self.primary(inner);
                    self.may_break();
                    self.open_word(keyword);
                }
            }
            2 | 3 => {
                self.pattern(1);
                self.open_word("->");
            }
            4 => {
                self.word("try");
                if self.rng.bool() {
                    self.primary(inner);
                    self.may_break();
                    self.open_word("else");
                }
            }
            _ => return self.with_postfixes(depth),
        }
        self.operand(depth - usize::from(self.rng.clone().bool()));
    }

    fn with_postfixes(&mut self, depth: usize) {
        self.primary(depth);
        while self.one_in(3) {
            match self.rng.u32(..8) {
                0 => self.any_of(&[".field", "!"]),
                1 => self.within(("[", "]"), true, |this| {
                    let (before, after) = [("", ""), ("", ".."), ("..<", "")][this.rng.usize(..3)];
                    this.word(before);
                    this.primary(depth - 1);
                    this.word(after);
                }),
                2 => self.list(("(", ")"), 0, depth - 1, Self::named),
                3 => self.comprehension(("(", ")"), depth - 1),
                _ => self.list(("(", ")"), 0, depth - 1, Self::expression),
            }
        }
    }

    fn atom(&mut self) {
        let strings = ["\"a # b, \\\" {x  + 1}\"", "“é 🎲”", "\"{f(1, # inside\n 2)}\""];
        if self.one_in(8) {
            self.any_of(&strings)
        } else {
            self.any_of(&["x", "δ", "1_000", "2.5", "3/4", "true", "some_name"])
        }
    }

    fn comprehension(&mut self, brackets: (&str, &str), depth: usize) {
        self.within(brackets, true, |this| {
            this.expression(depth);
            this.clauses(depth);
            if this.one_in(8) {
                this.word(",");
            }
        });
    }

    fn primary(&mut self, depth: usize) {
        let Some(inner) = depth.checked_sub(1) else { return self.atom() };
        let brackets = [("(", ")"), ("[", "]"), ("{", "}"), ("{*", "*}")][self.rng.usize(..4)];
        match self.rng.u32(..14) {
            0..3 => self.list(brackets, 0, inner, |this, depth| {
                this.any_of(&["", "", "", "", "..."]);
                this.expression(depth);
            }),
            3 => self.comprehension(brackets, inner),
            4 => self.list(("{", "}"), 1, inner, Self::named),
            5 => self.list(("(", ")"), 1, inner, Self::named),
            6 => self.within(("{*", "*}"), true, |this| {
                this.expression(inner);
                this.word("^^");
                this.expression(inner);
            }),
            7 => self.within(("{", "}"), true, |this| this.word(":")),
            8 => {
                self.word("do");
                self.block(inner);
            }
            9 => self.choice(inner),
            _ => self.word("f"),
        }
    }

    fn choice(&mut self, depth: usize) {
        self.word("match");
        self.expression(depth);
        self.within(("{", "}"), false, |this| {
            this.lines(",", 1, depth, |this, depth| {
                this.case(2);
                if this.one_in(3) {
                    this.word("if x ==");
                    this.primary(depth);
                }
                this.open_word("->");
                this.expression(depth);
            });
        });
    }
}

pub fn program(mut rng: Rng) -> String {
    let calm = [4, 30, 1_000][rng.usize(..3)];
    let mut generator = Generator { rng, text: String::new(), is_in_bracket: false, calm, names: 0 };
    let depth = generator.rng.usize(1..5);
    generator.lines(";", 0, depth, Generator::statement);
    generator.text
}
