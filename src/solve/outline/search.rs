//! Choosing the prover's moves so that the plan is short.
//!
//! A first pass takes the engine's move everywhere. Later passes try more moves in each position, and drop one as
//! soon as it costs as much as the plan at hand. They stop after a fixed effort, so the plan is the same in every run.

use hashbrown::HashMap;

use super::oracle::Oracle;
use super::orbits::Symmetries;
use super::plan::{Aim, CASE, Link, Node, Nodes, Plan, Reason};
use super::reasons::in_order;
use super::replay::{Replay, STEPS_TO_TRY};
use super::rules::{Position, Rules};
use crate::budget::{Budget, Limited, before_growth, deeper};
use crate::model::bits::Bits;
use crate::model::{Action, Positional, Side};
use crate::solve::outcome::{PairingSearch, wide_pairing};

/// A bound on the cost that every plan is below.
pub const UNBOUNDED: u64 = u64::MAX;

/// How many good moves each pass tries in a position.
const WIDTHS: [usize; 4] = [1, 2, 4, 8];
/// The effort of the later passes together.
const EFFORT_TO_SHORTEN: u64 = 150_000_000;
/// What a question to the oracle, and each of its steps, is taken to cost.
const EFFORT_FOR_A_QUESTION: usize = 3_000;
const EFFORT_FOR_A_STEP: usize = 1_000;
/// The steps that the oracle gets to judge a move.
const STEPS_FOR_A_MOVE: u64 = 2_000;
/// The steps for a pairing of the start, where it has too many edges for the quick search.
const STEPS_FOR_A_WIDE_PAIRING: u64 = 400_000;
/// The first pass tries so many earlier plans before it makes a new one.
const EARLIER_PLANS: usize = 32;
/// So many moves are tried for one that ends the plan at once.
const LIKELY_MOVES: usize = 12;
/// A search for a sequence of threats tries so many of them, and sequences of up to this length.
const THREATS_TO_TRY: u32 = 200;
const LONGEST_SEQUENCE: u32 = 8;

/// What is known of a position.
#[derive(Clone, Copy)]
struct Entry {
    best: Option<Link>,
    /// The widest pass that has been here, and the bound that it had.
    width: usize,
    bound: u64,
}

pub struct Search<'a, const WORDS: usize> {
    pub rules: &'a Rules<'a, WORDS>,
    pub nodes: Nodes,
    /// For the first nodes, the vertices that each counts on.
    pub zones: Vec<Bits<WORDS>>,
    pub symmetries: Symmetries,
    pub budget: &'a Budget,
    oracle: Oracle<'a>,
    pairings: PairingSearch,
    entries: HashMap<Position<WORDS>, Entry>,
    /// The plans of the first pass, by the prover's vertices and the clock.
    by_holdings: HashMap<(Bits<WORDS>, usize), Vec<Link>>,
    width: usize,
    /// At this effort it stops looking for shorter plans.
    most_effort: u64,
}

pub fn plan<const WORDS: usize>(game: &Positional, prover: Side, aim: Aim, budget: &Budget) -> Limited<Plan> {
    let rules = &Rules::<WORDS>::new(game, prover, aim);
    let mut search = Search {
        rules,
        nodes: Nodes::default(),
        zones: Vec::new(),
        symmetries: Symmetries::of(game, budget)?,
        budget,
        oracle: Oracle::new(game, prover, aim, budget)?,
        pairings: PairingSearch::default(),
        entries: HashMap::new(),
        by_holdings: HashMap::new(),
        width: 0,
        most_effort: u64::MAX,
    };
    let start = search.shortest(&rules.start())?;
    assert!(Replay::new(rules, &search.nodes.all).holds(start, &rules.start()), "a strategy failed its replay");
    Ok(Plan { prover, nodes: search.nodes.all, start })
}

