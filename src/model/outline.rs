//! A strategy in words, as numbered cases.

use std::collections::VecDeque;

use super::letters;
use crate::budget::{checkpoint, make_room};

/// Cases nest so deeply, and then go on in a part of their own.
const MAX_DEPTH: usize = 5;

/// What the player does until the opponent has a choice, or until a reason ends the branch.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Branch {
    pub steps: Vec<String>,
    /// The index of the fork that follows.
    pub fork: Option<usize>,
}

/// A choice of the opponent's.
#[derive(Default)]
pub struct Fork {
    pub is_up_to_symmetry: bool,
    /// The moves of each case, such as "If Breaker takes 3", and the answer to them.
    pub cases: Vec<(String, Branch)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    Start,
    Part,
    Case,
}

pub struct Line {
    pub kind: LineKind,
    /// "Start", "Part B", or the number of a case.
    pub name: String,
    /// A sentence. It ends with a colon if cases follow.
    pub text: String,
    /// How deeply it is nested in its part, and how many choices of the opponent's lead to it.
    pub depth: usize,
    pub level: usize,
    /// The line that it is nested in.
    pub parent: Option<usize>,
}

pub struct Outline {
    /// The sentence that it proves.
    pub claim: String,
    /// In the order in which they are read.
    pub lines: Vec<Line>,
}

impl Outline {
    /// Each fork is written once, as near to the start as it occurs.
    pub fn new(claim: String, start: &Branch, forks: &[Fork]) -> Self {
        make_room(forks.iter().map(|fork| fork.cases.len()).sum(), 400);
        let mut writer =
            Writer { forks, homes: vec![None; forks.len()], lines: Vec::new(), pending: VecDeque::new(), parts: 0 };
        let (kind, name) = (LineKind::Start, "Start".to_owned());
        writer.add(Line { kind, name, text: String::new(), depth: 0, level: 0, parent: None }, start);
        while let Some((fork, parent, prefix)) = writer.pending.pop_front() {
            writer.add_cases(fork, parent, &prefix);
        }
        Self { claim, lines: in_reading_order(writer.lines) }
    }

    /// The number of cases.
    pub fn size(&self) -> usize {
        self.lines.iter().filter(|line| line.kind == LineKind::Case).count()
    }
}

/// Writes the lines breadth first.
struct Writer<'a> {
    forks: &'a [Fork],
    /// The words that refer to each fork that has its place.
    homes: Vec<Option<String>>,
    lines: Vec<Line>,
    /// Forks with the line that they are nested in, and the start of their numbers.
    pending: VecDeque<(usize, usize, String)>,
    parts: usize,
}

impl Writer<'_> {
    fn add_cases(&mut self, fork: usize, parent: usize, prefix: &str) {
        let (depth, level) = (self.lines[parent].depth + 1, self.lines[parent].level + 1);
        for ((condition, branch), number) in self.forks[fork].cases.iter().zip(1..) {
            checkpoint(256);
            let (name, text) = (format!("{prefix}{number}"), format!("{condition}: "));
            self.add(Line { kind: LineKind::Case, name, text, depth, level, parent: Some(parent) }, branch);
        }
    }

    /// Adds a line that goes on with a branch.
    fn add(&mut self, mut line: Line, branch: &Branch) {
        let mut steps = branch.steps.clone();
        let Some(fork) = branch.fork else {
            line.text += &format!("{}.", steps.join("; "));
            return self.lines.push(line);
        };
        if self.homes[fork].is_none() && line.depth == MAX_DEPTH {
            self.add_part(fork, line.level);
        }
        if let Some(home) = &self.homes[fork] {
            steps.push(format!("go on {home}."));
        } else {
            let (home, prefix) = match line.kind {
                LineKind::Case => (format!("with the cases of {}", line.name), format!("{}.", line.name)),
                LineKind::Start | LineKind::Part => ("with the cases of the start".to_owned(), String::new()),
            };
            self.homes[fork] = Some(home);
            self.pending.push_back((fork, self.lines.len(), prefix));
            steps.push(self.lead_in(fork, steps.is_empty()).to_owned());
        }
        line.text += &steps.join("; ");
        self.lines.push(line);
    }

    fn add_part(&mut self, fork: usize, level: usize) {
        let letter = letters(self.parts);
        self.parts += 1;
        self.homes[fork] = Some(format!("with part {letter}"));
        self.pending.push_back((fork, self.lines.len(), format!("{letter}.")));
        let (name, text) = (format!("Part {letter}"), self.lead_in(fork, true).to_owned());
        self.lines.push(Line { kind: LineKind::Part, name, text, depth: 0, level, parent: None });
    }

    fn lead_in(&self, fork: usize, stands_alone: bool) -> &'static str {
        match (stands_alone, self.forks[fork].is_up_to_symmetry) {
            (true, true) => "up to symmetry, the cases are:",
            (true, false) => "the cases are:",
            (false, true) => "then, up to symmetry:",
            (false, false) => "then:",
        }
    }
}

/// Puts each line after its parent and the descendants of its earlier siblings. A parent must come before its children.
fn in_reading_order(lines: Vec<Line>) -> Vec<Line> {
    let (mut children, mut stack) = (vec![Vec::new(); lines.len()], Vec::new());
    for (index, line) in lines.iter().enumerate().rev() {
        line.parent.map_or(&mut stack, |parent| &mut children[parent]).push(index);
    }
    let mut unread: Vec<Option<Line>> = lines.into_iter().map(Some).collect();
    let (mut places, mut ordered) = (vec![0; unread.len()], Vec::new());
    while let Some(index) = stack.pop() {
        checkpoint(16);
        let line = unread[index].take().expect("each line has one parent");
        places[index] = ordered.len();
        ordered.push(Line { parent: line.parent.map(|parent| places[parent]), ..line });
        stack.append(&mut children[index]);
    }
    ordered
}
