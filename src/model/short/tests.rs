//! Canonical forms against the definitions, on seeded random games.

use std::cmp::Ordering;
use std::ops::Bound;

use fastrand::Rng;
use hashbrown::HashMap;
use num_bigint::BigInt;

use super::{Calculator, Dyadic, ShortGame};
use crate::model::{Side, Value};
use crate::solve::testing::seeds;

/// Game trees, with nothing but the definitions. A game is its index.
#[derive(Default)]
struct Forms {
    options: Vec<[Vec<usize>; 2]>,
    indices: HashMap<[Vec<usize>; 2], usize>,
    order: HashMap<(usize, usize), bool>,
    sums: HashMap<(usize, usize), usize>,
    of_values: HashMap<ShortGame, usize>,
}

impl Forms {
    fn add(&mut self, options: [Vec<usize>; 2]) -> usize {
        *self.indices.entry(options.clone()).or_insert_with(|| {
            self.options.push(options);
            self.options.len() - 1
        })
    }

    fn of(&mut self, value: &ShortGame) -> usize {
        if let Some(&known) = self.of_values.get(value) {
            return known;
        }
        let options = Side::BOTH.map(|side| value.options(side).map(|option| self.of(&option)).collect());
        let form = self.add(options);
        self.of_values.insert(value.clone(), form);
        form
    }

    fn is_at_most(&mut self, g: usize, h: usize) -> bool {
        if let Some(&known) = self.order.get(&(g, h)) {
            return known;
        }
        let (lefts, rights) = (self.options[g][0].clone(), self.options[h][1].clone());
        let holds = !lefts.into_iter().any(|left| self.is_at_most(h, left))
            && !rights.into_iter().any(|right| self.is_at_most(right, g));
        self.order.insert((g, h), holds);
        holds
    }

    fn compare(&mut self, g: usize, h: usize) -> Option<Ordering> {
        match (self.is_at_most(g, h), self.is_at_most(h, g)) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        }
    }

    fn sum(&mut self, g: usize, h: usize) -> usize {
        if let Some(&known) = self.sums.get(&(g, h)) {
            return known;
        }
        let options = Side::BOTH.map(|side| {
            let moves = self.options[g][side].iter().map(|&next| (next, h));
            let moves: Vec<_> = moves.chain(self.options[h][side].iter().map(|&next| (g, next))).collect();
            moves.into_iter().map(|(g, h)| self.sum(g, h)).collect()
        });
        let sum = self.add(options);
        self.sums.insert((g, h), sum);
        sum
    }

    fn height(&self, g: usize) -> usize {
        self.options[g].iter().flatten().map(|&option| 1 + self.height(option)).max().unwrap_or(0)
    }

    /// Checks that a value equals a form, and that nothing in it is dominated or reversible.
    fn assert_canonical(&mut self, value: &ShortGame, form: usize) {
        let own = self.of(value);
        assert_eq!(self.compare(own, form), Some(Ordering::Equal), "{value}");
        for side in Side::BOTH {
            let options = self.options[own][side].clone();
            for (place, &option) in options.iter().enumerate() {
                assert!(options[..place].iter().all(|&other| self.compare(option, other).is_none()), "{value}");
                for reply in self.options[option][!side].clone() {
                    let (low, high) = if side == Side::One { (reply, own) } else { (own, reply) };
                    assert!(!self.is_at_most(low, high), "{value} has a reversible option");
                }
            }
        }
    }
}

fn read(text: &str) -> ShortGame {
    ShortGame::parse(text).unwrap()
}

fn fraction(numerator: i64, places: u64) -> Dyadic {
    Dyadic::new(numerator.into(), places)
}

/// Some are all-small and some are hot, since the two kinds meet different shortcuts.
fn random_leaf(rng: &mut Rng, is_small: bool) -> ShortGame {
    let number = if is_small { Dyadic::ZERO } else { fraction(rng.i64(-5..=5), rng.u64(0..=2)) };
    let (ups, star) = (if rng.u8(..4) == 0 { rng.i64(-3..=3) } else { 0 }, if rng.bool() { rng.u32(..4) } else { 0 });
    let is_large = rng.u8(..30) == 0;
    ShortGame::closed(number, if is_large { 2 * ups } else { ups }, if is_large { star + 4 } else { star })
}

