//! The steps, patterns and symmetries of a strategy, each written once and numbered.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::budget::{before_growth, checkpoint};
use crate::model::tactics::{self, Link, Step, Strategy};
use crate::solve::outcome::goal::Goal;
use crate::solve::outcome::patterns::{Case, Library, Origin, Pattern};
use crate::solve::permutations::{Permutation, inverse};

#[derive(Default)]
pub struct Script<const WORDS: usize> {
    links: HashMap<Step, Link>,
    /// By link, whether a step leads to a pattern.
    uses_patterns: Vec<bool>,
    patterns: Vec<tactics::Pattern>,
    /// By the address of each pattern, which is held on to so that no other can get that address.
    pattern_links: HashMap<*const Pattern<WORDS>, (Link, Arc<Pattern<WORDS>>)>,
    /// Many patterns are the same few edges, found again.
    edge_links: HashMap<(u32, u32), Link>,
    symmetries: HashMap<Permutation, usize>,
}

impl<const WORDS: usize> Script<WORDS> {
    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn link(&mut self, step: Step) -> Link {
        before_growth(self.links.len(), self.links.capacity(), 2 * size_of::<Step>());
        let next = self.links.len() as Link;
        *self.links.entry(step).or_insert_with_key(|step| {
            let leads_to_one =
                !self.patterns.is_empty() && step.links().iter().any(|&link| self.uses_patterns[link as usize]);
            self.uses_patterns.push(leads_to_one || matches!(step, Step::Pattern(_)));
            next
        })
    }

    pub fn uses_patterns(&self, link: Link) -> bool {
        self.uses_patterns[link as usize]
    }

    fn symmetry(&mut self, image: Permutation) -> usize {
        let next = self.symmetries.len();
        *self.symmetries.entry(image).or_insert(next)
    }

    /// The step that plays `link` from the image of its position under a symmetry.
    pub fn turned(&mut self, image: &Permutation, link: Link) -> Link {
        let symmetry = self.symmetry(inverse(image));
        self.link(Step::Turn(symmetry, link))
    }

    /// Writes a pattern, after those that it is made of.
    pub fn pattern(&mut self, pattern: &Arc<Pattern<WORDS>>, library: &Library<WORDS>, goal: &Goal) -> Link {
        checkpoint(WORDS + 16);
        if let Some(&(link, _)) = self.pattern_links.get(&Arc::as_ptr(pattern)) {
            return link;
        }
        let written = match &pattern.origin {
            &Origin::Edge(edge, vertex) => {
                return *self.edge_links.entry((edge, vertex)).or_insert_with(|| {
                    self.patterns.push(tactics::Pattern::Edge(edge, vertex));
                    self.patterns.len() as Link - 1
                });
            }
            Origin::Move(vertex, cases) => {
                tactics::Pattern::Move(*vertex, cases.iter().map(|case| self.case(case, library, goal)).collect())
            }
            Origin::Image(symmetry, original) => {
                let original = self.pattern(original, library, goal);
                tactics::Pattern::Image(self.symmetry(goal.symmetries[*symmetry].clone()), original)
            }
        };
        let link = self.patterns.len() as Link;
        self.patterns.push(written);
        self.pattern_links.insert(Arc::as_ptr(pattern), (link, pattern.clone()));
        link
    }

    fn case(
        &mut self,
        Case { pattern, spoilers }: &Case<WORDS>,
        library: &Library<WORDS>,
        goal: &Goal,
    ) -> tactics::Case {
        let (link, answered) = (self.pattern(pattern, library, goal), library.board.vertices - *spoilers);
        match answered.first() {
            Some(defence) if answered.len() == 1 => tactics::Case::Only(link, defence),
            _ => tactics::Case::Outside(link, (*spoilers - pattern.zone).iter().collect()),
        }
    }

    /// The strategy that starts with `root`, without the steps that it turned out not to need.
    pub fn finish(self, root: Link, goal: &Goal, succeeds: bool) -> Strategy {
        let mut steps: Vec<_> = self.links.into_iter().filter(|(_, link)| *link <= root).collect();
        steps.sort_unstable_by_key(|(_, link)| *link);
        let mut is_needed = vec![false; steps.len()];
        is_needed[root as usize] = true;
        for (step, link) in steps.iter().rev() {
            checkpoint(16);
            if is_needed[*link as usize] {
                step.links().into_iter().for_each(|next| is_needed[next as usize] = true);
            }
        }
        let (mut needed, mut new_links) = (Vec::new(), Vec::new());
        for ((mut step, _), is_needed) in steps.into_iter().zip(is_needed) {
            new_links.push(needed.len() as Link);
            if is_needed {
                step.relink(|link| new_links[link as usize]);
                needed.push(step);
            }
        }
        let mut symmetries: Vec<_> = self.symmetries.into_iter().collect();
        symmetries.sort_unstable_by_key(|(_, index)| *index);
        Strategy {
            untimed: goal.game.is_untimed_race(),
            symmetries: symmetries.into_iter().map(|(image, _)| image).collect(),
            patterns: self.patterns,
            steps: needed,
            ..Strategy::new(goal.attacker, succeeds)
        }
    }
}
