//! Changes that the editor is asked to make: renaming and formatting.

use ls_types::{
    DocumentFormattingParams, PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use super::documents::Document;
use super::{Result, Server};

impl Server<'_> {
    pub(super) fn prepare_rename(&mut self, at: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let (document, Some(mention)) = self.mention_at(&at)? else { return Ok(None) };
        mention.symbol.require_renamable()?;
        Ok(Some(PrepareRenameResponse::Range(document.text.range(&mention.bytes))))
    }

    pub(super) fn rename(&mut self, request: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let (_, Some(mention)) = self.mention_at(&request.text_document_position)? else { return Ok(None) };
        let (files, mut changes) = (self.files(), Vec::new());
        for (path, places) in self.interpreter.rename(&mention.symbol, &request.new_name, &files)? {
            let Document { uri, text, .. } = self.document_at(&path)?;
            let edit = |bytes| TextEdit::new(text.range(bytes), request.new_name.clone());
            changes.push((uri, places.iter().map(edit).collect()));
        }
        Ok(Some(WorkspaceEdit::new(changes.into_iter().collect())))
    }

    pub(super) fn format(&mut self, request: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let Document { path, text, .. } = self.document(&request.text_document.uri)?;
        // The syntax error is underlined already, and an editor that formats on saving would complain each time.
        let Ok(formatted) = self.interpreter.format(&path.display().to_string(), &text.code) else { return Ok(None) };
        if formatted == text.code {
            return Ok(Some(Vec::new()));
        }
        Ok(Some(vec![TextEdit::new(text.range(&(0..text.code.len())), formatted)]))
    }
}