/// A random form, and the value that the calculator gives it.
fn random_game(rng: &mut Rng, forms: &mut Forms, depth: u32, is_small: bool) -> (ShortGame, usize) {
    if depth == 0 || rng.u8(..6) == 0 {
        let leaf = random_leaf(rng, is_small);
        return (leaf.clone(), forms.of(&leaf));
    }
    let [(left, left_forms), (right, right_forms)]: [(Vec<_>, Vec<_>); 2] = Side::BOTH.map(|_| {
        let count = if !is_small && rng.u8(..12) == 0 { 0 } else { rng.usize(1..=3) };
        (0..count).map(|_| random_game(rng, forms, depth - 1, is_small)).unzip()
    });
    let (value, form) = (Calculator::default().simplify([&left, &right]), forms.add([left_forms, right_forms]));
    forms.assert_canonical(&value, form);
    (value, form)
}

fn random_games<const N: usize>(rng: &mut Rng, forms: &mut Forms, depth: u32) -> [(ShortGame, usize); N] {
    let is_small = rng.u8(..3) == 0;
    std::array::from_fn(|_| random_game(rng, forms, depth, is_small))
}

#[test]
fn forms_are_canonical_and_ordered_as_the_definitions_say() {
    let mut calculator = Calculator::default();
    for mut rng in seeds(400) {
        let mut forms = Forms::default();
        let games = random_games::<6>(&mut rng, &mut forms, 4);
        for (a, a_form) in &games {
            let own = forms.of(a);
            assert_eq!(a.birthday(), forms.height(own).into(), "{a}");
            for (b, b_form) in &games {
                assert_eq!(calculator.compare(a, b), forms.compare(*a_form, *b_form), "{a} and {b}");
                assert_eq!((a.cmp(b), a == b), (b.cmp(a).reverse(), a.cmp(b).is_eq()));
            }
        }
    }
}

#[test]
fn there_are_1474_values_born_by_day_3() {
    fn antichains(calculator: &mut Calculator, games: &[ShortGame]) -> Vec<Vec<ShortGame>> {
        let mut all = vec![Vec::new()];
        for game in games {
            for mut chain in all.clone() {
                if chain.iter().all(|other| calculator.compare(game, other).is_none()) {
                    chain.push(game.clone());
                    all.push(chain);
                }
            }
        }
        all
    }
    let (mut calculator, mut born) = (Calculator::default(), vec![ShortGame::default()]);
    for count in [4, 22, 1474] {
        let sides = antichains(&mut calculator, &born);
        born = sides
            .iter()
            .flat_map(|left| sides.iter().map(move |right| [&left[..], right]))
            .map(|options| calculator.simplify(options))
            .collect();
        born.sort();
        born.dedup();
        assert_eq!(born.len(), count);
    }
    assert!(born.iter().all(|game| read(&game.to_string()) == *game && game.birthday() <= 3.into()));
}

#[test]
fn sums_follow_the_definition_and_form_a_group() {
    let calculator = &mut Calculator::default();
    for mut rng in seeds(400) {
        let mut forms = Forms::default();
        let [(a, _), (b, _), (c, _)] = random_games(&mut rng, &mut forms, 3);
        let (sum, summands) = (calculator.sum(&a, &b), [forms.of(&a), forms.of(&b)]);
        let form = forms.sum(summands[0], summands[1]);
        forms.assert_canonical(&sum, form);
        assert!(sum == Calculator::default().sum(&b, &a), "{a} + {b}");
        let later = calculator.sum(&b, &c);
        assert!(calculator.sum(&sum, &c) == calculator.sum(&a, &later), "{a} + {b} + {c}");
        let negative = calculator.negative(&b);
        assert!(calculator.sum(&sum, &negative) == a && calculator.negative(&negative) == b, "{a} + {b}");
        let twice = calculator.sum(&a, &a);
        assert!(calculator.multiple(&a, &3_u8.into()) == calculator.sum(&twice, &a), "3 * {a}");
        assert!(sum.mean() == &a.mean() + &b.mean() && sum.temperature() <= a.temperature().max(b.temperature()));
    }
}

#[test]
fn large_closed_forms_take_shortcuts_to_the_same_results() {
    let calculator = &mut Calculator::default();
    for mut rng in seeds(400) {
        let mut forms = Forms::default();
        let [(game, _)] = random_games(&mut rng, &mut forms, 3);
        let closed = ShortGame::closed(
            game.stop(Side::BOTH[rng.usize(..2)]),
            if rng.bool() { 0 } else { rng.i64(-8..=8) },
            rng.u32(..10),
        );
        let summands = [forms.of(&game), forms.of(&closed)];
        assert_eq!(calculator.compare(&game, &closed), forms.compare(summands[0], summands[1]), "{game} and {closed}");
        let form = forms.sum(summands[0], summands[1]);
        forms.assert_canonical(&calculator.sum(&game, &closed), form);
    }
    for (closed, hot) in
        ["*5", "^6", "v1000000*999"].into_iter().flat_map(|closed| [(closed, "+-1"), (closed, "3|1||*|-2")])
    {
        let (sum, negative) = (calculator.sum(&read(closed), &read(hot)), calculator.negative(&read(closed)));
        assert!(calculator.sum(&sum, &negative) == read(hot), "{sum}");
    }
    let sum = calculator.sum(&read("*1000000000"), &read("4||2|0"));
    assert_eq!(sum.to_string(), "{4*1000000000|{2*1000000000|*1000000000}}");
}

