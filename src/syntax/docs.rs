//! Doc comments: the `##` lines straight above a definition.

use super::Span;

/// The place of a definition, from which its comment is read when someone asks.
#[derive(Clone, Debug)]
pub struct Doc(pub Span);

/// A line `>>> code`, with any `... code` lines after it, and the output that it should give.
pub struct Example {
    pub code: String,
    pub output: String,
    pub line: usize,
}

impl Doc {
    fn lines(&self) -> Vec<&str> {
        let before = self.0.source.text[..self.0.bytes.start].trim_end_matches([' ', '\t']);
        if !before.ends_with('\n') {
            return Vec::new();
        }
        let comments = before.lines().rev().map_while(|line| line.trim().strip_prefix("##"));
        let mut lines: Vec<_> = comments.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        lines.reverse();
        lines
    }

    /// The prose, and the examples. An example's output ends at an empty line.
    pub fn read(&self) -> (String, Vec<Example>) {
        let lines = self.lines();
        let height = lines.len();
        let (mut prose, mut examples, mut in_example) = (Vec::new(), Vec::<Example>::new(), false);
        for (offset, line) in lines.into_iter().enumerate() {
            if let Some(code) = line.strip_prefix(">>>") {
                examples.push(Example {
                    code: code.trim().to_owned(),
                    output: String::new(),
                    line: self.0.line() - height + offset,
                });
                in_example = true;
            } else if in_example
                && !line.is_empty()
                && let Some(example) = examples.last_mut()
            {
                match line.strip_prefix("... ") {
                    Some(code) if example.output.is_empty() => example.code.extend(["\n", code]),
                    _ => example.output.extend([line, "\n"]),
                }
            } else {
                prose.push(line);
                in_example = false;
            }
        }
        (prose.join("\n").trim().to_owned(), examples)
    }
}
