//! `couplet test`.

use std::path::{Path, PathBuf};

use super::{ends_the_run, report, say};
use crate::eval::loader::read_source;
use crate::eval::{Error, Result};
use crate::formats::text::cause;
use crate::interpreter::Interpreter;
use crate::interpreter::testing::Report;
use crate::model::escaped;
use crate::repl::terminal;

struct Tally {
    /// The words of the filter, in lower case.
    words: Vec<String>,
    /// Whether each test passed, and its line of the report.
    lines: Vec<(bool, String)>,
}

impl Report for Tally {
    fn wants(&self, title: &str) -> bool {
        let title = title.to_lowercase();
        self.words.iter().all(|word| title.contains(word))
    }

    fn record(&mut self, name: &str, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if ends_the_run(&error) => return Err(error),
            Err(error) => {
                terminal::complain(&format!("{} failed:\n", escaped(name)));
                report(&error);
                self.lines.push((false, format!("FAILED  {name}")));
            }
            Ok(()) => self.lines.push((true, format!("ok      {name}"))),
        }
        Ok(())
    }
}

pub fn run(interpreter: &mut Interpreter, paths: &[PathBuf], filter: Option<&str>) -> Result<u8> {
    let files = if paths.is_empty() { scripts_in(&[PathBuf::from(".")])? } else { scripts_in(paths)? };
    let words = filter.unwrap_or_default().split_whitespace().map(str::to_lowercase).collect();
    let mut tally = Tally { words, lines: Vec::new() };
    for file in &files {
        let result = match file.to_str() {
            Some("stdlib:") => interpreter.test_shipped(&mut tally),
            _ => read_source(file).and_then(|source| interpreter.test(source, &mut tally)),
        };
        result.or_else(|error| tally.record(&file.display().to_string(), Err(error)))?;
    }
    let failed = tally.lines.iter().filter(|(passed, _)| !passed).count();
    for (_, line) in &tally.lines {
        say(interpreter, line)?;
    }
    say(interpreter, &format!("{} passed, {failed} failed", tally.lines.len() - failed))?;
    // A misspelt filter must not look like a success.
    if let Some(filter) = filter
        && tally.lines.is_empty()
    {
        return Err(Error::new(format!("no test has a title with the words `{filter}`")));
    }
    Ok(u8::from(failed > 0))
}

/// The paths, with its scripts in place of each folder.
pub fn scripts_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() { find_scripts(path, &mut files)? } else { files.push(path.clone()) }
    }
    Ok(files)
}

/// The `.cpl` files below a folder, sorted. Hidden folders and links to folders are left out.
fn find_scripts(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    let entries = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries =
        entries.map_err(|error| Error::new(format!("cannot read {}: {}", folder.display(), cause(&error))))?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_scripts(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cpl")) {
            files.push(path.strip_prefix(".").map_or_else(|_| path.clone(), Path::to_owned));
        }
    }
    Ok(())
}