#[test]
fn a_sum_that_is_broken_off_leaves_nothing_wrong_behind() {
    for mut rng in seeds(100) {
        let ([(a, _), (b, _)], mut hurried) = (random_games(&mut rng, &mut Forms::default(), 4), Calculator::default());
        let sum = (1..).find_map(|steps| hurried.sum_by(&a, &b, hurried.steps() + steps)).unwrap();
        assert!(sum == Calculator::default().sum(&a, &b), "{a} + {b}");
    }
}

/// The taxes are the multiples of one over two to this power. No corner of the random games lies between them.
const TAX_PLACES: u64 = 6;

/// A game cooled by each tax from 0 to `most`, by Conway's definition, and the tax at which it froze.
fn cooled(calculator: &mut Calculator, game: &ShortGame, most: i64) -> (Vec<ShortGame>, Option<Dyadic>) {
    if game.as_number().is_some() {
        return (vec![game.clone(); most as usize + 1], None);
    }
    let options =
        Side::BOTH.map(|side| game.options(side).map(|option| cooled(calculator, &option, most).0).collect::<Vec<_>>());
    let (mut games, mut frozen) = (Vec::new(), None::<(Dyadic, Dyadic)>);
    for step in 0..=most {
        let tax = fraction(step, TAX_PLACES);
        let [left, right]: [Vec<ShortGame>; 2] = Side::BOTH.map(|side| {
            options[side].iter().map(|option| option[step as usize].translated(&tax.seen_by(!side))).collect()
        });
        let game =
            frozen.as_ref().map_or_else(|| calculator.simplify([&left, &right]), |(_, mean)| mean.clone().into());
        if frozen.is_none() && stop(&game, Side::One) == stop(&game, Side::Two) {
            frozen = Some((tax, stop(&game, Side::One)));
        }
        games.push(game);
    }
    (games, frozen.map(|(tax, _)| tax))
}

fn stop(game: &ShortGame, side: Side) -> Dyadic {
    let best = || game.options(side).map(|option| stop(&option, !side).seen_by(side)).max().unwrap().seen_by(side);
    game.as_number().cloned().unwrap_or_else(best)
}

#[test]
fn thermographs_are_the_stops_of_the_cooled_games() {
    let (calculator, mut bends) = (&mut Calculator::default(), 0);
    for mut rng in seeds(600) {
        let (game, _) = random_game(&mut rng, &mut Forms::default(), 4, false);
        let Some(most) = game.as_number().is_none().then_some(11 << TAX_PLACES) else { continue };
        let (games, temperature) = cooled(calculator, &game, most);
        assert!(temperature == Some(game.temperature()) && games[most as usize] == game.mean().into(), "{game}");
        for side in Side::BOTH {
            // The corners are the ends of a wall, and the taxes between them at which its slope changes.
            let stops: Vec<Dyadic> = games.iter().map(|cooled| stop(cooled, side)).collect();
            let is_a_corner = |step: usize| match fraction(step as i64, TAX_PLACES).cmp(&game.temperature()) {
                Ordering::Less => step == 0 || &stops[step] - &stops[step - 1] != &stops[step + 1] - &stops[step],
                other => other.is_eq(),
            };
            let corners = (0..stops.len()).filter(|&step| is_a_corner(step));
            let corners = corners.map(|step| (fraction(step as i64, TAX_PLACES), stops[step].clone()));
            assert!(corners.eq(game.wall(side).into_iter().map(|corner| (corner.tax, corner.stop))), "{game}");
            assert!(game.stop(side) == stops[0], "{game}");
            bends += game.wall(side).len().saturating_sub(2);
        }
    }
    assert!(bends > 20, "only {bends} walls had a bend");
}

#[test]
fn numbers_of_any_size_behave_alike() {
    let calculator = &mut Calculator::default();
    for mut rng in seeds(300) {
        let [(a, _), (b, _)] = random_games(&mut rng, &mut Forms::default(), 3);
        let shift = Dyadic::new(BigInt::from(rng.i64(-9..=9)) << rng.u32(26..=70), [0, 31, 33, 100][rng.usize(..4)]);
        let (far_a, far_b) = (a.translated(&shift), b.translated(&-&shift));
        assert!(calculator.sum(&far_a, &far_b) == calculator.sum(&a, &b) && read(&far_a.to_string()) == far_a);
        assert_eq!(calculator.compare(&far_a, &b.translated(&shift)), calculator.compare(&a, &b));
        // The two stops lie far apart, so that the node holds wide numbers too.
        let hot = calculator.simplify([&[far_a], &[far_b]]);
        let negative = calculator.negative(&hot);
        assert!(calculator.sum(&hot, &negative) == ShortGame::default() && negative.mean() == -&hot.mean(), "{hot}");
    }
}

