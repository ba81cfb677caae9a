//! Fits the constants of the game search by simultaneous perturbation (SPSA; Spall, 1992).
//!
//! ```text
//! cargo bench --features tuning --bench tuner -- GROUP CONVENTION ROUNDS BOARD...
//! cargo bench --features tuning --bench tuner -- weights maker_breaker 300 'mnk(7, 6, 5)' 'seven_tile(11)'
//! ```
//!
//! The cost of some constants is the mean log of the steps that they take on shuffled copies of the boards. Steps do
//! not depend on the machine, so a run can be repeated. The tuner prints the heuristic for
//! `src/solve/outcome/dfpn/weights.rs`. Fit on boards that the benchmark does not use, and run `cargo bench -- ladder`
//! before keeping the result, since constants that suit a few boards can be slow on others.

use std::error::Error;

use couplet::model::{Hypergraph, Positional};
use couplet::solve::tuning::{Group, Trial, avoidance};
use couplet::{Interpreter, Options};
use fastrand::Rng;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A search gives up after about so many steps, so that bad constants waste little time.
const EFFORT: u64 = 2_000_000;
/// How far each weight is moved to measure the slope. The other constants move by this share of their size.
const PERTURBATION: f32 = 0.2;
/// How far it then moves for each unit of slope, in the first round.
const FIRST_GAIN: f32 = 0.02;
/// The result is judged on so many shuffles, which the fit has not seen.
const UNSEEN_SHUFFLES: usize = 8;

struct Training {
    group: Group,
    convention: fn(&Hypergraph) -> Positional,
    boards: Vec<Hypergraph>,
    rng: Rng,
}

impl Training {
    /// One game on each board, with the vertices renamed at random.
    fn shuffled_games(&mut self) -> Result<Vec<Positional>> {
        let mut games = Vec::new();
        for board in &self.boards {
            let mut names: Vec<u32> = (0..board.size() as u32).collect();
            self.rng.shuffle(&mut names);
            let edges = board.edges().iter().map(|edge| edge.iter().map(|&vertex| names[vertex as usize]).collect());
            games.push((self.convention)(&Hypergraph::new(board.size() as u32, edges.collect())?));
        }
        Ok(games)
    }

    /// Measures the slope in one random direction, and moves downhill.
    fn round(&mut self, trial: Trial, gain: f32) -> Result<Trial> {
        let games = self.shuffled_games()?;
        let signs: Vec<f32> =
            { trial }.constants(self.group).iter().map(|_| if self.rng.bool() { 1.0 } else { -1.0 }).collect();
        let ahead = cost(&self.moved(trial, &signs, PERTURBATION), &games)?;
        let behind = cost(&self.moved(trial, &signs, -PERTURBATION), &games)?;
        Ok(self.moved(trial, &signs, -gain * (ahead - behind) / (2.0 * PERTURBATION)))
    }

    fn moved(&self, mut trial: Trial, signs: &[f32], distance: f32) -> Trial {
        for (constant, sign) in trial.constants(self.group).into_iter().zip(signs) {
            if self.group == Group::Weights {
                *constant += distance * sign;
            } else {
                *constant *= (distance * sign).exp();
            }
        }
        trial
    }
}

fn cost(trial: &Trial, games: &[Positional]) -> Result<f32> {
    let mut sum = 0.0;
    for game in games {
        sum += (trial.steps(game, EFFORT)?.max(1) as f32).ln();
    }
    Ok(sum / games.len() as f32)
}

/// The board that some Couplet code gives.
fn board(code: &str) -> Result<Hypergraph> {
    let printed = Interpreter::new(Options::default()).capture(&format!(
        "let b = {code}; let index = {{v: i for (i, v) in enumerate(b.vertices)}}
        print([count(b.vertices), [[index[v] for v in edge] for edge in b.edges]])"
    ))?;
    let (size, edges) = serde_json::from_str(&printed)?;
    Ok(Hypergraph::new(size, edges)?)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [group, convention, rounds, boards @ ..] = &arguments[..] else {
        return Err("give GROUP CONVENTION ROUNDS BOARD...".into());
    };
    let group = match group.as_str() {
        "weights" => Group::Weights,
        "patterns" => Group::Patterns,
        "pairings" => Group::Pairings,
        "endgames" => Group::Endgames,
        _ => return Err("the group is `weights`, `patterns`, `pairings` or `endgames`".into()),
    };
    let convention = match convention.as_str() {
        "maker_breaker" => Positional::maker_breaker,
        "strong" => Positional::strong,
        "avoidance" => avoidance,
        _ => return Err("the convention is `maker_breaker`, `strong` or `avoidance`".into()),
    };
    let boards = boards.iter().map(|code| board(code)).collect::<Result<Vec<_>>>()?;
    let current = Trial::current(&convention(boards.first().ok_or("give at least one board")?));
    let (mut training, mut fitted) = (Training { group, convention, boards, rng: Rng::with_seed(0) }, current);
    for round in 0..rounds.parse::<u32>()? {
        fitted = training.round(fitted, FIRST_GAIN / (1.0 + round as f32 / 50.0).powf(0.6))?;
    }
    let mut unseen = Vec::new();
    for _ in 0..UNSEEN_SHUFFLES {
        unseen.extend(training.shuffled_games()?);
    }
    let [before, after] = [cost(&current, &unseen)?.exp(), cost(&fitted, &unseen)?.exp()];
    println!("// Geometric mean of the steps on unseen shuffles: {before:.0} before, {after:.0} after.");
    println!("{}", fitted.source(group));
    Ok(())
}
