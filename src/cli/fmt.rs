//! `couplet fmt`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::test::scripts_in;
use super::{each_file, say};
use crate::eval::{Error, Result};
use crate::formats::output::write_atomically;
use crate::formats::text::{cause, read_all};
use crate::interpreter::Interpreter;

pub fn run(interpreter: &Interpreter, paths: &[PathBuf], only_checks: bool) -> Result<u8> {
    each_file(&scripts_in(paths)?, |path| {
        let is_input = path == Path::new("-");
        let name = if is_input { "<stdin>".to_owned() } else { path.display().to_string() };
        let text = if is_input { read_all(io::stdin(), "standard input")? } else { interpreter.read(path)? };
        let formatted = interpreter.format(&name, &text)?;
        if is_input && !only_checks {
            // The interpreter's own output would escape some characters of the code.
            let written = io::stdout().write_all(formatted.as_bytes());
            written.map_err(|error| Error::new(format!("cannot write the output: {}", cause(&error))))?;
        } else if formatted != text && only_checks {
            return say(interpreter, &format!("{name} is not formatted")).map(|()| 1);
        } else if formatted != text {
            write_atomically(path, &formatted)?;
            say(interpreter, &format!("formatted {name}"))?;
        }
        Ok(0)
    })
}
