//! What is shown while the user types: completions, signatures and colours.

use ls_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse, CompletionTextEdit,
    Documentation, ParameterInformation, ParameterLabel, SemanticToken, SemanticTokens, SemanticTokensParams,
    SemanticTokensResult, SignatureHelp, SignatureHelpParams, SignatureInformation, TextEdit,
};

use super::documents::Document;
use super::navigation::markdown;
use super::positions::Text;
use super::{Result, Server};
use crate::{Highlight, Suggestion, Symbol, SymbolKind, highlight};

/// The protocol's names for the colours.
pub const COLOURS: [&str; 5] = ["comment", "string", "number", "keyword", "enumMember"];

fn colour_number(highlight: Highlight) -> u32 {
    let order = [Highlight::Comment, Highlight::Text, Highlight::Number, Highlight::Keyword, Highlight::Player];
    order.iter().position(|known| *known == highlight).unwrap_or_default() as u32
}

fn documentation(symbol: &Symbol) -> Option<Documentation> {
    Some(symbol.prose()).filter(|prose| !prose.is_empty()).map(|prose| Documentation::MarkupContent(markdown(prose)))
}

fn completion_item(Suggestion { text: word, bytes, kind, symbol, .. }: Suggestion, text: &Text) -> CompletionItem {
    let icon = match kind {
        SymbolKind::Function => CompletionItemKind::FUNCTION,
        SymbolKind::Parameter => CompletionItemKind::PROPERTY,
        SymbolKind::Library => CompletionItemKind::MODULE,
        SymbolKind::Field => CompletionItemKind::FIELD,
        SymbolKind::Keyword => CompletionItemKind::KEYWORD,
        SymbolKind::Player => CompletionItemKind::ENUM_MEMBER,
        _ => CompletionItemKind::VARIABLE,
    };
    // The names of arguments come first, and then the user's own.
    let is_own = symbol.as_ref().is_some_and(|symbol| symbol.definition().is_some());
    let rank = if kind == SymbolKind::Parameter { 0 } else { 2 - u8::from(is_own) };
    CompletionItem {
        label: word.trim_end().to_owned(),
        kind: Some(icon),
        detail: symbol.as_ref().and_then(Symbol::signature),
        documentation: symbol.as_ref().and_then(documentation),
        sort_text: Some(format!("{rank}{word}")),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(text.range(&bytes), word))),
        ..Default::default()
    }
}

impl Server<'_> {
    pub(super) fn completion(&mut self, request: CompletionParams) -> Result<Option<CompletionResponse>> {
        let at = request.text_document_position;
        let Document { path, text, .. } = self.document(&at.text_document.uri)?;
        let suggestions = self.interpreter.suggest(&path, &text.code, text.byte(at.position));
        let items = suggestions.into_iter().map(|suggestion| completion_item(suggestion, &text)).collect();
        // Where an argument starts, the first letter brings more names.
        Ok(Some(CompletionResponse::List(CompletionList { is_incomplete: true, items })))
    }

    pub(super) fn signature_help(&mut self, request: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let at = request.text_document_position_params;
        let Document { path, text, .. } = self.document(&at.text_document.uri)?;
        let Some(call) = self.interpreter.open_call(&path, &text.code, text.byte(at.position)) else { return Ok(None) };
        let units = |byte: usize| call.signature[..byte].encode_utf16().count() as u32;
        let parameter = |bytes: &std::ops::Range<usize>| ParameterInformation {
            label: ParameterLabel::LabelOffsets([units(bytes.start), units(bytes.end)]),
            documentation: None,
        };
        // Without a number, the editor would mark the first parameter.
        let active_parameter = Some(call.active.unwrap_or(call.parameters.len()) as u32);
        let signature = SignatureInformation {
            label: call.signature.clone(),
            documentation: documentation(&call.function),
            parameters: Some(call.parameters.iter().map(parameter).collect()),
            active_parameter,
        };
        Ok(Some(SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }))
    }

    pub(super) fn colours(&mut self, request: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        let Document { text, .. } = self.document(&request.text_document.uri)?;
        let (mut data, mut previous) = (Vec::new(), 0);
        let units = |piece: &str| piece.encode_utf16().count() as u32;
        for (bytes, colour) in highlight(&text.code) {
            // Each token is placed from the start of the one before, or of its own line.
            let skipped = &text.code[previous..bytes.start];
            previous = bytes.start;
            data.push(SemanticToken {
                delta_line: skipped.matches('\n').count() as u32,
                delta_start: units(skipped.rsplit('\n').next().unwrap_or_default()),
                length: units(text.code[bytes].trim_end_matches('\n')),
                token_type: colour_number(colour),
                token_modifiers_bitset: 0,
            });
        }
        Ok(Some(SemanticTokensResult::Tokens(SemanticTokens { result_id: None, data })))
    }
}
