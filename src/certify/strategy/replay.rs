//! Following the steps of a strategy.
//!
//! A step that holds in a position has a *zone* there, which the checker works out from the zones of the next steps.
//! The zone of all free vertices says nothing, and is always right.
//!
//! - The defender's strategy holds even if the attacker is given every vertex outside its zone.
//! - The attacker's strategy uses only the edges inside its zone, so it holds whatever the defender gets outside it.
//!   Against a defender with edges of his own, it holds if he gets one more vertex outside it.

use hashbrown::HashMap;

use super::patterns::Patterns;
use super::residue::{Residue, Rules};
use super::shortcuts::Shortcuts;
use crate::budget::{Budget, Meter, before_growth, checkpoint, deeper};
use crate::certify::{Checked, require};
use crate::model::bits::{Bits, pace};
use crate::model::tactics::{Link, Step, Strategy};
use crate::model::{Move, Positional, Side, Turns, Vertex};

/// Replaying fewer steps costs less than remembering them.
const WORTH_REMEMBERING: u32 = 6;

pub struct Replay<'a, const WORDS: usize> {
    pub strategy: &'a Strategy,
    pub rules: Rules<'a>,
    /// The side whose claim is proved.
    pub prover: Side,
    pub patterns: Patterns<WORDS>,
    /// The steps that are reached in several ways and lead to many others.
    is_shared: Vec<bool>,
    /// The zones of the shared steps that hold, each in a position.
    verified: HashMap<(Link, [u8; 32]), Bits<WORDS>>,
    meter: Meter,
}

