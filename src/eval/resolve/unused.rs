//! The warnings for names that nothing uses: that of a `let` in a function, and a misspelt player in an arm.

use hashbrown::HashSet;

use super::Resolver;
use crate::model::Player;
use crate::syntax::ast::{Arm, Expr, Name, Pattern};

#[derive(Default)]
pub(super) struct Lets {
    /// How many functions enclose the code that is being resolved.
    functions: usize,
    defined: Vec<Name>,
    /// Names in arms, each with the player that is spelt almost like it.
    like_players: Vec<(Name, Player)>,
    /// Where the definition starts of each variable that is used.
    used: HashSet<usize>,
}

impl Lets {
    pub fn note_use(&mut self, definition: &Name) {
        self.used.insert(definition.span.bytes.start);
    }
}

impl Resolver<'_> {
    pub(super) fn function_body(&mut self, body: &Expr) {
        self.lets.functions += 1;
        self.expr(body);
        self.lets.functions -= 1;
    }

    /// A `let`, as a statement or a clause.
    pub(super) fn binding(&mut self, pattern: &Pattern, value: &Expr) {
        self.expr(value);
        self.pattern(pattern);
        if self.lets.functions > 0 && self.diagnostics.is_review {
            self.lets.defined.extend(pattern.names().into_iter().cloned());
        }
    }

    pub(super) fn note_names_like_players(&mut self, arms: &[Arm]) {
        if arms.iter().all(|arm| arm.pattern.as_player().is_none()) {
            return;
        }
        for arm in arms {
            if let Pattern::Name(name) = &arm.pattern
                && let Some(player) = Player::ALL.into_iter().find(|player| is_spelt_like(&name.text, player.name()))
            {
                self.lets.like_players.push((name.clone(), player));
            }
        }
    }

    pub(super) fn warn_of_unused_names(&mut self) {
        for (Name { text, span }, player) in &self.lets.like_players {
            if !self.lets.used.contains(&span.bytes.start) {
                let message = format!("`{text}` is a new name here, which fits every value");
                self.diagnostics.warn(span, message, format!("did you mean `{player}`?"));
            }
        }
        for Name { text, span } in &self.lets.defined {
            if !text.starts_with('_') && !self.lets.used.contains(&span.bytes.start) {
                let hint = format!("remove it, or call it `_` or `_{text}` if that is meant");
                self.diagnostics.warn(span, format!("`{text}` is never used"), hint);
            }
        }
    }
}

fn is_spelt_like(name: &str, player: &str) -> bool {
    name.len() <= player.len() + 1 && strsim::damerau_levenshtein(&name.to_lowercase(), &player.to_lowercase()) <= 1
}
