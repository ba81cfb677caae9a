//! Words in a figure or a table.

use std::fmt;

use super::short::ShortGame;
use super::{Object, Value};

/// What `tex(...)` makes: the only text of a user's that reaches LaTeX as it is.
pub struct Tex(pub String);

impl Object for Tex {
    fn kind(&self) -> &'static str {
        "a piece of TeX"
    }

    fn write(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tex({})", self.recipe())
    }

    fn is_data(&self) -> bool {
        true
    }

    fn recipe(&self) -> Value {
        self.0.as_str().into()
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Label {
    pub text: String,
    /// What LaTeX gets instead of the escaped text.
    pub tex: Option<String>,
}

impl Label {
    /// A string is bare, and any other value is its source. LaTeX gets a short game as a formula.
    pub fn of(value: &Value) -> Self {
        match value.downcast::<Tex>() {
            Some(Tex(source)) => Self { text: source.clone(), tex: Some(source.clone()) },
            None if value.downcast::<ShortGame>().is_some() => {
                let text = value.to_string();
                Self { tex: Some(ShortGame::notation_in_tex(&text)), text }
            }
            None => value.to_bare_string().into(),
        }
    }

    /// The same in at most about so many bytes.
    pub fn shortened(value: &Value, limit: usize) -> Self {
        if let Some(text) = value.as_str() {
            let kept = &text[..text.floor_char_boundary(limit)];
            return if kept.len() == text.len() { text.into() } else { format!("{kept}…").into() };
        }
        let is_short_tex = value.downcast::<Tex>().is_some_and(|Tex(source)| source.len() <= 10 * limit);
        if is_short_tex { Self::of(value) } else { value.shortened(limit).into() }
    }
}

impl From<String> for Label {
    fn from(text: String) -> Self {
        Self { text, tex: None }
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