#[test]
fn the_simplest_number_is_the_one_born_first() {
    let mut by_birthday: Vec<Dyadic> = (-80..=80).map(|numerator| fraction(numerator, 4)).collect();
    by_birthday.sort_by_key(Dyadic::birthday);
    let ends: Vec<Dyadic> = (-18..=18).map(|numerator| fraction(numerator, 3)).collect();
    let bounds = || ends.iter().flat_map(|end| [Bound::Included(end), Bound::Excluded(end)]).chain([Bound::Unbounded]);
    for (low, high) in bounds().flat_map(|low| bounds().map(move |high| (low, high))) {
        let first = by_birthday.iter().find(|number| std::ops::RangeBounds::<Dyadic>::contains(&(low, high), *number));
        assert!(Dyadic::simplest_between(low, high).as_ref() == first);
    }
}

#[test]
fn values_read_back_from_their_text_and_their_data() {
    let mut as_tables = 0;
    for mut rng in seeds(300) {
        let [(a, _), (b, _)] = random_games(&mut rng, &mut Forms::default(), 4);
        let mut calculator = Calculator::default();
        let switches = (0..rng.u8(..6)).map(|size| read(&format!("+-{}", 3 << size)));
        let game = switches.chain([b]).fold(a, |total, summand| calculator.sum(&total, &summand));
        let stored = serde_json::to_string(&Value::from(game.clone())).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&stored).unwrap(), Value::from(game.clone()));
        assert!(read(&game.to_string()) == game, "{game}");
        as_tables += usize::from(game.to_data().is_list());
    }
    assert!(as_tables > 10);
}

#[test]
fn deep_values_need_no_deep_stack() {
    let (calculator, zero) = (&mut Calculator::default(), [ShortGame::default()]);
    let deep = (0..30_000).fold(read("0|-1"), |inner, _| calculator.simplify([&zero, &[inner]]));
    let negative = calculator.negative(&deep);
    assert!(read(&negative.to_string()) == negative && ShortGame::from_data(&deep.to_data()) == Some(deep.clone()));
    assert_eq!(deep.birthday(), 30_002.into());
}

#[test]
fn the_notation_has_its_usual_meanings() {
    let meanings = [
        ("{|}", "0"),
        ("{0|}", "1"),
        ("|-3", "-4"),
        ("0,*|0", "^*"),
        ("0|^*", "^^"),
        ("^^^", "^3"),
        ("⇓∗2", "vv*2"),
        ("-1^", "-1^"),
        ("-(1^)", "-1v"),
        ("- ^", "v"),
        ("Miny(2)", "{{2|0}|0}"),
        ("-1Tiny(1|0)", "{-1|{-1|{-1|-2}}}"),
        ("0.75*", "3/4*"),
        ("6/8", "3/4"),
        ("^ + * - 1/2", "-1/2^*"),
        ("3 ± 1", "{4|2}"),
        ("+-1*", "{1*|-1*}"),
        ("+-(1, {2|0})", "{1,{2|0}|-1,{0|-2}}"),
        ("+-{2|1}", "{{2|1}|{-1|-2}}"),
        ("5|4||3|||0||-1|-2", "{{{5|4}|3}|{0|{-1|-2}}}"),
        ("0,*,*2,*7|*2,*,0", "*3"),
    ];
    for (text, printed) in meanings {
        assert_eq!(read(text).to_string(), printed, "{text}");
    }
}

#[test]
fn bad_notation_is_refused_at_its_fault() {
    let faults = [
        ("", ""),
        ("1|2|3", "|"),
        ("{1|0", "{"),
        ("1|0}", "}"),
        ("{1,2}", "{1,2}"),
        ("1,2", "1,2"),
        ("2|1/3", "1/3"),
        ("1/0", "1/0"),
        ("2 * 3", "*"),
        ("*^", "^"),
        ("0,|1", "|"),
        ("2-1^", "-1^"),
        ("Δ|0", "Δ"),
        ("*4294967296", "*4294967296"),
        ("v1000000001", "v1000000001"),
    ];
    for (text, culprit) in faults {
        let error = ShortGame::parse(text).err().unwrap_or_else(|| panic!("{text} was read"));
        assert_eq!(&text[error.bytes.unwrap()], culprit, "{text}");
    }
}
