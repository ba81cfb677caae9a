//! The `use` statement.

use super::ast::{Import, Selected, Taken};
use super::statement::distinct;
use super::{Builder, Pair, Parsed, Rule, next, parts};

impl Builder<'_> {
    pub(super) fn import(&mut self, pair: Pair<'_>) -> Parsed<Import> {
        let (span, mut inner) = (self.span(&pair), parts(pair).peekable());
        let is_public = inner.next_if(|part| part.as_rule() == Rule::kw_pub).is_some();
        let library = next(&mut inner);
        let is_path = library.as_rule() == Rule::string;
        let library = if is_path { self.plain_string(library)? } else { self.name(&library) };
        let taken = match inner.next() {
            None => Taken::Everything,
            Some(alias) if alias.as_rule() == Rule::name => Taken::Alias(self.name(&alias)),
            Some(selection) => Taken::Only(self.selection(selection)?),
        };
        Ok(Import { library, is_path, taken, is_public, span })
    }

    fn selection(&self, pair: Pair<'_>) -> Parsed<Vec<Selected>> {
        let mut selection = Vec::new();
        for selected in parts(pair) {
            let mut names = parts(selected);
            let name = self.name(&next(&mut names));
            let alias = names.next().map_or_else(|| name.clone(), |alias| self.name(&alias));
            selection.push(Selected { name, alias });
        }
        distinct(selection.iter().map(|selected| &selected.alias))?;
        Ok(selection)
    }
}
