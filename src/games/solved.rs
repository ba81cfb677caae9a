//! The answer of `solve`.

use std::sync::OnceLock;
use std::time::Duration;

use super::solving::good_move;
use super::{Game, certificate, on_board};
use crate::budget::{Budget, Stop};
use crate::certify::Claim;
use crate::eval::answer::{Answer, DEFAULT_TIMEOUT, SecondSearch, second_search};
use crate::eval::export::{Exportable, Formula, SAVED_PERIODS};
use crate::eval::{Machine, Result};
use crate::model::{Action, Finding, Side, Value, Vertex};
use crate::render::figure::{Cells, Figure};
use crate::solve::infinite::{Defence, Route};

#[derive(Clone, Default)]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<Side>,
    pub score: Option<Value>,
    /// How a game on a lattice is won.
    pub route: Option<Route>,
}

impl Outcome {
    pub fn of(winner: Option<Side>) -> Self {
        Self { winner, ..Self::default() }
    }

    pub fn by(route: Route) -> Self {
        Self { winner: Some(route.winner()), score: None, route: Some(route) }
    }
}

pub struct Solved {
    game: Game,
    finding: Finding<Outcome, ()>,
    timeout: Option<Duration>,
    /// How long the search took, times its threads.
    effort: Duration,
    /// A best move, found when it is first asked for.
    best: OnceLock<Value>,
    /// The pairing that wins on a lattice.
    pairing: Option<Value>,
}

impl Solved {
    pub fn new(game: Game, finding: Finding<Outcome, ()>) -> Self {
        let pairing = match finding.witness().and_then(|outcome| outcome.route.as_ref()) {
            Some(Route::Defended(Defence::Pairing(pairing), _)) if !has_a_core(&game) => {
                Some(Value::object(pairing.clone()))
            }
            _ => None,
        };
        Self { game, finding, timeout: None, effort: Duration::ZERO, best: OnceLock::new(), pairing }
    }

    /// This answer with the limit that it was asked with, and what its search cost.
    pub(super) fn after_search(self, timeout: Option<Duration>, effort: Duration) -> Self {
        Self { timeout, effort, ..self }
    }

    /// The limit on a second search, for moves. Nobody asked for one in so many words, so it always has a limit:
    /// the answer's own, or the run's, or else ten times the first search and the usual default.
    fn limit_for_moves(&self, machine: &Machine) -> Option<Duration> {
        let default = (!machine.budget().has_deadline()).then(|| DEFAULT_TIMEOUT + 10 * self.effort);
        self.timeout.or(default)
    }

    fn best_move(&self, machine: &mut Machine, outcome: &Outcome) -> Result<Value> {
        if let Some(best) = self.best.get() {
            return Ok(best.clone());
        }
        // A defence of the whole lattice shows no move, and the second search is not given the tile.
        if let Some(Route::Defended(defence, _)) = &outcome.route
            && (matches!(defence, Defence::Tile(..)) || !has_a_core(&self.game))
        {
            return Ok(Value::None);
        }
        let (limit, remedy) = (self.limit_for_moves(machine), "give `solve` a longer `timeout:`");
        let best = second_search(machine, limit, "a best move", remedy, |machine| good_move(machine, &self.game))?;
        Ok(self.best.get_or_init(|| best.into()).clone())
    }
}

impl Answer for Solved {
    fn stop(&self) -> Option<Stop> {
        self.finding.stop()
    }

    fn problem(&self) -> Value {
        self.game.clone().into()
    }

    fn problem_names(&self) -> &'static [&'static str] {
        &["game", "problem"]
    }

    fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    fn verdict(&self) -> String {
        let Some(Outcome { winner, score, .. }) = self.finding.witness() else { return String::new() };
        let result = winner.map_or("Draw".to_owned(), |side| format!("{} wins", self.game.name(Some(side))));
        score.as_ref().map_or(result.clone(), |score| format!("{result}, with the score {score}"))
    }

    fn reason(&self) -> String {
        self.finding.reason.to_string()
    }

    fn witness(&self) -> Option<&Value> {
        self.pairing.as_ref()
    }

    fn field_names(&self) -> &'static [&'static str] {
        &["winner", "move", "value"]
    }

    fn field(&self, machine: &mut Machine, name: &str) -> Result<Value> {
        let Some(outcome) = self.finding.witness() else { return Ok(Value::None) };
        match name {
            "winner" => Ok(self.game.name(outcome.winner).into()),
            "value" => Ok(outcome.score.clone().into()),
            _ => self.best_move(machine, outcome),
        }
    }
}

impl Exportable for Solved {
    fn claim(&self, machine: &mut Machine) -> Result<Option<Claim>> {
        self.finding.witness().map(|outcome| certificate::claim(machine, &self.game, outcome)).transpose()
    }

    /// Who wins is a question for a QBF solver, which `.qdimacs` asks of the game itself.
    fn formula(&self, _: &Budget) -> Result<Option<Formula>> {
        Ok(None)
    }

    fn figure(&self, periods: i64) -> Option<Figure<'_>> {
        match &self.pairing {
            Some(pairing) => Cells::of_placement(pairing.downcast()?, periods).map(Figure::Cells),
            None => self.game.figure(periods),
        }
    }

    /// A position on a finite board shows its best moves. A player who is lost has none, unless a score is at stake.
    fn figure_to_save(&self, machine: &mut Machine, second: SecondSearch) -> Result<Option<Figure<'_>>> {
        let Game::Positional { game, .. } = &self.game else { return Ok(self.figure(SAVED_PERIODS)) };
        let winner = self.finding.witness().and_then(|outcome| outcome.winner);
        if !game.convention.has_score() && winner.is_some() && winner != game.mover(&game.state) {
            return Ok(self.figure(SAVED_PERIODS));
        }
        let search = |machine: &mut Machine| on_board::best_moves(machine, game);
        let best = second.run(machine, self.limit_for_moves(machine), "the best moves", search)?;
        Ok(self.game.cells(&vertices_to_mark(&best)).map(Figure::Cells))
    }
}

/// Whether a defence of the empty lattice is not enough.
fn has_a_core(game: &Game) -> bool {
    matches!(game, Game::Infinite(game) if !game.foothold().is_empty())
}

/// Sets overlap, so only the first is marked.
fn vertices_to_mark(best: &[Action]) -> Vec<Vertex> {
    match best {
        [Action::Set(vertices), ..] => vertices.to_vec(),
        _ => best.iter().flat_map(Action::vertices).copied().collect(),
    }
}
