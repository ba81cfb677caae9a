//! Logs: each process appends to a file of its own, one record on each line, after the record's checksum. A line that
//! is torn or damaged counts for nothing, so its work is done again.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{digest, entries, unwritable};
use crate::formats::text::cause;
use crate::model::{Invalid, invalid};

const CHECKSUM_DIGITS: usize = 16;

fn checksum(record: &str) -> String {
    digest([record])[..CHECKSUM_DIGITS].to_owned()
}

/// The logs in a folder, in the same order for every run.
pub fn logs_in(folder: &Path) -> Result<Vec<PathBuf>, Invalid> {
    let mut logs = entries(folder)?;
    logs.retain(|path| path.extension().is_some_and(|extension| extension == "log"));
    logs.sort();
    Ok(logs)
}

/// Visits the whole records from the byte `start` on. Returns where to go on, which is before an unfinished line.
pub fn read(path: &Path, start: u64, mut visit: impl FnMut(&str)) -> Result<u64, Invalid> {
    let unreadable = |error| invalid!("cannot read {}: {}", path.display(), cause(&error));
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let (mut end, mut line) = (file.seek(SeekFrom::Start(start)).map_err(unreadable)?, Vec::new());
    loop {
        line.clear();
        file.read_until(b'\n', &mut line).map_err(unreadable)?;
        if let Some((sum, record)) = str::from_utf8(&line).ok().and_then(|line| line.trim_end().split_once(' '))
            && sum == checksum(record)
        {
            visit(record);
        }
        if !line.ends_with(b"\n") {
            return Ok(end);
        }
        end += line.len() as u64;
    }
}

/// This process's log in a folder. Both are made when there is something to write.
pub struct Log {
    pub folder: PathBuf,
    file: Option<(File, PathBuf)>,
}

impl Log {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, file: None }
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.file.as_ref().is_some_and(|(_, own)| own.file_name() == path.file_name())
    }

    /// A failure to write here, as one of the whole state folder.
    pub fn unwritable(&self, error: &io::Error) -> Invalid {
        unwritable(self.folder.parent().unwrap_or(&self.folder), error)
    }

    /// Returns once the record is on the disk.
    pub fn append(&mut self, record: &str) -> io::Result<()> {
        let (file, _) = match &mut self.file {
            Some(file) => file,
            none => none.insert(create(&self.folder)?),
        };
        file.write_all(format!("{} {record}\n", checksum(record)).as_bytes())?;
        file.sync_data()
    }
}

fn create(folder: &Path) -> io::Result<(File, PathBuf)> {
    fs::create_dir_all(folder)?;
    let file = tempfile::Builder::new()
        .prefix("")
        .rand_bytes(12)
        .suffix(".log")
        .make_in(folder, |path| File::create_new(path))?
        .keep()?;
    // The new names must outlast a power cut too. Not every system can sync a folder.
    folder.ancestors().take(2).for_each(|folder| drop(File::open(folder).and_then(|folder| folder.sync_all())));
    Ok(file)
}
