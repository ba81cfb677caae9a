//! Patterns in notes. One that took much work is written with all its parts, since a certificate needs them.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::page::{Page, PatternNote, SetNote};
use crate::budget::{checkpoint, deeper};
use crate::model::bits::Bits;
use crate::solve::outcome::patterns::{Case, Library, Origin, Pattern, Patterns};

#[derive(Default)]
pub struct PatternNotes<const WORDS: usize> {
    /// The number of each pattern that has been written, by its address. Holding it keeps the address from reuse.
    written: HashMap<usize, (usize, Arc<Pattern<WORDS>>)>,
    /// By author and number.
    read: HashMap<(usize, usize), Arc<Pattern<WORDS>>>,
    /// The stones and zones of those that went into the library. Many authors write the same.
    added: HashSet<[Bits<WORDS>; 2]>,
}

impl<const WORDS: usize> PatternNotes<WORDS> {
    pub fn write(&mut self, patterns: &Patterns<WORDS>, page: &mut Page) {
        page.failures = patterns.new_failures();
        for pattern in patterns.library.news.take() {
            let number = self.write_pattern(&pattern, &patterns.library, page);
            page.costly.push(number);
        }
    }

    fn write_pattern(&mut self, pattern: &Arc<Pattern<WORDS>>, library: &Library<WORDS>, page: &mut Page) -> usize {
        let address = Arc::as_ptr(pattern).addr();
        if let Some(&(number, _)) = self.written.get(&address) {
            return number;
        }
        let note = match &pattern.origin {
            &Origin::Edge(index, vertex) => PatternNote::Edge(index, vertex),
            Origin::Move(vertex, cases) => {
                let mut noted = Vec::new();
                for case in cases {
                    noted.push((
                        deeper(|| self.write_pattern(&case.pattern, library, page)),
                        SetNote::of(case.spoilers),
                    ));
                }
                PatternNote::Move(*vertex, noted)
            }
            Origin::Image(symmetry, original) => {
                let image = &library.board.symmetries[*symmetry][..];
                let index = page.symmetries.iter().position(|listed| listed == image).unwrap_or(page.symmetries.len());
                if index == page.symmetries.len() {
                    page.symmetries.push(image.to_vec());
                }
                PatternNote::Image(index, self.write_pattern(original, library, page))
            }
        };
        let number = self.written.len();
        self.written.insert(address, (number, pattern.clone()));
        page.patterns.push((number, note));
        number
    }

    /// A pattern with a part on a lost page is lost too.
    pub fn read(&mut self, author: usize, page: &Page, library: &Library<WORDS>) {
        let own_index = |listed: &Vec<_>| library.board.symmetries.iter().position(|image| image[..] == listed[..]);
        let symmetries: Vec<Option<usize>> = page.symmetries.iter().map(own_index).collect();
        let costly: HashSet<usize> = page.costly.iter().copied().collect();
        for (number, note) in &page.patterns {
            checkpoint(library.board.opposing.sets.len() + 64 * WORDS);
            let Some(pattern) = self.pattern(author, note, &symmetries, library).map(Arc::new) else { continue };
            if matches!(note, PatternNote::Move(..)) && self.added.insert([pattern.stones, pattern.zone]) {
                library.add_with_images(&pattern, if costly.contains(number) { u64::MAX } else { 0 });
            }
            self.read.insert((author, *number), pattern);
        }
    }

    fn pattern(
        &self,
        author: usize,
        note: &PatternNote,
        symmetries: &[Option<usize>],
        Library { board, .. }: &Library<WORDS>,
    ) -> Option<Pattern<WORDS>> {
        Some(match note {
            &PatternNote::Edge(index, vertex) => Pattern::of_edge(index, vertex, board),
            PatternNote::Move(vertex, noted) => {
                let mut cases = Vec::new();
                for (number, spoilers) in noted {
                    cases.push(Case { pattern: self.read.get(&(author, *number))?.clone(), spoilers: spoilers.set()? });
                }
                Pattern::of_move(*vertex, cases, board)
            }
            &PatternNote::Image(symmetry, number) => {
                Pattern::image(self.read.get(&(author, number))?, (*symmetries.get(symmetry)?)?, board)
            }
        })
    }
}
