//! The protocol counts lines and UTF-16 units, and Couplet counts bytes.

use std::ops;

use line_index::{LineCol, LineIndex, TextSize, WideEncoding};
use ls_types::{Position, Range};

pub struct Text {
    /// With `\n` for every line end, which moves no position.
    pub code: String,
    lines: LineIndex,
}

impl Text {
    pub fn new(written: &str) -> Self {
        let code = written.replace("\r\n", "\n").replace('\r', "\n");
        Self { lines: LineIndex::new(&code), code }
    }

    pub fn position(&self, byte: usize) -> Position {
        let LineCol { line, col } = self.lines.line_col(TextSize::new(self.code.floor_char_boundary(byte) as u32));
        let wide = self.lines.to_wide(WideEncoding::Utf16, LineCol { line, col });
        Position::new(line, wide.map_or(col, |wide| wide.col))
    }

    pub fn range(&self, bytes: &ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A position past the end of its line stands for that end.
    pub fn byte(&self, position: Position) -> usize {
        let Some(line) = self.lines.line(position.line) else { return self.code.len() };
        let (mut byte, mut units) = (usize::from(line.start()), 0);
        for character in self.code[byte..].chars().take_while(|&character| character != '\n') {
            units += character.len_utf16();
            if units > position.character as usize {
                break;
            }
            byte += character.len_utf8();
        }
        byte
    }
}
