//! The strategy for a game that is given by rules. A move there is the position that it leads to.
//!
//! Writing the outline is its replay: every move of the opponent's is listed, and every ending is checked.

use hashbrown::{HashMap, HashSet};
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use super::answers::{Answers, Place, has_only_twins, is_sum_of_parts};
use crate::budget::{before_growth, checkpoint, deeper};
use crate::eval::{Error, Machine, Result};
use crate::games::repetition::Standings;
use crate::games::rule_game::score_of;
use crate::games::{Game, Outcome, RuleGame, best_play};
use crate::model::outline::{Branch, Fork, Outline};
use crate::model::{Player, Side, Value, in_words};

/// So many moves are made to compare the lengths of outlines.
const MOVES_TO_COMPARE: usize = 100_000;

/// Why the prover needs no further instructions, once he has moved.
#[derive(Clone, Copy)]
enum Reason {
    /// Each part has a twin, so he can copy every move.
    Twins,
    /// The Grundy value is 0, so he can always move back to that.
    ValueZero,
}

struct Explainer<'a> {
    machine: &'a mut Machine,
    prover: Side,
    /// What he must get or better, as a number that side one wants high.
    score: Value,
    /// In a game whose positions may recur, the best moves must also make progress.
    standings: Option<Standings>,
    /// The reason with which a game of parts ends if its outline would be too long to measure.
    is_by_values: bool,
    /// Whether the prover has moved in a circle with no move of the opponent's.
    has_circled: bool,
    answers: Answers,
    /// The positions of the forks that have been met, in order, and the index of each by its place.
    forks: Vec<RuleGame>,
    indices: HashMap<Place, usize>,
    sizes: HashMap<Place, u64>,
    moves_to_compare: usize,
}

/// Positions with one representative are explained once, if they turn out to be symmetric.
pub fn explain(
    machine: &mut Machine,
    game: &RuleGame,
    prover: Side,
    outcome: &Outcome,
    claim: String,
) -> Result<(Answers, Outline)> {
    let has_canonical = game.rules.has_canonical();
    let mut explainer = Explainer::new(machine, game, prover, outcome, has_canonical)?;
    let (mut start, mut forks) = explainer.write(game)?;
    if has_canonical && !explainer.rests_on_symmetries(game)? {
        if game.repetition.is_some() || game.rules.is_up_to_symmetry() {
            return Err(Error::new("the `canonical:` of this game is no symmetry")
                .advise("with `repetition:` or `up_to_symmetry`, it must turn moves into moves"));
        }
        explainer = Explainer::new(machine, game, prover, outcome, false)?;
        (start, forks) = explainer.write(game)?;
    }
    // A lazy search can find the winner without meeting a cycle that lies on the way of the outline.
    if explainer.standings.is_none() && (explainer.has_circled || has_a_cycle(&forks)) {
        return Err(Error::new("this game has a cycle, so a play need not end")
            .advise("give the game `repetition: Draw`, `First` or `Second` to say who wins endless play"));
    }
    Ok((explainer.answers, Outline::new(claim, &start, &forks)))
}

fn has_a_cycle(forks: &[Fork]) -> bool {
    let mut graph = DiGraph::<(), ()>::new();
    for (from, fork) in forks.iter().enumerate() {
        checkpoint(16 * fork.cases.len());
        graph.extend_with_edges(fork.cases.iter().filter_map(|(_, branch)| Some((from as u32, branch.fork? as u32))));
    }
    toposort(&graph, None).is_err()
}

impl<'a> Explainer<'a> {
    fn new(
        machine: &'a mut Machine,
        game: &RuleGame,
        prover: Side,
        outcome: &Outcome,
        is_up_to_symmetry: bool,
    ) -> Result<Self> {
        let standings = Standings::of(machine, game)?;
        Ok(Self {
            prover,
            score: outcome.score.clone().unwrap_or(Value::Int(outcome.winner.map_or(0, |winner| [1, -1][winner]))),
            moves_to_compare: if standings.is_some() { 0 } else { MOVES_TO_COMPARE },
            standings,
            machine,
            is_by_values: false,
            has_circled: false,
            answers: Answers::new(is_up_to_symmetry),
            forks: Vec::new(),
            indices: HashMap::new(),
            sizes: HashMap::new(),
        })
    }

    fn write(&mut self, game: &RuleGame) -> Result<(Branch, Vec<Fork>)> {
        self.is_by_values = self.size(game)?.is_none() && is_sum_of_parts(game);
        let (start, mut forks) = (self.branch(game.clone())?, Vec::new());
        while let Some(game) = self.forks.get(forks.len()).cloned() {
            before_growth(forks.len(), forks.capacity(), size_of::<Fork>());
            forks.push(self.fork(&game)?);
        }
        Ok((start, forks))
    }

    fn rests_on_symmetries(&mut self, game: &RuleGame) -> Result<bool> {
        let explained = self.forks.iter().chain([game]).cloned().collect();
        self.answers.rest_on_symmetries(self.machine, explained, |place| self.indices.contains_key(place))
    }

    fn name(side: Side) -> Player {
        [Player::First, Player::Second][side]
    }

