//! The plays, positions and endings of a game, as families.

use hashbrown::HashSet;
use num_bigint::BigUint;

use super::game::not_for_a_partizan_game;
use super::{Game, GameRules, counting, needs_a_finite_board};
use crate::eval::family::{Family, Visit, family, family_of};
use crate::eval::{Error, Flow, Machine, Result};
use crate::model::{Positional, State, Value};
use crate::solve::permutations::orbit;
use crate::solve::rules::{Graph, Halt, Rules};
use crate::solve::symmetry::Structure;

fn finite(game: &Game) -> Result<Game> {
    if matches!(game, Game::Infinite { .. }) { Err(needs_a_finite_board()) } else { Ok(game.clone()) }
}

pub fn plays(game: &Game) -> Result<Value> {
    Ok(family(Plays(finite(game)?)))
}

pub fn positions(game: &Game) -> Result<Value> {
    Ok(family(Positions { game: finite(game)?, only_final: false, by_orbit: false }))
}

pub fn endings(game: &Game) -> Result<Value> {
    Ok(family(Positions { game: finite(game)?, only_final: true, by_orbit: false }))
}

/// A game, or a family of its plays or positions, up to the symmetries of its board.
pub fn up_to_symmetry(subject: &Value) -> Option<Result<Value>> {
    let (plays, positions) = (family_of::<Plays>(subject), family_of::<Positions>(subject));
    if family_of::<PlayOrbits>(subject).is_some() {
        return Some(Ok(subject.clone()));
    }
    let whole = subject.downcast().or(plays.map(|plays| &plays.0)).or(positions.map(|positions| &positions.game))?;
    let symmetric = match whole {
        Game::Positional { symmetric: true, .. } => return Some(Ok(subject.clone())),
        Game::Positional { game, .. } if plays.is_some() => return Some(Ok(family(PlayOrbits(game.clone())))),
        Game::Positional { game, history, .. } => {
            Game::Positional { game: game.clone(), symmetric: true, history: history.clone() }
        }
        Game::Rule(game) if let Some(symmetric) = game.up_to_symmetry() => Game::Rule(symmetric),
        Game::Partizan(_) => return Some(Err(not_for_a_partizan_game("`up_to_symmetry`").into())),
        Game::Rule(_) | Game::Infinite { .. } => {
            let error = Error::new("only a game on a finite board has symmetries that can be computed");
            return Some(Err(error.advise("a game given by rules can state its symmetries with `canonical:`")));
        }
    };
    Some(match positions {
        Some(positions) => Ok(family(Positions { game: whole.clone(), by_orbit: true, ..*positions })),
        None if plays.is_some() => {
            Err(Error::new("`canonical:` says which positions are alike, but not which plays are")
                .advise("in `plays(up_to_symmetry(game))`, moves to positions that are alike count once"))
        }
        None => Ok(symmetric.into()),
    })
}

struct Plays(Game);

impl Family for Plays {
    fn recipe(&self) -> Value {
        Value::pair("plays", self.0.clone())
    }

    fn walk(&self, machine: &mut Machine, visit: &mut Visit<'_>) -> Result<Flow> {
        let mut rules = GameRules::new(machine, &self.0)?;
        // Each position on the path, with the moves not yet tried there, last first.
        let mut path: Vec<(Value, Vec<_>)> = Vec::new();
        let (mut on_path, mut play, mut entering) = (HashSet::new(), Vec::new(), Some(rules.start()));
        loop {
            rules.machine.tick()?;
            if let Some(position) = entering.take() {
                if !on_path.insert(position.clone()) {
                    let cycle = path.into_iter().map(|(earlier, _)| earlier).skip_while(|earlier| *earlier != position);
                    return Err(rules.halted(Halt::Cycle(cycle.chain([position.clone()]).collect())));
                }
                let mut moves = rules.labelled_moves(&position)?;
                moves.reverse();
                if moves.is_empty() && visit(rules.machine, Value::List(play[..].into()))? == Flow::Stop {
                    return Ok(Flow::Stop);
                }
                path.push((position, moves));
            }
            let Some((position, untried)) = path.last_mut() else { return Ok(Flow::Next) };
            if let Some((label, next, weight)) = untried.pop() {
                if weight != Value::Int(1) {
                    untried.push((label.clone(), next.clone(), weight.integer_sum(&Value::Int(-1))));
                }
                play.push(label);
                entering = Some(next);
            } else {
                on_path.remove(position);
                path.pop();
                play.pop();
            }
        }
    }

