//! The fingerprint that ties a state folder to one computation.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{entries, unwritable};
use crate::formats::json;
use crate::formats::text::read_text;
use crate::model::{Invalid, hexadecimal, invalid};

/// A release that changes the folder's layout or records raises this, and keeps reading the earlier ones.
const FORMAT: u32 = 1;

/// The SHA-256 of some texts, each after its length.
pub fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = Sha256::new();
    for text in texts {
        hasher.update((text.len() as u64).to_le_bytes());
        for chunk in text.as_bytes().chunks(1 << 20) {
            crate::budget::checkpoint(chunk.len());
            hasher.update(chunk);
        }
    }
    hexadecimal(&hasher.finalize())
}

#[derive(Serialize, Deserialize)]
pub struct Computation {
    format: u32,
    #[serde(default)]
    script: String,
    #[serde(default)]
    libraries: String,
    #[serde(default)]
    pub(super) arguments: Vec<String>,
}

impl Computation {
    /// Only texts count, so the files may move.
    pub fn new(script: &str, mut libraries: Vec<&str>, arguments: &[String]) -> Self {
        libraries.sort_unstable();
        Self { format: FORMAT, script: digest([script]), libraries: digest(libraries), arguments: arguments.to_vec() }
    }
}

#[derive(Serialize, Deserialize)]
struct Input {
    path: String,
    digest: String,
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Invalid> {
    json::parse(&read_text(path)?).map_err(|why| why.in_file(path))
}

/// Writes the file unless it exists, whole or not at all, and returns what it then holds.
fn write_once<T: Serialize + DeserializeOwned>(folder: &Path, name: &str, content: &T) -> Result<T, Invalid> {
    let path = folder.join(name);
    let attempt = || -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().prefix(".couplet").make_in(folder, |path| std::fs::File::create_new(path))?;
        writeln!(file, "{}", serde_json::to_string(content)?)?;
        file.as_file().sync_all()?;
        file.persist_noclobber(&path).map(drop).map_err(|error| error.error)
    };
    if !path.exists()
        && let Err(error) = attempt()
        && !path.exists()
    {
        return Err(unwritable(folder, &error));
    }
    read(&path)
}

fn foreign(folder: &Path, difference: &str) -> Invalid {
    invalid!(
        "the state folder {} belongs to another computation: {difference}; use a new folder, or delete this one",
        folder.display()
    )
}

pub fn claim(folder: &Path, computation: &Computation) -> Result<(), Invalid> {
    let name = "state.json";
    let is_of_records = |name: &str| name.starts_with("sweep-") || name.starts_with("search-");
    let has_records = || {
        entries(folder).is_ok_and(|paths| paths.iter().filter_map(|path| path.file_name()?.to_str()).any(is_of_records))
    };
    if has_records() && !folder.join(name).exists() {
        return Err(foreign(folder, "it has records but no state.json"));
    }
    let owner = write_once(folder, name, computation)?;
    if owner.format != FORMAT {
        return Err(invalid!(
            "the state folder {} has format {}, and this release reads format {FORMAT}",
            folder.display(),
            owner.format
        ));
    } else if owner.script != computation.script {
        return Err(foreign(folder, "the script differs"));
    } else if owner.libraries != computation.libraries {
        return Err(foreign(folder, "a library differs"));
    } else if owner.arguments != computation.arguments {
        return Err(foreign(folder, &format!("its arguments were [{}]", owner.arguments.join(", "))));
    }
    // A file that only finished cases load would not be read again.
    for path in inputs(folder)? {
        let text = read_text(&path)
            .map_err(|why| invalid!("the state folder {} depends on a file: {why}", folder.display()))?;
        claim_input(folder, &path, &text)?;
    }
    Ok(())
}

/// The files that some run has loaded.
pub fn inputs(folder: &Path) -> Result<Vec<PathBuf>, Invalid> {
    let mut markers = entries(&folder.join("inputs"))?;
    markers.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    markers.iter().map(|marker| read(marker).map(|input: Input| input.path.into())).collect()
}

pub fn claim_input(folder: &Path, path: &Path, text: &str) -> Result<(), Invalid> {
    let input = Input { path: path.display().to_string(), digest: digest([text]) };
    let known = write_once(&folder.join("inputs"), &format!("{}.json", &digest([input.path.as_str()])[..32]), &input)?;
    if known.digest == input.digest {
        Ok(())
    } else {
        Err(foreign(folder, &format!("the file {} differs", input.path)))
    }
}
