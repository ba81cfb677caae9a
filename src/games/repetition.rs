//! Best play in a game whose positions may recur, by retrograde analysis.

use hashbrown::HashMap;

use super::tables::{Subject, table};
use super::{Game, GameRules, RuleGame};
use crate::budget::checkpoint;
use crate::eval::{Error, Machine, Result};
use crate::model::{Side, Value};
use crate::solve::count::winner_of;
use crate::solve::rules::{Graph, Judged, Retrograde, Ruling, Survey, Winner};
use crate::solve::search::Recall;

/// The positions are analysed when so many have been listed, and again each time that they have grown by `GROWTH`.
/// A short forced win is then found even in a game that is too large to list.
const FIRST_LOOK: usize = 1 << 12;
const GROWTH: usize = 8;

const WINNERS: [Winner; 3] = [Some(Side::One), Some(Side::Two), None];

/// What must be known of the start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Winner,
    /// The winner, and whether there are scores.
    Score,
    /// That, and how soon the winner wins.
    Duration,
    /// The result of every move.
    Moves,
}

pub struct Analysis {
    survey: Survey,
    retrograde: Retrograde,
    mover: Side,
}

impl Analysis {
    /// `None` if the game has no `repetition:`, or if it has scores and no cycle after all.
    pub fn of(machine: &mut Machine, whole: &Game, need: Need) -> Result<Option<Self>> {
        let Game::Rule(game @ RuleGame { repetition: Some(endless), .. }) = whole else { return Ok(None) };
        let (budget, influences) = (machine.budget().clone(), machine.influences());
        // A part of the game cannot show that the rest has no scores.
        let may_stop_early = need == Need::Winner || game.has_only_winners();
        // The table has no distances, so only a question about the winner can stop at the positions in it.
        let mut known = matches!(need, Need::Winner | Need::Score)
            .then(|| Recall::new(table(machine, Subject::winners_with_repetition(game))));
        let mut rules = GameRules::new(machine, whole)?.by_representatives();
        // The start is kept as it is, so that its moves in the graph are the true ones, in their order.
        let (mut survey, mover) = (Survey::new(&rules.start(), &budget), rules.mover()?);
        let (mut rulings, mut count) = (Vec::new(), FIRST_LOOK);
        loop {
            let first_new = survey.visited();
            rulings.truncate(first_new as usize);
            survey.extend(&mut rules, count, |position| {
                let entry = known.as_mut().and_then(|known| known.get(position, &budget));
                rulings
                    .push(Ruling { turn: None, result: entry.map(|entry| entry.map(|code| WINNERS[code as usize])) });
                entry.is_none()
            })?;
            add_rulings(&mut rules, survey.graph(), &mut rulings, first_new)?;
            if rules.has_scores {
                return GameRules::new(machine, whole)?.graph().map(|_| None);
            }
            rulings.resize(survey.graph().size(), Ruling::default());
            let retrograde = Retrograde::of(survey.graph(), &rulings, *endless, &budget)?;
            let analysis = Self { survey, retrograde, mover };
            if analysis.survey.is_complete()
                && let Some(known) = known.as_mut().filter(|_| rules.machine.influences() == influences)
            {
                analysis.keep_winners(rules.machine, known)?;
            }
            if analysis.survey.is_complete() || (may_stop_early && analysis.meets(need)) {
                return Ok(Some(analysis));
            }
            (survey, count) = (analysis.survey, count.saturating_mul(GROWTH));
        }
    }

    /// A win that is forced in a part of the game is forced in all of it. It is the quickest if that part has every
    /// play of its length.
    fn meets(&self, need: Need) -> bool {
        let is_forced = |node, side| self.retrograde.forced_win(node, side).is_some();
        self.retrograde.forced_win(0, self.mover).is_some_and(|(_, moves)| match need {
            Need::Winner | Need::Score => true,
            Need::Duration => self.survey.covers(moves),
            Need::Moves => self.after_moves().iter().all(|&next| is_forced(next, !self.mover)),
        })
    }

    fn keep_winners(&self, machine: &mut Machine, known: &mut Recall) -> Result<()> {
        for (node, position) in (0..).zip(self.survey.graph().positions()) {
            machine.tick()?;
            let code = |side| self.retrograde.winner(node, side).map_or(2, |winner| winner as i32);
            known.put(&position, Side::BOTH.map(code), 1, machine.budget());
        }
        Ok(())
    }

    /// The node after each move from the start, in the order of the moves.
    fn after_moves(&self) -> &[u32] {
        self.survey.graph().targets(0)
    }

    pub fn winner(&self) -> Winner {
        self.retrograde.winner(0, self.mover)
    }

