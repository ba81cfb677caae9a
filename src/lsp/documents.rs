//! The files that the editor has open, and those around them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;
use ls_types::{DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri};
use walkdir::{DirEntry, WalkDir};

use super::positions::Text;
use super::{Result, Server};
use crate::{Error, Sources};

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub path: PathBuf,
    pub text: Arc<Text>,
    /// Absent for a file that is not open.
    pub version: Option<i32>,
}

/// By the paths to which links lead, since a library may be named in several ways.
#[derive(Clone, Default)]
pub struct Documents(Arc<Mutex<HashMap<PathBuf, Document>>>);

/// A text that has no file yet goes by its address.
pub fn path_of(uri: &Uri) -> PathBuf {
    let file = uri.to_file_path().filter(|_| uri.scheme().as_str() == "file");
    file.map_or_else(|| uri.as_str().into(), Into::into)
}

fn key_of(path: &Path) -> PathBuf {
    let in_its_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.to_owned())
}

impl Documents {
    fn all(&self) -> MutexGuard<'_, HashMap<PathBuf, Document>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, path: &Path) -> Option<Document> {
        self.all().get(&key_of(path)).cloned()
    }

    pub fn is_open(&self, uri: &Uri) -> bool {
        self.get(&path_of(uri)).is_some()
    }

    pub fn uris(&self) -> Vec<Uri> {
        self.all().values().map(|document| document.uri.clone()).collect()
    }

    fn keep(&self, uri: Uri, text: Text, version: i32) -> Uri {
        let path = path_of(&uri);
        let document = Document { uri: uri.clone(), path: path.clone(), text: Arc::new(text), version: Some(version) };
        self.all().insert(key_of(&path), document);
        uri
    }

    pub fn open(&self, DidOpenTextDocumentParams { text_document: opened }: DidOpenTextDocumentParams) -> Uri {
        self.keep(opened.uri, Text::new(&opened.text), opened.version)
    }

    /// The server asks for whole texts, but a change with a range is obeyed too.
    pub fn change(&self, note: DidChangeTextDocumentParams) -> Uri {
        let uri = note.text_document.uri;
        let mut text = Text::new(&self.unsaved(&path_of(&uri)).unwrap_or_default());
        for change in note.content_changes {
            let (start, end) =
                change.range.map_or((0, text.code.len()), |range| (text.byte(range.start), text.byte(range.end)));
            text = Text::new(&[&text.code[..start], &change.text, &text.code[end.max(start)..]].concat());
        }
        self.keep(uri, text, note.text_document.version)
    }

    pub fn close(&self, note: DidCloseTextDocumentParams) -> Uri {
        self.all().retain(|_, document| document.uri != note.text_document.uri);
        note.text_document.uri
    }
}

impl Sources for Documents {
    fn unsaved(&self, path: &Path) -> Option<String> {
        // Reading a pipe or a device could block the server, or take the editor's own messages.
        let is_special = path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
        self.get(path).map(|document| document.text.code.clone()).or(is_special.then(String::new))
    }
}

impl Server<'_> {
    pub(super) fn document(&self, uri: &Uri) -> Result<Document> {
        self.document_at(&path_of(uri))
    }

    /// The editor's text, or else that on the disk.
    pub(super) fn document_at(&self, path: &Path) -> Result<Document> {
        if let Some(document) = self.documents.get(path) {
            return Ok(document);
        }
        let text = Arc::new(Text::new(&self.interpreter.read(path)?));
        let uri = Uri::from_file_path(key_of(path))
            .ok_or_else(|| Error::new(format!("{} has no address", path.display())))?;
        Ok(Document { uri, path: path.to_owned(), text, version: None })
    }

    /// The files that are open, the scripts beside those, and all scripts in the workspace.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = self.documents.all().keys().cloned().collect();
        let beside = files.iter().filter_map(|file| file.parent()).map(|folder| WalkDir::new(folder).max_depth(1));
        let walks: Vec<WalkDir> = beside.chain(self.roots.iter().map(WalkDir::new)).collect();
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in walks.into_iter().flat_map(|walk| walk.into_iter().filter_entry(is_shown)).flatten() {
            if entry.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cpl"))
                && entry.path().is_file()
            {
                files.push(key_of(entry.path()));
            }
        }
        files.sort();
        files.dedup();
        files
    }
}