    fn count(&self, machine: &mut Machine) -> Result<BigUint> {
        counting::count_plays(machine, &self.0)
    }
}

/// The least play of each orbit: each move is the least under the symmetries that fix all moves before it.
struct PlayOrbits(Positional);

/// What is done with a position that no symmetry is left in, and the moves that led to it.
type Rigid<'a> = dyn FnMut(&mut Machine, Game, &[Value]) -> Result<Flow> + 'a;

impl PlayOrbits {
    fn branch(
        &self,
        machine: &mut Machine,
        state: &State,
        colors: &[u32],
        play: &mut Vec<Value>,
        rigid: &mut Rigid<'_>,
    ) -> Result<Flow> {
        let game = &self.0;
        let symmetries =
            Structure { colors: colors.to_vec(), ..Structure::of_game(game) }.generators(machine.budget())?;
        let moves = game.moves(state);
        if symmetries.is_empty() || moves.is_empty() {
            return rigid(machine, game.at(state.clone()).into(), play);
        }
        for chosen in moves {
            let images = orbit(
                chosen.clone(),
                &symmetries,
                |image, chosen| chosen.permuted(image),
                usize::MAX,
                &mut machine.meter,
            )?;
            if images.iter().flatten().any(|image| *image < chosen) {
                continue;
            }
            let mut colors = colors.to_vec();
            for &vertex in chosen.vertices() {
                // The colours of a position end at 3.
                colors[vertex as usize] = 4 + play.len() as u32;
            }
            play.push(game.move_value(&chosen));
            if machine.nested(|machine| self.branch(machine, &game.after(state, &chosen), &colors, play, rigid))?
                == Flow::Stop
            {
                return Ok(Flow::Stop);
            }
            play.pop();
        }
        Ok(Flow::Next)
    }

    fn each_rigid(&self, machine: &mut Machine, rigid: &mut Rigid<'_>) -> Result<Flow> {
        self.branch(
            machine,
            &self.0.state,
            &Structure::of_position(&self.0, &self.0.state).colors,
            &mut Vec::new(),
            rigid,
        )
    }
}

impl Family for PlayOrbits {
    fn recipe(&self) -> Value {
        Value::pair("orbits of plays", Game::from(self.0.clone()))
    }

    fn walk(&self, machine: &mut Machine, visit: &mut Visit<'_>) -> Result<Flow> {
        self.each_rigid(machine, &mut |machine, game, opening| {
            Plays(game).walk(machine, &mut |machine, rest| {
                visit(machine, [opening, &rest.to_slice().unwrap_or_default()].concat().into())
            })
        })
    }

    fn count(&self, machine: &mut Machine) -> Result<BigUint> {
        let mut total = BigUint::ZERO;
        self.each_rigid(machine, &mut |machine, game, _| {
            total += counting::count_plays(machine, &game)?;
            Ok(Flow::Next)
        })?;
        Ok(total)
    }
}

struct Positions {
    game: Game,
    only_final: bool,
    /// Whether one position stands for its orbit under the symmetries of the start.
    by_orbit: bool,
}

impl Positions {
    fn rules<'a>(&'a self, machine: &'a mut Machine) -> Result<GameRules<'a>> {
        match &self.game {
            Game::Positional { game, .. } if self.by_orbit => {
                let symmetries = Structure::of_position(game, &game.state).generators(machine.budget())?;
                Ok(GameRules::on_board(machine, game, symmetries))
            }
            game if self.by_orbit => GameRules::new(machine, game).map(GameRules::by_representatives),
            game => GameRules::new(machine, game),
        }
    }

    fn members(&self, graph: &Graph) -> impl Iterator<Item = u32> {
        (0..graph.size() as u32).filter(|&node| !self.only_final || graph.targets(node).is_empty())
    }
}

impl Family for Positions {
    fn recipe(&self) -> Value {
        Value::tuple(["positions".into(), self.game.clone().into(), Value::tuple([self.only_final, self.by_orbit])])
    }

    fn walk(&self, machine: &mut Machine, visit: &mut Visit<'_>) -> Result<Flow> {
        let mut rules = self.rules(machine)?;
        let graph = rules.graph_with_cycles()?;
        let sorted = Value::set(self.members(&graph).map(|node| rules.shown(&graph.position(node))));
        machine.each(&sorted, visit)
    }

    fn count(&self, machine: &mut Machine) -> Result<BigUint> {
        Ok(self.members(&self.rules(machine)?.graph_with_cycles()?).count().into())
    }
}
