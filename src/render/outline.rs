//! The outline of a strategy as text, Markdown, LaTeX and DOT.

use super::escape;
use crate::budget::checkpoint;
use crate::model::counted;
use crate::model::outline::{Line, LineKind, Outline};

/// The terminal gets so many lines of an outline.
const MAX_LINES: usize = 61;
/// The characters in a line of a box.
const BOX_WIDTH: usize = 46;
const WORDS_IN_A_LINE: usize = 100;

impl Line {
    /// Its name with the mark that follows it.
    pub(super) fn heading(&self) -> String {
        format!("{}{}", self.name, if self.kind == LineKind::Case { "." } else { ":" })
    }

    fn to_text(&self) -> String {
        let indent = "  ".repeat(self.depth.saturating_sub(1));
        format!("{indent}{} {}", self.heading(), escape::printable(&self.text))
    }

    /// The pieces of its text between which a line may break. A short move stays whole.
    fn words(&self) -> Vec<String> {
        let (mut words, mut depth) = (Vec::<String>::new(), 0);
        for word in self.text.split(' ') {
            checkpoint(64);
            match words.last_mut() {
                Some(last) if depth > 0 && last.len() < BOX_WIDTH / 2 => *last += &format!(" {word}"),
                _ => words.push(word.to_owned()),
            }
            depth += word.matches(['(', '{', '[']).count() as i64 - word.matches([')', '}', ']']).count() as i64;
        }
        words
    }

    /// Its heading and its text, in rows that fit into a box.
    pub(super) fn rows(&self) -> Vec<String> {
        let mut rows = vec![self.heading()];
        for word in self.words() {
            match rows.last_mut() {
                Some(row) if row.len() + word.len() < BOX_WIDTH => *row += &format!(" {word}"),
                _ => rows.push(word),
            }
        }
        rows
    }
}

impl Outline {
    pub fn to_text(&self) -> String {
        self.text_of(self.lines.iter().map(Line::to_text))
    }

    fn text_of(&self, lines: impl Iterator<Item = String>) -> String {
        [escape::printable(&self.claim)].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
    }

    /// As many of the top levels as fit on a screen.
    pub fn abridged(&self) -> String {
        if self.lines.len() <= MAX_LINES {
            return self.to_text();
        }
        // The heading of a part goes with its first cases.
        let level_of = |line: &Line| line.level + usize::from(line.kind == LineKind::Part);
        let mut levels: Vec<usize> = self.lines.iter().map(level_of).collect();
        let first_left_out = (*levels.select_nth_unstable(MAX_LINES).1).max(2);
        let shown: Vec<&Line> =
            self.lines.iter().filter(|line| level_of(line) < first_left_out).take(MAX_LINES).collect();
        let hidden = self.size() - shown.iter().filter(|line| line.kind == LineKind::Case).count();
        let text = |line: &&Line| {
            let is_cut = line.level + 1 == first_left_out && line.text.ends_with(':');
            line.to_text() + if is_cut { " …" } else { "" }
        };
        let more = counted(hidden, "case").replacen(' ', " more ", 1);
        let hint = format!("… and {more}. To see them all, print the field `.text`, or save it as .md or .tex.");
        self.text_of(shown.iter().map(text).chain([hint]))
    }

    pub fn to_markdown(&self) -> String {
        let mut text = format!("{}\n", escape::markdown(&self.claim));
        for line in &self.lines {
            let (heading, sentence) = (line.heading(), escape::markdown(&line.text));
            text += &match line.kind {
                LineKind::Case => format!("{}- **{heading}** {sentence}\n", "  ".repeat(line.depth - 1)),
                LineKind::Start | LineKind::Part => format!("\n**{heading}** {sentence}\n\n"),
            };
        }
        format!("{}\n", text.trim_end())
    }

    /// Paragraphs that need no package, to be read with `\input`. LaTeX's own lists do not nest deeply enough.
    pub fn to_latex(&self) -> String {
        let mut text = format!("\\par\\noindent {}\\par\\smallskip\n", escape::tex(&self.claim));
        for line in &self.lines {
            let words: Vec<String> = line.words().iter().map(|word| escape::tex(word).replace(' ', "~")).collect();
            // TeX reads lines of a limited length only.
            let sentence = words.chunks(WORDS_IN_A_LINE).map(|words| words.join(" ")).collect::<Vec<_>>().join("\n");
            let (indent, heading) = (line.depth.saturating_sub(1), line.heading());
            let shape = format!("\\raggedright\\leftskip={indent}em\\hangindent=1em\\noindent");
            text += &format!("{{{shape}\\textbf{{{heading}}} {sentence}\\par}}\n");
        }
        text
    }

    pub fn to_dot(&self) -> String {
        let mut text = format!("digraph {{\n  rankdir=LR;\n  labelloc=t;\n  label={};\n", escape::dot(&self.claim));
        text += "  node [shape=box, style=rounded];\n";
        for (index, line) in self.lines.iter().enumerate() {
            text += &format!("  {index} [label={}];\n", escape::dot_rows(&line.rows()));
            text.extend(line.parent.map(|parent| format!("  {parent} -> {index};\n")));
        }
        text + "}\n"
    }
}
