//! The search for patterns: narrow for the attacker, and complete for the defender. It never proves a loss.
//!
//! The attacker tries only the moves that his allowance pays for. Against the defender it collects cases until none
//! of the free vertices spoils them all. Each case is looked for with a small allowance first, since a short win has a
//! small zone, answers more defences and holds in more positions.

use std::sync::Arc;

use smallvec::SmallVec;

use super::failures::{Busy, Failures};
use super::library::Library;
use super::line::Line;
use super::pattern::{Case, Pattern, drop_needless};
use super::style::PatternStyle;
use crate::budget::{Meter, Stop, deeper};
use crate::model::Vertex;
use crate::model::bits::Bits;
use crate::solve::outcome::notes::Share;

/// Shares part ways in so many of the first moves.
const SHARED_MOVES: u32 = 8;

/// One thread of the search.
pub struct Searcher<'a, const WORDS: usize> {
    pub line: Line<'a, WORDS>,
    pub style: PatternStyle,
    pub library: &'a Library<WORDS>,
    pub failures: &'a Failures,
    /// Where the other threads are, if there are any.
    pub busy: Option<&'a Busy>,
    pub share: Option<Share>,
    /// How many vertices are free where the search starts.
    pub free_at_first: u32,
    pub meter: Meter,
    /// The search is broken off once the meter has passed this.
    pub pause: u64,
}

/// Why a search was broken off. The line is then left where it was.
pub enum Halt {
    Paused,
    Stopped(Stop),
}

type Search<T> = Result<Option<T>, Halt>;

/// What the attacker has against every defence.
pub enum Answer<const WORDS: usize> {
    Cases(Vec<Case<WORDS>>),
    /// A pattern that held before his last move.
    Earlier(Arc<Pattern<WORDS>>),
}

/// Looks for a win with the attacker to move.
#[multiversion::multiversion(targets("x86_64+popcnt+bmi1+bmi2+lzcnt+avx2"))]
pub fn attack<const WORDS: usize>(searcher: &mut Searcher<'_, WORDS>, allowance: f32) -> Search<Arc<Pattern<WORDS>>> {
    let (library, at, hash) = (searcher.library, searcher.line.at, searcher.line.hash);
    if at.moves == 0 {
        return Ok(None);
    }
    if let Some(pattern) = searcher.line.threats().next() {
        return Ok(Some(Arc::new(pattern)));
    }
    if searcher.failures.has_failed(hash, allowance) {
        return Ok(None);
    }
    searcher.take_step()?;
    if let Some(case) = library.find(&at, &mut searcher.meter.work) {
        return Ok(Some(case.pattern));
    }
    let (started_at, mut moves) = (searcher.meter.work, searcher.line.attacks(&searcher.style, allowance));
    let listed = moves.len();
    while let Some((vertex, cost)) = searcher.next_attack(&mut moves, listed) {
        searcher.line.attack(vertex);
        let answer = searcher.marked_busy(|searcher| defend(searcher, Some(vertex), allowance - cost))?;
        searcher.line.take_back_attack(vertex);
        match answer {
            Some(Answer::Cases(cases)) => return Ok(Some(searcher.learn(vertex, cases, started_at))),
            Some(Answer::Earlier(pattern)) => return Ok(Some(pattern)),
            None => {}
        }
    }
    searcher.failures.add(hash, allowance, searcher.meter.work - started_at);
    Ok(None)
}

/// Looks for a win with the defender to move, after the attacker's move `last`.
#[multiversion::multiversion(targets("x86_64+popcnt+bmi1+bmi2+lzcnt+avx2"))]
pub fn defend<const WORDS: usize>(
    searcher: &mut Searcher<'_, WORDS>,
    last: Option<Vertex>,
    mut allowance: f32,
) -> Search<Answer<WORDS>> {
    let (board, at) = (&searcher.library.board, searcher.line.at);
    if at.moves == 0 || !searcher.line.counter_threats().is_empty() {
        return Ok(None);
    }
    let mut known: Vec<_> = searcher.line.threats().filter_map(|pattern| searcher.case_of(Arc::new(pattern))).collect();
    if known.is_empty() {
        known = searcher.library.find_all(&at, &mut searcher.meter.work);
    } else {
        allowance += searcher.style.refund;
    }
    // If even a pass does not lose soon, the last move has led nowhere.
    if known.is_empty() {
        let Some(pattern) = searcher.deepen(allowance - searcher.style.pass)? else { return Ok(None) };
        known.extend(searcher.case_of(pattern));
    }
    let (mut cases, mut open) = narrowest(known, at.free);
    while let Some(defence) = searcher.next_defence(open) {
        if let Some(earlier) = cases.last().filter(|case| searcher.held_before(&case.pattern, last)) {
            return Ok(Some(Answer::Earlier(earlier.pattern.clone())));
        }
        searcher.line.defend(defence);
        let found = searcher.marked_busy(|searcher| searcher.deepen(allowance))?;
        searcher.line.take_back_defence(defence);
        let Some(pattern) = found else { return Ok(None) };
        let case = Case::against(defence, pattern, &at, board);
        open = open & case.spoilers;
        cases.push(case);
    }
    drop_needless(&mut cases, at.free, |case| case.spoilers);
    Ok(Some(Answer::Cases(cases)))
}

