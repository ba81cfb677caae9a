//! Errors and warnings, as the editor underlines them.

use std::path::Path;

use ls_types::notification::{Notification as _, PublishDiagnostics};
use ls_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, PublishDiagnosticsParams, Uri};
use lsp_server::Notification;

use super::documents::{Document, path_of};
use super::{Result, Server};
use crate::{Diagnostic, ErrorKind, Place};

/// More would help nobody, and a text of another language has one on each line.
const MOST_DIAGNOSTICS: usize = 200;

/// The message with its notes and its hint.
pub fn wording(diagnostic: &Diagnostic, separator: &str) -> String {
    let parts = [&diagnostic.message].into_iter().chain(&diagnostic.notes).chain(&diagnostic.hint);
    parts.map(String::as_str).collect::<Vec<_>>().join(separator)
}

impl Server<'_> {
    /// A document that was closed loses its diagnostics.
    pub(super) fn publish_diagnostics(&mut self, uri: Uri) -> Result<()> {
        let mut published = PublishDiagnosticsParams { diagnostics: Vec::new(), version: None, uri };
        if let Some(document) = self.documents.get(&path_of(&published.uri)) {
            let mut errors = self.interpreter.review(&document.path, &document.text.code);
            if errors.len() > MOST_DIAGNOSTICS {
                errors.sort_by_key(|error| error.kind() == ErrorKind::Warning);
                errors.truncate(MOST_DIAGNOSTICS);
            }
            published.diagnostics =
                errors.iter().map(|error| self.underlined(&document, &error.diagnostic())).collect();
            published.version = document.version;
        }
        self.send(Notification::new(PublishDiagnostics::METHOD.to_owned(), published))
    }

    /// An error in a library is shown at the `use`, with a link to its own place.
    fn underlined(&self, document: &Document, diagnostic: &Diagnostic) -> ls_types::Diagnostic {
        let name = document.path.display().to_string();
        let (own, elsewhere): (Vec<&Place>, Vec<&Place>) =
            diagnostic.places.iter().partition(|place| place.file == name);
        let mut message = wording(diagnostic, "\n");
        if let Some(Place { file, line, .. }) = diagnostic.places.first().filter(|place| place.file != name) {
            message = format!("{file}, line {line}: {message}");
        }
        let related = |place: &Place| {
            let library = self.document_at(Path::new(&place.file)).ok()?;
            let location = Location::new(library.uri, library.text.range(&place.bytes));
            Some(DiagnosticRelatedInformation { location, message: diagnostic.message.clone() })
        };
        let is_warning = diagnostic.kind == ErrorKind::Warning;
        ls_types::Diagnostic {
            range: own.first().map(|place| document.text.range(&place.bytes)).unwrap_or_default(),
            severity: Some(if is_warning { DiagnosticSeverity::WARNING } else { DiagnosticSeverity::ERROR }),
            source: Some("couplet".to_owned()),
            message,
            related_information: elsewhere.first().and_then(|place| related(place)).map(|link| vec![link]),
            ..Default::default()
        }
    }
}
