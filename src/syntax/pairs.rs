//! pest's pairs in a flat form, which can be kept apart from its text and sent between threads.

use pest::Token;

use super::Rule;

/// The rules that a text has matched, each before those inside it.
pub(super) struct Pairs(Vec<Match>);

struct Match {
    rule: Rule,
    start: usize,
    end: usize,
    /// The number of matches inside it, at any depth.
    inner: usize,
}

/// A rule, and the text that it has matched.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    /// Its own match, and then those inside it.
    matches: &'a [Match],
    whole_text: &'a str,
}

impl Pairs {
    pub fn of(parsed: pest::iterators::Pairs<'_, Rule>) -> Self {
        let (mut matches, mut open) = (Vec::<Match>::new(), Vec::new());
        for token in parsed.tokens() {
            match token {
                Token::Start { rule, pos } => {
                    open.push(matches.len());
                    matches.push(Match { rule, start: pos.pos(), end: pos.pos(), inner: 0 });
                }
                Token::End { pos, .. } => {
                    let index = open.pop().expect("each end has its start");
                    (matches[index].end, matches[index].inner) = (pos.pos(), matches.len() - index - 1);
                }
            }
        }
        Self(matches)
    }

    /// The outermost pair, given the text that was parsed.
    pub fn root<'a>(&'a self, whole_text: &'a str) -> Pair<'a> {
        Pair { matches: &self.0, whole_text }
    }
}

impl<'a> Pair<'a> {
    pub fn as_rule(&self) -> Rule {
        self.matches[0].rule
    }

    pub fn start(&self) -> usize {
        self.matches[0].start
    }

    pub fn end(&self) -> usize {
        self.matches[0].end
    }

    pub fn as_str(&self) -> &'a str {
        &self.whole_text[self.start()..self.end()]
    }

    /// The pairs directly inside it.
    pub fn inner(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (mut rest, whole_text) = (&self.matches[1..], self.whole_text);
        std::iter::from_fn(move || {
            let matches = rest.split_off(..=rest.first()?.inner)?;
            Some(Self { matches, whole_text })
        })
    }
}