pub fn replay<const WORDS: usize>(
    game: &Positional,
    strategy: &Strategy,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Checked {
    let (mut turns, mut clock) = (game.convention.turns(), game.state.clock);
    if strategy.untimed {
        (turns, clock) = (Turns::ALTERNATING, usize::from(turns.side_at(clock) == Some(Side::Two)));
    }
    let rules = Rules { turns, builder: game.convention.builder_for(strategy.attacker), shortcuts };
    let start = rules.start(game, clock);
    let mut replay = Replay::<WORDS> {
        strategy,
        rules,
        prover: strategy.prover(),
        patterns: Patterns::check(game, strategy)?,
        is_shared: shared_steps(&strategy.steps),
        verified: HashMap::new(),
        meter: budget.meter(),
    };
    follow(&mut replay, strategy.steps.len() as Link - 1, start)?;
    Ok(())
}

fn shared_steps(steps: &[Step]) -> Vec<bool> {
    let (mut ways_in, mut sizes) = (vec![0_u32; steps.len()], Vec::<u32>::new());
    for step in steps {
        checkpoint(16);
        let mut size = 1_u32;
        for link in step.links() {
            ways_in[link as usize] = ways_in[link as usize].saturating_add(1);
            size = size.saturating_add(sizes[link as usize]);
        }
        sizes.push(size);
    }
    ways_in.into_iter().zip(sizes).map(|(ways, size)| ways > 1 && size >= WORTH_REMEMBERING).collect()
}

/// Checks that a step holds in a position, and gives its zone.
#[multiversion::multiversion(targets("x86_64+popcnt+bmi1+bmi2+lzcnt+avx2"))]
pub fn follow<const WORDS: usize>(
    replay: &mut Replay<'_, WORDS>,
    link: Link,
    at: Residue<WORDS>,
) -> Checked<Bits<WORDS>> {
    replay.meter.spend(1 + at.edges[0].len() * WORDS / 16)?;
    let (rules, succeeds) = (&replay.rules, replay.strategy.succeeds);
    let (None, Some(mover)) = (rules.ending(&at), rules.mover(&at)) else {
        require!(rules.ending(&at) == Some(succeeds), "play ends against the prover at step {link}");
        return Ok(at.free.only_if(succeeds || !at.edges[rules.builder].is_empty()));
    };
    if !replay.is_shared[link as usize] {
        return deeper(|| step(replay, link, mover, &at));
    }
    let place = (link, at.fingerprint());
    if let Some(&zone) = replay.verified.get(&place) {
        return Ok(zone);
    }
    let zone = deeper(|| step(replay, link, mover, &at))?;
    before_growth(replay.verified.len(), replay.verified.capacity(), 40 + size_of::<Bits<WORDS>>());
    replay.verified.insert(place, zone);
    Ok(zone)
}

#[multiversion::multiversion(targets("x86_64+popcnt+bmi1+bmi2+lzcnt+avx2"))]
fn step<const WORDS: usize>(
    replay: &mut Replay<'_, WORDS>,
    link: Link,
    mover: Side,
    at: &Residue<WORDS>,
) -> Checked<Bits<WORDS>> {
    let strategy = replay.strategy;
    let zone = match &strategy.steps[link as usize] {
        Step::End => replay.end(link, mover, at),
        Step::Play(chosen, next) => replay.play(link, *chosen, *next, mover, at),
        Step::Replies(replies) => replay.replies(link, &[], replies, mover, at),
        Step::Pass(passes, replies) => replay.replies(link, passes, replies, mover, at),
        Step::Zones(zones) => replay.zones(link, zones, mover, at),
        Step::Turn(symmetry, next) => replay.turn(link, *symmetry, *next, at),
        Step::Pairs(pairs, next) => replay.pairs(link, pairs, *next, at),
        Step::Potential => replay.potential(link, mover, at),
        Step::Parts(parts) => replay.parts(link, parts, mover, at),
        Step::Part(part, next) => replay.part(link, part, *next, at),
        Step::Threats(line) => replay.threats(link, line, at),
        Step::Pattern(pattern) => replay.pattern(link, *pattern, mover, at),
        Step::Weak(next) => replay.weak(link, *next, at),
        Step::Stealing => Err(crate::model::invalid!("step {link} steals a strategy after the start").into()),
    }?;
    if !replay.rules.shortcuts.extra_vertex_never_hurts {
        return Ok(at.free);
    }
    // One more vertex must not give the defender a threat.
    let risky = if strategy.succeeds { at.near_completions(!replay.prover) } else { Bits::EMPTY };
    Ok((zone | risky) & at.free)
}

impl<const WORDS: usize> Replay<'_, WORDS> {
    /// Whether the prover attacks a defender who can only block.
    pub fn attacks_freely(&self, at: &Residue<WORDS>) -> bool {
        self.strategy.succeeds && self.rules.shortcuts.extra_vertex_never_hurts && at.edges[!self.prover].is_empty()
    }

    #[inline(always)]
    fn play(&mut self, link: Link, chosen: Move, next: Link, mover: Side, at: &Residue<WORDS>) -> Checked<Bits<WORDS>> {
        require!(mover == self.prover, "step {link} moves out of turn");
        require!(self.rules.allows(at, chosen), "step {link} makes an illegal move");
        let (zone, taken) = (follow(self, next, self.rules.after(at, mover, chosen))?, Bits::of(chosen.vertices()));
        // A vertex that lies in no edge of the zone was a pass.
        let is_used = |edge: &Bits<WORDS>| edge.meets(taken) && edge.is_within(zone | taken);
        Ok(if self.attacks_freely(at) && !at.edges[mover].iter().any(is_used) { zone } else { zone | taken })
    }

    fn turn(&mut self, link: Link, symmetry: usize, next: Link, at: &Residue<WORDS>) -> Checked<Bits<WORDS>> {
        require!(symmetry < self.strategy.symmetries.len(), "step {link} names no symmetry");
        let image = &self.strategy.symmetries[symmetry];
        let zone = follow(self, next, at.permuted(image))?;
        Ok(Bits::of(at.free.iter().filter(|&vertex| zone.has(image[vertex as usize]))))
    }

    /// A defence outside a zone is a pass in the game on the edges inside it.
    fn zones(
        &mut self,
        link: Link,
        zones: &[(Vec<Vertex>, Link)],
        mover: Side,
        at: &Residue<WORDS>,
    ) -> Checked<Bits<WORDS>> {
        require!(self.attacks_freely(at) && mover != self.prover, "step {link} uses zones where they prove nothing");
        let mut open = at.free;
        for (zone, next) in zones {
            let zone = Bits::of(zone.iter().copied());
            follow(self, *next, self.rules.after_pass(at.within(self.prover, zone)))?;
            open = open & zone;
        }
        require!(open.is_empty(), "step {link} has no answer to some move");
        Ok(at.free)
    }

    /// Fewer edges never help the attacker.
    fn part(&mut self, link: Link, part: &[Vertex], next: Link, at: &Residue<WORDS>) -> Checked<Bits<WORDS>> {
        require!(self.attacks_freely(at), "step {link} splits where that proves nothing");
        follow(self, next, self.rules.tidied(at.within(self.prover, Bits::of(part.iter().copied()))))
    }

    /// The defender's own edges can only end the play in his favour.
    fn weak(&mut self, link: Link, next: Link, at: &Residue<WORDS>) -> Checked<Bits<WORDS>> {
        let applies = !self.strategy.succeeds && self.rules.shortcuts.extra_vertex_never_hurts;
        require!(applies, "step {link} drops edges where that proves nothing");
        let mut weak = at.clone();
        weak.edges[self.prover].clear();
        follow(self, next, self.rules.tidied(weak))
    }

    /// The defender answers in the part where the builder plays.
    fn parts(
        &mut self,
        link: Link,
        parts: &[(Vec<Vertex>, Link)],
        mover: Side,
        at: &Residue<WORDS>,
    ) -> Checked<Bits<WORDS>> {
        let builder = self.rules.builder;
        require!(
            !self.strategy.succeeds
                && self.rules.shortcuts.separate_games
                && mover == builder
                && at.edges[!builder].is_empty(),
            "step {link} splits where that proves nothing"
        );
        let (mut seen, mut edges, mut zone) = (Bits::EMPTY, 0, Bits::EMPTY);
        for (part, next) in parts {
            let part = Bits::of(part.iter().copied());
            require!(!part.meets(seen), "the parts of step {link} overlap");
            let inside = self.rules.tidied(at.within(builder, part));
            (seen, edges) = (seen | part, edges + inside.edges[builder].len());
            zone = zone | follow(self, *next, inside)?;
        }
        require!(edges == at.edges[builder].len(), "an edge lies in no part of step {link}");
        Ok(zone)
    }

    /// An exchange in a pair leaves the turn as it was. So the prover plays the rest of the board as if the opponent
    /// held all paired vertices, and yet no edge that holds a whole pair.
    fn pairs(&mut self, link: Link, pairs: &[[Vertex; 2]], next: Link, at: &Residue<WORDS>) -> Checked<Bits<WORDS>> {
        let (rules, opponent, succeeds) = (&self.rules, !self.prover, self.strategy.succeeds);
        let (sets, stopped) =
            (pairs.iter().map(|&pair| Bits::of(pair)), if succeeds { opponent } else { rules.builder });
        let (paired, mut rest) = (Bits::of(pairs.concat()), at.clone());
        require!(paired.len() as usize == 2 * pairs.len(), "the pairs of step {link} overlap");
        for pair in sets {
            pace::<WORDS>(rest.edges[stopped].len());
            rest.edges[stopped].retain(|&edge| !pair.is_within(edge));
        }
        if !succeeds && rest.edges[stopped].is_empty() {
            let offers = rules.shortcuts.offered_pairs && at.offer.is_none();
            require!(offers || rules.answers_builder(at), "step {link} uses pairs where they prove nothing");
            return Ok(paired);
        }
        // Patterns take the paired vertices to be out of play, so the defender must have no use for them.
        let is_apart = !succeeds || !Bits::union_of(&rest.edges[opponent]).meets(paired);
        require!(rules.shortcuts.separate_games && is_apart, "the pairs of step {link} leave an edge open");
        for vertex in paired.iter() {
            rules.give(&mut rest, vertex, opponent);
        }
        rest.held = at.held;
        let zone = follow(self, next, self.rules.tidied(rest))?;
        Ok(match succeeds {
            false => zone | paired,
            true if at.edges[opponent].is_empty() => zone,
            true => at.free,
        })
    }
}