    /// A draw has none, and nor has a win by endless play.
    pub fn duration(&self) -> Option<usize> {
        self.retrograde.forced_win(0, self.mover).map(|(_, moves)| moves as usize)
    }

    /// For each move from the start: if it keeps the result, a number that is least for those that make progress.
    pub fn delays(&self) -> impl Iterator<Item = Option<i64>> {
        self.after_moves().iter().map(|&next| {
            let is_settled = self.survey.is_complete() || self.retrograde.forced_win(next, !self.mover).is_some();
            let keeps = is_settled && self.retrograde.winner(next, !self.mover) == self.winner();
            keeps.then(|| self.retrograde.delay(self.mover, next))
        })
    }
}

/// The analysis of a game whose positions may recur, to be asked about the positions that best play can reach.
pub struct Standings {
    analysis: Analysis,
    /// By the representatives of the positions.
    nodes: HashMap<Value, u32>,
}

impl Standings {
    /// `None` as for [`Analysis::of`].
    pub fn of(machine: &mut Machine, game: &RuleGame) -> Result<Option<Self>> {
        let Some(analysis) = Analysis::of(machine, &Game::Rule(game.clone()), Need::Duration)? else { return Ok(None) };
        let graph = analysis.survey.graph();
        machine.budget().reserve(2 * graph.size(), size_of::<(Value, u32)>())?;
        let nodes = graph.positions().inspect(|_| checkpoint(32)).zip(0..).collect();
        Ok(Some(Self { analysis, nodes }))
    }

    /// The moves that give the best result and, of those, make the most progress.
    pub fn quickest(&self, machine: &mut Machine, game: &RuleGame) -> Result<Vec<Value>> {
        let (Analysis { survey, retrograde, .. }, mover) = (&self.analysis, game.side_to_move(machine)?);
        let mut ranked = Vec::new();
        for RuleGame { position, .. } in game.options(machine)? {
            let Some(&next) = self.nodes.get(&game.rules.representative(machine, &position)?) else { continue };
            // A part of the graph is enough only for a forced win, and then the winner has a move that is settled.
            if survey.is_complete() || retrograde.forced_win(next, !mover).is_some() {
                let regret = retrograde.winner(next, !mover).map_or(1, |winner| if winner == mover { 0 } else { 2 });
                ranked.push(((regret, retrograde.delay(mover, next)), position));
            }
        }
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        Ok(ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, position)| position).collect())
    }
}

/// Asks the rules about the positions from `first` on, as far as `rulings` go.
fn add_rulings(rules: &mut GameRules<'_>, graph: &Graph, rulings: &mut [Ruling], first: u32) -> Result<()> {
    for (node, ruling) in (first..).zip(&mut rulings[first as usize..]) {
        rules.machine.tick()?;
        let is_final = graph.targets(node).is_empty();
        if ruling.result.is_some() || (!is_final && rules.alternates()) {
            continue;
        }
        let position = graph.position(node);
        ruling.turn = rules.turn(&position)?;
        if is_final {
            let [one, two] = Side::BOTH.map(|side| rules.score(&position, ruling.turn.unwrap_or(side)));
            ruling.result = Some([winner_of(&one?), winner_of(&two?)]);
        }
    }
    Ok(())
}

/// The reachable positions in which the player to move loses.
pub fn losing_positions(machine: &mut Machine, whole: &Game) -> Result<Vec<Value>> {
    let budget = machine.budget().clone();
    let mut rules = GameRules::new(machine, whole)?;
    let graph = rules.graph_with_cycles()?;
    let mut rulings = vec![Ruling::default(); graph.size()];
    add_rulings(&mut rules, &graph, &mut rulings, 0)?;
    if rules.has_scores && whole.repetition().is_some() {
        rules.graph()?;
    }
    let retrograde = Retrograde::of(&graph, &rulings, whole.repetition().flatten(), &budget)?;
    let mut losing = Vec::new();
    for (node, can_move) in (0..).zip(graph.movers(&rulings, rules.mover()?, &budget)?) {
        rules.machine.tick()?;
        let loses = Side::BOTH.map(|side| can_move[side] && retrograde.winner(node, side) == Some(!side));
        if loses == can_move {
            losing.push(rules.shown(&graph.position(node)));
        } else if loses != [false; 2] {
            return Err(depends_on_the_mover(&rules.shown(&graph.position(node))));
        }
    }
    Ok(losing)
}

fn depends_on_the_mover(position: &Value) -> Error {
    Error::new(format!(
        "either player can be to move at the position {}, and only one of them loses there",
        position.brief()
    ))
    .advise("make the player to move a part of the position")
}