    fn branch(&mut self, mut game: RuleGame) -> Result<Branch> {
        let (mut steps, mut passed) = (Vec::new(), HashSet::new());
        loop {
            let place = self.answers.place(self.machine, &game)?;
            let ending = if Game::Rule(game.clone()).mover(self.machine)?.is_none() {
                self.ending(&game, place.1)?
            } else if place.1 != self.prover {
                match self.reason(&game)? {
                    Some(Reason::Twins) => "every part has a twin, so copy each move in the twin".to_owned(),
                    Some(Reason::ValueZero) => "the Grundy value is 0, so always move back to the value 0".to_owned(),
                    None => return Ok(self.leading_to_fork(steps, game, place)),
                }
            } else if passed.insert(place.clone()) {
                game = self.answer(&game, place)?;
                steps.push(format!("move to {}", game.position));
                continue;
            } else {
                self.has_circled = true;
                "repeat these moves for ever".to_owned()
            };
            steps.push(ending);
            return Ok(Branch { steps, fork: None });
        }
    }

    fn leading_to_fork(&mut self, mut steps: Vec<String>, game: RuleGame, place: Place) -> Branch {
        let index = *self.indices.entry(place).or_insert(self.forks.len());
        match self.forks.get(index) {
            Some(known) if known.position != game.position => {
                steps.push(format!("by symmetry this is {}", known.position))
            }
            Some(_) => {}
            None => self.forks.push(game),
        }
        Branch { steps, fork: Some(index) }
    }

    fn reason(&mut self, game: &RuleGame) -> Result<Option<Reason>> {
        let twins = has_only_twins(self.machine, game)?.then_some(Reason::Twins);
        Ok(twins.or(self.is_by_values.then_some(Reason::ValueZero)))
    }

    /// The words for a final position, which must be good enough.
    fn ending(&mut self, game: &RuleGame, mover: Side) -> Result<String> {
        let ending = game.ending_at(self.machine, &game.position, mover)?;
        let score = score_of(ending.clone());
        if [score < self.score, score > self.score][self.prover] {
            return Err(Error::new(format!("best play has led to {}, which ends too badly", game.position.brief()))
                .advise("positions with one `canonical:` must have the same result"));
        }
        Ok(match ending {
            _ if !game.has_result() => format!("{} has no move, so {ending} wins", Self::name(mover)),
            Value::Player(Player::Draw) => "play ends in a draw".to_owned(),
            Value::Player(winner) => format!("play ends, and {winner} wins"),
            score => format!("play ends with the score {score}"),
        })
    }

    /// Moves with one answer share a case.
    fn fork(&mut self, game: &RuleGame) -> Result<Fork> {
        let (mut fork, mut seen) = (Fork::default(), HashSet::new());
        let (mut groups, mut indices) = (Vec::<(Vec<String>, Branch)>::new(), HashMap::new());
        for next in game.options(self.machine)? {
            if !seen.insert(self.answers.place(self.machine, &next)?) {
                fork.is_up_to_symmetry = true;
                continue;
            }
            let (reply, branch) = (next.position.to_string(), self.branch(next)?);
            let index = *indices.entry(branch.clone()).or_insert(groups.len());
            match groups.get_mut(index) {
                Some((replies, _)) => replies.push(reply),
                None => groups.push((vec![reply], branch)),
            }
        }
        fork.is_up_to_symmetry |= game.rules.is_up_to_symmetry();
        let opponent = Self::name(!self.prover);
        let case = |(replies, branch)| (format!("If {opponent} moves to {}", in_words(replies, "or")), branch);
        fork.cases = groups.into_iter().map(case).collect();
        Ok(fork)
    }

    /// The best move that adds the fewest cases.
    fn answer(&mut self, game: &RuleGame, from: Place) -> Result<RuleGame> {
        let mut ranked = Vec::new();
        for next in self.good_options(game)? {
            let to = self.answers.place(self.machine, &next)?;
            // A symmetric position must get the same answer.
            let differs = self.answers.get(&from).is_some_and(|answer| *answer != to);
            let size = if self.indices.contains_key(&to) { Some(0) } else { self.size(&next)? };
            let replies = if size.is_none() { next.options(self.machine)?.len() } else { 0 };
            ranked.push(((differs, size.unwrap_or(u64::MAX), replies), to, next));
        }
        let (_, to, next) = ranked.into_iter().min_by_key(|(rank, ..)| *rank).expect("play goes on");
        self.answers.insert(from, to);
        Ok(next)
    }

    /// The games after the prover's best moves, in order.
    fn good_options(&mut self, game: &RuleGame) -> Result<Vec<RuleGame>> {
        let moves = match &self.standings {
            Some(standings) => standings.quickest(self.machine, game)?,
            None => best_play::best_moves(self.machine, &Game::Rule(game.clone()))?,
        };
        Ok(game.after_each(moves))
    }

    /// The number of cases from a position on, with shared ones counted each time, unless there are too many to see.
    fn size(&mut self, game: &RuleGame) -> Result<Option<u64>> {
        let place = self.answers.place(self.machine, game)?;
        if let Some(&size) = self.sizes.get(&place) {
            return Ok(Some(size));
        }
        let is_provers_turn = place.1 == self.prover;
        if !is_provers_turn && self.reason(game)?.is_some() {
            return Ok(Some(0));
        } else if self.moves_to_compare == 0 {
            return Ok(None);
        }
        let mut options = game.options(self.machine)?;
        self.moves_to_compare = self.moves_to_compare.saturating_sub(options.len());
        if is_provers_turn {
            options = self.good_options(game)?;
        }
        let mut sizes = Vec::new();
        for next in &options {
            let Some(size) = deeper(|| self.size(next))? else { return Ok(None) };
            sizes.push(size);
            if is_provers_turn && size == 0 {
                break;
            }
        }
        let size = match is_provers_turn {
            true => sizes.into_iter().min().unwrap_or(0),
            false => sizes.into_iter().fold(0, |sum: u64, size| sum.saturating_add(size).saturating_add(1)),
        };
        self.sizes.insert(place, size);
        Ok(Some(size))
    }
}
