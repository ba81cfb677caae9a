//! Tables as aligned text, as Markdown and as LaTeX.

use unicode_width::UnicodeWidthStr;

use super::escape;
use crate::budget::checkpoint;
use crate::model::{Label, Matrix, Table, Tex, Value, is_unprintable};

/// Longer cells are shortened in text.
const MAX_CELL: usize = 100;

/// Rows under a header.
struct Sheet<'a> {
    header: Vec<Value>,
    rows: &'a [Vec<Value>],
    /// Whether the first column holds headings, which a rule sets apart.
    has_headings: bool,
}

impl Table {
    fn sheet(&self) -> Sheet<'_> {
        Sheet { header: self.header(), rows: &self.rows, has_headings: false }
    }

    pub fn to_latex(&self) -> String {
        self.sheet().to_latex()
    }

    pub fn to_markdown(&self) -> String {
        self.sheet().to_markdown()
    }

    pub fn to_text(&self, max_rows: usize) -> String {
        self.sheet().to_text(max_rows)
    }
}

impl Matrix {
    fn written(&self, write: impl FnOnce(&Sheet<'_>) -> String) -> String {
        write(&Sheet { header: self.header(), rows: &self.body(), has_headings: true })
    }

    pub fn to_latex(&self) -> String {
        self.written(|sheet| sheet.to_latex())
    }

    pub fn to_markdown(&self) -> String {
        self.written(|sheet| sheet.to_markdown())
    }

    pub fn to_text(&self) -> String {
        self.written(|sheet| sheet.to_text(usize::MAX))
    }
}

/// A cell for the terminal. A string that would disturb it is written as source.
fn shown(value: &Value) -> String {
    checkpoint(64);
    let is_plain = |text: &&str| {
        text.len() <= MAX_CELL && !text.contains(|letter: char| letter.is_control() || is_unprintable(letter))
    };
    let text = value.as_str().or(value.downcast::<Tex>().map(|Tex(source)| source.as_str()));
    text.filter(is_plain).map_or_else(|| value.shortened(MAX_CELL), str::to_owned)
}

impl Sheet<'_> {
    /// Whether each column holds only numbers and blanks, and so is set to the right.
    fn numeric_columns(&self) -> Vec<bool> {
        let is_numeric = |value: &Value| value.is_number() || value.as_str() == Some("");
        (0..self.header.len()).map(|column| self.rows.iter().all(|row| is_numeric(&row[column]))).collect()
    }

    /// A `tabular` that needs no package, to be read with `\input`.
    fn to_latex(&self) -> String {
        let cell =
            |value: &Value| if value.is_number() { format!("${value}$") } else { escape::label(&Label::of(value)) };
        let line = |row: &Vec<Value>| {
            checkpoint(64 * row.len());
            row.iter().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n"
        };
        let mut alignment: String =
            self.numeric_columns().into_iter().map(|numeric| if numeric { 'r' } else { 'l' }).collect();
        if self.has_headings {
            alignment.insert(1, '|');
        }
        let (header, rows): (_, String) = (line(&self.header), self.rows.iter().map(line).collect());
        format!("\\begin{{tabular}}{{{alignment}}}\n\\hline\n{header}\\hline\n{rows}\\hline\n\\end{{tabular}}\n")
    }

    fn to_markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let row = |row: &Vec<Value>| line(row.iter().map(|value| escape::markdown(&Label::of(value).text)).collect());
        let rule = self.numeric_columns().into_iter().map(|numeric| if numeric { "--:" } else { "---" }.to_owned());
        row(&self.header) + &line(rule.collect()) + &self.rows.iter().map(row).collect::<String>()
    }

    /// Aligned columns under their names, with at most `max_rows` rows.
    fn to_text(&self, max_rows: usize) -> String {
        let rows = [&self.header].into_iter().chain(self.rows.iter().take(max_rows));
        let lines: Vec<Vec<String>> = rows.map(|row| row.iter().map(shown).collect()).collect();
        let widths: Vec<usize> = (0..self.header.len())
            .map(|column| lines.iter().map(|line| line[column].width()).max().unwrap_or(0))
            .collect();
        let numeric = self.numeric_columns();
        let aligned = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if numeric[column] { padding + cell } else { cell.clone() + &padding }
        };
        let mut text: Vec<String> =
            lines.iter().map(|line| self.joined(line.iter().enumerate().map(aligned), [" | ", "  "])).collect();
        let gaps = if self.has_headings { ["-+-", "--"] } else { ["  "; 2] };
        text.insert(1, self.joined(widths.iter().map(|&width| "-".repeat(width)), gaps));
        text.extend((self.rows.len() > max_rows).then(|| format!("… and {} more rows", self.rows.len() - max_rows)));
        text.join("\n")
    }

    /// The cells of a line, with one gap after a heading and another between all others.
    fn joined(&self, cells: impl Iterator<Item = String>, [after_heading, gap]: [&str; 2]) -> String {
        let mut line = String::new();
        for (column, cell) in cells.enumerate() {
            checkpoint(16);
            line += match column {
                0 => "",
                1 if self.has_headings => after_heading,
                _ => gap,
            };
            line += &cell;
        }
        line.trim_end().to_owned()
    }
}