/// Some of the cases, each of which answers the most defences that are still `open`, and the defences that remain.
#[inline(always)]
fn narrowest<const WORDS: usize>(
    mut known: Vec<Case<WORDS>>,
    mut open: Bits<WORDS>,
) -> (Vec<Case<WORDS>>, Bits<WORDS>) {
    let mut chosen = Vec::new();
    loop {
        known.retain(|case| !open.is_within(case.spoilers));
        let size = |case: &Case<WORDS>| (case.spoilers.count_shared(&open), case.pattern.zone.len());
        let Some(best) = (0..known.len()).min_by_key(|&index| size(&known[index])) else { return (chosen, open) };
        open = open & known[best].spoilers;
        chosen.push(known.swap_remove(best));
    }
}

impl<const WORDS: usize> Searcher<'_, WORDS> {
    #[inline(always)]
    fn take_step(&mut self) -> Result<(), Halt> {
        self.meter.spend(1 + WORDS / 16 + self.library.board.opposing.sets.len().min(1)).map_err(Halt::Stopped)?;
        if self.meter.work > self.pause { Err(Halt::Paused) } else { Ok(()) }
    }

    /// Attacks with growing allowances, of which the last is `allowance`.
    #[inline(always)]
    fn deepen(&mut self, allowance: f32) -> Search<Arc<Pattern<WORDS>>> {
        let tries = (allowance / self.style.step).max(0.0) as u32;
        for left in (0..=tries).rev() {
            let allowance = (allowance - left as f32 * self.style.step).max(0.0);
            // Wide sets make for large stack frames.
            let found = if WORDS > 4 { deeper(|| attack(self, allowance)) } else { attack(self, allowance) }?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    #[inline(always)]
    pub fn case_of(&self, pattern: Arc<Pattern<WORDS>>) -> Option<Case<WORDS>> {
        Some(Case { spoilers: pattern.spoilers(&self.line.at, &self.library.board)?, pattern })
    }

    /// Whether a pattern that holds now does without the attacker's last move.
    #[inline(always)]
    fn held_before(&self, pattern: &Pattern<WORDS>, last: Option<Vertex>) -> bool {
        // That move may have blocked an edge of the defender's.
        self.library.board.opposing.sets.is_empty() && last.is_some_and(|vertex| !pattern.stones.has(vertex))
    }

    /// Removes the next move to try. All threads try the best of the `listed` ones, since a win there makes the rest
    /// needless. Of the rest, those that another thread or share is searching are put off.
    #[inline(always)]
    fn next_attack(&self, moves: &mut SmallVec<[(Vertex, f32); 16]>, listed: usize) -> Option<(Vertex, f32)> {
        let is_idle = |&(vertex, _): &(Vertex, f32)| !self.is_busy(self.line.hash_after_attack(vertex));
        let index = if moves.len() == listed { 0 } else { moves.iter().position(is_idle).unwrap_or(0) };
        (index < moves.len()).then(|| moves.remove(index))
    }

    /// The strongest of the defences that no other thread or share is searching, or else the strongest.
    #[inline(always)]
    fn next_defence(&self, open: Bits<WORDS>) -> Option<Vertex> {
        let strongest = self.line.strongest_defence(&self.style, open)?;
        if !self.is_busy(self.line.hash_after_defence(strongest)) {
            return Some(strongest);
        }
        let idle = Bits::of(open.iter().filter(|&vertex| !self.is_busy(self.line.hash_after_defence(vertex))));
        self.line.strongest_defence(&self.style, idle).or(Some(strongest))
    }

    #[inline(always)]
    fn is_busy(&self, hash: u64) -> bool {
        let is_early = || self.free_at_first - self.line.at.free.len() < SHARED_MOVES;
        self.busy.is_some_and(|busy| busy.has(hash)) || self.share.is_some_and(|share| is_early() && share.avoids(hash))
    }

    #[inline(always)]
    fn marked_busy<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let (busy, hash) = (self.busy, self.line.hash);
        busy.inspect(|busy| busy.enter(hash));
        let found = search(self);
        busy.inspect(|busy| busy.leave(hash));
        found
    }

    fn learn(&self, vertex: Vertex, cases: Vec<Case<WORDS>>, started_at: u64) -> Arc<Pattern<WORDS>> {
        let (library, work) = (self.library, self.meter.work - started_at);
        let pattern = Arc::new(Pattern::of_move(vertex, cases, &library.board));
        debug_assert!(pattern.spoilers(&self.line.at, &library.board).is_some());
        library.add_with_images(&pattern, work);
        library.news.offer(work, || pattern.clone());
        pattern
    }
}
