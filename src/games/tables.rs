//! The tables of solved positions, which all games with the same rules share, on all threads.

use std::sync::Arc;

use hashbrown::HashMap;

use super::RuleGame;
use super::rule_set::{RuleSet, RulesKey};
use crate::budget::lock;
use crate::eval::{FunctionKey, Machine};
use crate::model::Side;
use crate::model::short::Calculator;
use crate::solve::search::Table;

/// Tables that no search is using are kept up to this part of the memory limit, and up to this number.
const MEMORY_SHARE: usize = 8;
const MOST_TABLES: usize = 256;
/// The number when half of the memory is taken.
const FEWEST_TABLES: usize = 4;
/// The bytes that they may hold if there is no limit.
const WITHOUT_A_LIMIT: usize = 1 << 30;

/// All that the entries of a table depend on.
#[derive(PartialEq, Eq, Hash)]
pub enum Subject {
    GrundyValues(RulesKey),
    /// The values under the rules of Left and of Right.
    ShortGames([RulesKey; 2]),
    /// The winners of sums, in which each summand has one of these pairs of rules, and may be negated.
    PartizanWinners(Vec<([RulesKey; 2], bool)>),
    Outcomes {
        rules: RulesKey,
        result: Option<FunctionKey>,
        turn: Option<FunctionKey>,
        misere: bool,
        endless: Option<Option<Side>>,
    },
}

impl Subject {
    pub fn grundy_values(rules: &RuleSet) -> Self {
        Self::GrundyValues(rules.key())
    }

    /// The bounds that the lazy search proves. They rest on no cycle, so `repetition:` has no part in them.
    pub fn bounds(game: &RuleGame) -> Self {
        Self::outcomes(game, None)
    }

    /// The winners that retrograde analysis finds.
    pub fn winners_with_repetition(game: &RuleGame) -> Self {
        Self::outcomes(game, game.repetition)
    }

    fn outcomes(game: &RuleGame, endless: Option<Option<Side>>) -> Self {
        let [result, turn] = [&game.result, &game.turn].map(|function| function.as_ref().map(FunctionKey::of));
        Self::Outcomes { rules: game.rules.key(), result, turn, misere: game.misere, endless }
    }
}

#[derive(Default)]
struct Tables {
    /// Each with the time of its latest use.
    kept: HashMap<Subject, (Arc<Table>, u64)>,
    clock: u64,
}

fn with_tables<T>(machine: &Machine, work: impl FnOnce(&mut Tables) -> T) -> T {
    let mut slot = lock(machine.host.solved_positions());
    let tables = slot.get_or_insert_with(|| Box::new(Tables::default()));
    work(tables.downcast_mut().expect("nothing else is kept there"))
}

/// The table of a subject, which is empty unless an earlier search has left it.
pub fn table(machine: &Machine, subject: Subject) -> Arc<Table> {
    with_tables(machine, |tables| {
        tables.clock += 1;
        let (table, used) = tables.kept.entry(subject).or_default();
        *used = tables.clock;
        table.clone()
    })
}

/// Asks a question, and then frees the tables that there is no room to keep.
pub fn tidily<T>(machine: &mut Machine, question: impl FnOnce(&mut Machine) -> T) -> T {
    let result = question(machine);
    let memory = machine.budget().memory();
    let room = memory.limit().map_or(WITHOUT_A_LIMIT, |limit| limit / MEMORY_SHARE);
    // A table also keeps alive what its rules have captured, which its own size does not show.
    let is_tight = memory.limit().is_some_and(|limit| memory.room() < limit / 2);
    with_tables(machine, |tables| tables.keep_the_latest(room, if is_tight { FEWEST_TABLES } else { MOST_TABLES }));
    if is_tight {
        Calculator::forget();
    }
    result
}

impl Tables {
    fn keep_the_latest(&mut self, mut room: usize, most: usize) {
        let idle = || self.kept.values().filter(|(table, _)| Arc::strong_count(table) == 1);
        if self.kept.len() <= most && idle().map(|(table, _)| table.bytes()).sum::<usize>() <= room {
            return;
        }
        let mut latest_first: Vec<_> = idle().map(|(table, used)| (*used, table.bytes())).collect();
        latest_first.sort_unstable_by(|a, b| b.cmp(a));
        let mut staying = Vec::new();
        for (used, bytes) in latest_first.into_iter().take(most / 2) {
            if let Some(left) = room.checked_sub(bytes) {
                room = left;
                staying.push(used);
            }
        }
        self.kept.retain(|_, (table, used)| Arc::strong_count(table) > 1 || staying.contains(used));
    }
}
