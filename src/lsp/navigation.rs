//! Finding out about names: descriptions, definitions, uses and outlines.

use ls_types::{
    DocumentHighlight, DocumentHighlightParams, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse,
    GotoDefinitionParams, GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location, MarkupContent,
    MarkupKind, OneOf, ReferenceParams, TextDocumentPositionParams, WorkspaceSymbol, WorkspaceSymbolParams,
    WorkspaceSymbolResponse,
};

use super::documents::Document;
use super::{Result, Server};
use crate::{Heading, Highlight, Mention, Symbol, SymbolKind, highlight};

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn icon_of(heading: &Heading) -> ls_types::SymbolKind {
    match heading.kind {
        SymbolKind::Function => ls_types::SymbolKind::FUNCTION,
        SymbolKind::Test => ls_types::SymbolKind::EVENT,
        _ => ls_types::SymbolKind::VARIABLE,
    }
}

impl Server<'_> {
    /// The document of a request, and the name at its position.
    pub(super) fn mention_at(&mut self, at: &TextDocumentPositionParams) -> Result<(Document, Option<Mention>)> {
        let document = self.document(&at.text_document.uri)?;
        let analysis = self.interpreter.analyse(&document.path, &document.text.code);
        let mention = analysis.mention_at(document.text.byte(at.position)).cloned();
        Ok((document, mention))
    }

    pub(super) fn hover(&mut self, request: HoverParams) -> Result<Option<Hover>> {
        let at = request.text_document_position_params;
        let (Document { text, .. }, mention) = self.mention_at(&at)?;
        let hover =
            |bytes, contents| Hover { contents: HoverContents::Markup(contents), range: Some(text.range(bytes)) };
        if let Some(mention) = &mention {
            return Ok(Some(hover(&mention.bytes, markdown(mention.symbol.description()))));
        }
        let (byte, colours) = (text.byte(at.position), highlight(&text.code));
        let keyword = colours.iter().find(|(bytes, colour)| bytes.contains(&byte) && *colour == Highlight::Keyword);
        Ok(keyword.and_then(|(bytes, _)| {
            let value = self.interpreter.help(&text.code[bytes.clone()]).ok()?;
            Some(hover(bytes, MarkupContent { kind: MarkupKind::PlainText, value }))
        }))
    }

    pub(super) fn definition(&mut self, request: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let (_, mention) = self.mention_at(&request.text_document_position_params)?;
        let Some((path, bytes)) = mention.as_ref().and_then(|mention| mention.symbol.definition()) else {
            return Ok(None);
        };
        let home = self.document_at(path)?;
        Ok(Some(GotoDefinitionResponse::Scalar(Location::new(home.uri, home.text.range(&bytes)))))
    }

    pub(super) fn references(&mut self, request: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (_, Some(Mention { symbol, .. })) = self.mention_at(&request.text_document_position)? else {
            return Ok(None);
        };
        let home = symbol.definition().and_then(|(path, bytes)| Some((self.document_at(path).ok()?, bytes)));
        let definition = home.map(|(home, bytes)| Location::new(home.uri, home.text.range(&bytes)));
        let mut locations: Vec<Location> =
            definition.iter().filter(|_| request.context.include_declaration).cloned().collect();
        for document in self.readable_files() {
            let uses =
                self.ranges_of(&symbol, &document).into_iter().map(|range| Location::new(document.uri.clone(), range));
            locations.extend(uses.filter(|location| Some(location) != definition.as_ref()));
        }
        Ok(Some(locations))
    }

    pub(super) fn highlights(&mut self, request: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let (document, Some(mention)) = self.mention_at(&request.text_document_position_params)? else {
            return Ok(None);
        };
        let ranges = self.ranges_of(&mention.symbol, &document);
        Ok(Some(ranges.into_iter().map(|range| DocumentHighlight { range, kind: None }).collect()))
    }

    fn ranges_of(&mut self, symbol: &Symbol, document: &Document) -> Vec<ls_types::Range> {
        let analysis = self.interpreter.analyse(&document.path, &document.text.code);
        let own = analysis.mentions().iter().filter(|mention| mention.symbol.is_defined_with(symbol));
        own.map(|mention| document.text.range(&mention.bytes)).collect()
    }

    fn readable_files(&self) -> Vec<Document> {
        self.files().iter().filter_map(|path| self.document_at(path).ok()).collect()
    }

    pub(super) fn outline(&mut self, request: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let Document { path, text, .. } = self.document(&request.text_document.uri)?;
        #[allow(deprecated, reason = "the field must be given")]
        let symbol = |heading: Heading| DocumentSymbol {
            kind: icon_of(&heading),
            range: text.range(&heading.bytes),
            selection_range: text.range(&heading.name_bytes),
            name: heading.name,
            detail: heading.signature,
            tags: None,
            deprecated: None,
            children: None,
        };
        let headings = self.interpreter.analyse(&path, &text.code).outline();
        Ok(Some(DocumentSymbolResponse::Nested(headings.into_iter().map(symbol).collect())))
    }

    pub(super) fn search(&mut self, request: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        let (query, mut found) = (request.query.to_lowercase(), Vec::new());
        for Document { uri, path, text, .. } in self.readable_files() {
            let headings = self.interpreter.analyse(&path, &text.code).outline();
            for heading in headings.into_iter().filter(|heading| heading.name.to_lowercase().contains(&query)) {
                found.push(WorkspaceSymbol {
                    kind: icon_of(&heading),
                    location: OneOf::Left(Location::new(uri.clone(), text.range(&heading.name_bytes))),
                    name: heading.name,
                    tags: None,
                    container_name: None,
                    data: None,
                });
            }
        }
        Ok(Some(WorkspaceSymbolResponse::Nested(found)))
    }
}