impl<const WORDS: usize> Search<'_, WORDS> {
    fn shortest(&mut self, start: &Position<WORDS>) -> Limited<Link> {
        if let Some(reason) = self.wide_pairing(start)? {
            return Ok(self.nodes.add(Node::End(reason)));
        }
        let mut best = None;
        for width in WIDTHS {
            self.width = width;
            best = self.plan(start, UNBOUNDED)?;
            self.most_effort = self.most_effort.min(self.rules.effort() + EFFORT_TO_SHORTEN);
        }
        Ok(best.expect("the prover can reach his aim"))
    }

    fn wide_pairing(&self, at: &Position<WORDS>) -> Limited<Option<Reason>> {
        if !self.rules.can_block_by_pairs(at) || self.rules.outcome(at).is_some() {
            return Ok(None);
        }
        let edges: Vec<Bits<WORDS>> = self.rules.live(at, !self.rules.prover).collect();
        let pairs = wide_pairing(&edges, STEPS_FOR_A_WIDE_PAIRING, self.budget)?;
        Ok(pairs.map(|pairs| Reason::BlockingPairs(in_order(pairs))))
    }

    /// A plan that costs less than a bound, for a position in which the prover can reach his aim.
    pub fn plan(&mut self, at: &Position<WORDS>, bound: u64) -> Limited<Option<Link>> {
        let mut entry = match self.entries.get(at) {
            Some(&entry) => entry,
            None => self.first_look(at),
        };
        let is_new = entry.width < self.width || entry.best.is_none() && entry.bound < bound;
        let to_beat = entry.best.map_or(bound, |best| bound.min(self.nodes.cost(best)));
        if is_new && (to_beat == UNBOUNDED || self.rules.effort() < self.most_effort) {
            let earlier = if to_beat == UNBOUNDED { self.earlier_plan(at) } else { None };
            let better = match earlier {
                Some(link) => Some(link),
                None => deeper(|| self.expand(at, entry.best, to_beat))?,
            };
            if earlier.is_none() && to_beat == UNBOUNDED {
                self.by_holdings.entry((at.held[self.rules.prover], at.clock)).or_default().extend(better);
            }
            entry = Entry { best: better.or(entry.best), width: self.width, bound };
        }
        before_growth(self.entries.len(), self.entries.capacity(), size_of::<(Position<WORDS>, Entry)>());
        self.entries.insert(*at, entry);
        Ok(entry.best.filter(|&best| self.nodes.cost(best) < bound))
    }

    /// The first pass is content with any plan that has no cases. Later ones look further if it is hard to read.
    fn first_look(&mut self, at: &Position<WORDS>) -> Entry {
        let mut best = self.without_cases(at);
        if best.is_none() && self.rules.has_low_potential(at) {
            best = Some(self.nodes.add(Node::End(Reason::Potential)));
        }
        let width = best.map_or(0, |best| if self.nodes.cost(best) <= 2 * CASE { usize::MAX } else { 1 });
        Entry { best, width, bound: 0 }
    }

    /// A plan that holds here, and was made for a position that differs only in the opponent's vertices.
    fn earlier_plan(&mut self, at: &Position<WORDS>) -> Option<Link> {
        let mut plans = self.by_holdings.get(&(at.held[self.rules.prover], at.clock))?.clone();
        self.rules.spend(WORDS * plans.len());
        let free = self.rules.free(at);
        plans.retain(|&link| self.zone(link).is_within(free));
        let mut replay = Replay::new(self.rules, &self.nodes.all);
        plans.into_iter().rev().take(EARLIER_PLANS).find(|&link| replay.holds_within(link, at, STEPS_TO_TRY))
    }

    fn expand(&mut self, at: &Position<WORDS>, known: Option<Link>, bound: u64) -> Limited<Option<Link>> {
        let rules = self.rules;
        if rules.mover(at) == Some(rules.prover) {
            return self.choose(at, known, bound);
        }
        let Some(vertex) = rules.forced_reply(at) else { return self.fork(at, bound) };
        let next = self.plan(&rules.after(at, &Action::Take(vertex)), less(bound, 2))?;
        Ok(next.map(|next| self.nodes.add(Node::Forced(vertex, next))))
    }

    fn reason(&mut self, at: &Position<WORDS>) -> Option<Link> {
        let rules = self.rules;
        let mut by_pairs = || if rules.outcome(at).is_none() { rules.pairs(at, &mut self.pairings) } else { None };
        let reason = rules.plain_reason(at).or_else(&mut by_pairs)?;
        Some(self.nodes.add(Node::End(reason)))
    }

    /// A reason, at once or after one move or a sequence of threats.
    fn without_cases(&mut self, at: &Position<WORDS>) -> Option<Link> {
        let rules = self.rules;
        if rules.plain_reason(at).is_some() || rules.mover(at) != Some(rules.prover) {
            return self.reason(at);
        }
        let mut moves = rules.ranked_moves(at);
        moves.truncate(LIKELY_MOVES);
        for chosen in &moves {
            if let Some(reason) = rules.plain_reason(&rules.after(at, chosen)) {
                let end = self.nodes.add(Node::End(reason));
                return Some(self.nodes.add(Node::Play(chosen.clone(), end)));
            }
        }
        let mut tries = THREATS_TO_TRY;
        let by_threats = (2..=LONGEST_SEQUENCE).find_map(|length| self.threats(at, length, &mut tries));
        by_threats.or_else(|| self.reason(at)).or_else(|| self.by_move_and_pairs(at, moves))
    }

    fn by_move_and_pairs(&mut self, at: &Position<WORDS>, moves: Vec<Action>) -> Option<Link> {
        for chosen in moves {
            if let Some(end) = self.reason(&self.rules.after(at, &chosen)) {
                return Some(self.nodes.add(Node::Play(chosen, end)));
            }
        }
        None
    }

    /// At most so many moves of the prover's, of which the last makes two threats and each other forces its reply.
    fn threats(&mut self, at: &Position<WORDS>, length: u32, tries: &mut u32) -> Option<Link> {
        let rules = self.rules;
        if !rules.is_race_for_edges() || rules.outcome(at).is_some() {
            return None;
        }
        let short = rules.live(at, rules.prover).filter(|edge| edge.len() == 2);
        for chosen in short.fold(Bits::EMPTY, |all, edge| all | edge).iter().map(Action::Take) {
            *tries = tries.checked_sub(1)?;
            let next = rules.after(at, &chosen);
            let then = match (rules.plain_reason(&next), rules.forced_reply(&next)) {
                (Some(reason), _) => Some(Node::End(reason)),
                (None, Some(reply)) if length > 1 => {
                    let rest = self.threats(&rules.after(&next, &Action::Take(reply)), length - 1, tries);
                    rest.map(|rest| Node::Forced(reply, rest))
                }
                (None, _) => None,
            };
            if let Some(then) = then {
                let then = self.nodes.add(then);
                return Some(self.nodes.add(Node::Play(chosen, then)));
            }
        }
        None
    }

    /// The cheapest plan that starts with one of a few good moves. That of the known plan comes first.
    fn choose(&mut self, at: &Position<WORDS>, known: Option<Link>, mut bound: u64) -> Limited<Option<Link>> {
        let rules = self.rules;
        let usual = match known.map(|known| &self.nodes.all[known as usize]) {
            Some(Node::Play(chosen, _)) => Some(chosen.clone()),
            // The engine's move has a proof that is known to end, while a move that only looks good may dawdle.
            _ if bound == UNBOUNDED => Some(self.oracle.good_move(&rules.game.at(rules.state(at)))?),
            _ => None,
        };
        let mut moves = rules.ranked_moves(at);
        if let Some(index) = moves.iter().position(|chosen| Some(chosen) == usual.as_ref()) {
            moves[..=index].rotate_right(1);
        }
        let (mut best, mut tried) = (None, 0);
        for (rank, orbit) in self.symmetries.orbits(rules, at, &moves, self.budget)?.iter().enumerate() {
            // A plan without cases would have been seen at the first look.
            let is_hopeless = bound <= CASE || rank >= 2 * self.width + 2 || rules.effort() >= self.most_effort;
            if tried == self.width || is_hopeless && bound != UNBOUNDED {
                break;
            }
            let chosen = moves[orbit.members[0]].clone();
            if Some(&chosen) != usual.as_ref() && !self.is_seen_to_be_good(&rules.after(at, &chosen))? {
                continue;
            }
            tried += 1;
            if let Some(next) = self.plan(&rules.after(at, &chosen), less(bound, 1))? {
                let link = self.nodes.add(Node::Play(chosen, next));
                (best, bound) = (Some(link), self.nodes.cost(link));
            }
        }
        Ok(best)
    }

    fn is_seen_to_be_good(&mut self, at: &Position<WORDS>) -> Limited<bool> {
        let rules = self.rules;
        // Only good positions get an entry.
        if let Some(is_good) = rules.outcome(at).or(self.entries.contains_key(at).then_some(true)) {
            return Ok(is_good);
        }
        let before = self.oracle.work();
        let is_good = self.oracle.is_good(&rules.game.at(rules.state(at)), STEPS_FOR_A_MOVE)?;
        rules.spend(EFFORT_FOR_A_QUESTION + EFFORT_FOR_A_STEP * self.oracle.work().saturating_sub(before) as usize);
        Ok(is_good == Some(true))
    }
}

/// What is left of a bound after a cost.
pub fn less(bound: u64, cost: u64) -> u64 {
    if bound == UNBOUNDED { bound } else { bound.saturating_sub(cost) }
}
