//! The state folder as the place where the game engine keeps its notes.

use std::sync::{Arc, Mutex};

use crate::budget::{Budget, Limited, Stop, lock};
use crate::eval::{Error, ErrorKind, Machine, Result};
use crate::model::{Convention, Invalid, Positional, Side};
use crate::solve::outcome::notes::{Archive, Notebook, Share};
use crate::state::{SearchRecords, State, digest};

/// The archive for one question.
pub struct StateArchive {
    state: Arc<State>,
    /// Why it has ended the search.
    error: Mutex<Option<Error>>,
}

impl StateArchive {
    /// There is none without a state folder, and none within a sweep, whose cases have records of their own.
    pub fn of(machine: &Machine) -> Option<Arc<Self>> {
        let state = machine.host.state().filter(|_| !machine.is_pure())?;
        Some(Arc::new(Self { state: state.clone(), error: Mutex::default() }))
    }

    /// The error with which it has ended the search, if it has.
    pub fn check(&self) -> Result<()> {
        lock(&self.error).take().map_or(Ok(()), Err)
    }

    fn end_search(&self, error: Error) -> Limited<()> {
        *lock(&self.error) = Some(error);
        Err(Stop::Cancelled)
    }
}

/// The rules in words that name folders, and so never change. Labels and the position are no part of them.
fn rules(game: &Positional) -> serde_json::Value {
    match &game.convention {
        Convention::Race { white, turns } => serde_json::json!({"race": [white.edges(), turns]}),
        convention => serde_json::json!(convention),
    }
}

impl Archive for StateArchive {
    fn notebook(&self, game: &Positional, attacker: Side) -> Box<dyn Notebook> {
        let question = serde_json::json!([game.board.size(), game.board.edges(), rules(game), attacker]);
        Box::new(self.state.search(&digest([question.to_string().as_str()])))
    }

    fn share(&self) -> Option<Share> {
        self.state.share_index().map(Share)
    }

    /// A search with a time limit of its own is meant to end soon, and would only meet that limit again.
    fn admit_long_search(&self, budget: &Budget) -> Limited<()> {
        if budget.has_own_deadline() || !self.state.hands_over_search() {
            return Ok(());
        }
        self.end_search(Error::of_kind(ErrorKind::Finished, "this run's part of the search is done"))
    }

    fn fail(&self, why: Invalid) -> Limited<()> {
        self.end_search(why.into())
    }
}

impl Notebook for SearchRecords {
    fn write(&mut self, page: &str) -> std::result::Result<(), Invalid> {
        self.append(page)
    }

    fn read(&mut self, visit: &mut dyn FnMut(usize, &str)) -> std::result::Result<(), Invalid> {
        self.read_new(visit)
    }
}
