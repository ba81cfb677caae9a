//! `match` on seeded random patterns and values, against a plain model.

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use couplet::{Interpreter, Options};
use fastrand::Rng;

use crate::support::scale;

/// A value, or with names and a rest a pattern.
#[derive(Clone)]
enum Tree {
    Number(u8),
    Name(String),
    Rest(String),
    Tuple(Vec<Tree>),
    List(Vec<Tree>),
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let joined = |parts: &[Self]| parts.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => write!(f, "{name}"),
            Self::Rest(name) => write!(f, "...{name}"),
            Self::Tuple(parts) if parts.len() == 1 => write!(f, "({},)", parts[0]),
            Self::Tuple(parts) => write!(f, "({})", joined(parts)),
            Self::List(parts) => write!(f, "[{}]", joined(parts)),
        }
    }
}

/// A pattern if it may make `names`, and else a value.
fn random_tree(rng: &mut Rng, depth: u8, mut names: Option<&mut Vec<String>>) -> Tree {
    let new_name = |names: &mut Vec<String>| {
        names.push(format!("x{}", names.len()));
        names[names.len() - 1].clone()
    };
    if depth == 0 || (depth < 2 && rng.u8(..3) > 0) || rng.u8(..12) == 0 {
        return match names {
            Some(names) if rng.bool() => Tree::Name(new_name(names)),
            _ => Tree::Number(rng.u8(..2)),
        };
    }
    let mut parts: Vec<Tree> = (0..rng.usize(..4)).map(|_| random_tree(rng, depth - 1, names.as_deref_mut())).collect();
    if let Some(names) = names.filter(|_| rng.bool()) {
        parts.insert(rng.usize(..=parts.len()), Tree::Rest(new_name(names)));
    }
    if rng.bool() { Tree::List(parts) } else { Tree::Tuple(parts) }
}

fn fits(pattern: &Tree, value: &Tree, bound: &mut Vec<(String, Tree)>) -> bool {
    let (parts, members, wrap): (_, _, fn(Vec<Tree>) -> Tree) = match (pattern, value) {
        (Tree::Name(name) | Tree::Rest(name), _) => {
            bound.push((name.clone(), value.clone()));
            return true;
        }
        (Tree::Number(a), Tree::Number(b)) => return a == b,
        (Tree::Tuple(parts), Tree::Tuple(members)) => (parts, members, Tree::Tuple),
        (Tree::List(parts), Tree::List(members)) => (parts, members, Tree::List),
        _ => return false,
    };
    let mut members = members.clone();
    if let Some(rest) = parts.iter().position(|part| matches!(part, Tree::Rest(_)))
        && let Some(length) = (members.len() + 1).checked_sub(parts.len())
    {
        let taken = members.drain(rest..rest + length).collect();
        members.insert(rest, wrap(taken));
    }
    members.len() == parts.len() && parts.iter().zip(&members).all(|(part, member)| fits(part, member, bound))
}

/// The number of the first arm that fits, with the values of its names.
fn chosen(arms: &[(Tree, Vec<String>)], value: &Tree) -> Option<(usize, Tree)> {
    arms.iter().enumerate().find_map(|(number, (pattern, names))| {
        let mut bound = Vec::new();
        fits(pattern, value, &mut bound).then(|| {
            let value_of = |name: &String| bound.iter().find(|(own, _)| own == name).unwrap().1.clone();
            (number, Tree::List(names.iter().map(value_of).collect()))
        })
    })
}

/// A subject that is computed, one in a variable, and a tuple of variables each take another path.
fn ways_to_match(value: &Tree, arms: &str) -> Vec<String> {
    let mut ways = vec![
        format!("try match {value} {{\n{arms}}} else false"),
        format!("fn f(x0) = match x0 {{\n{arms}}}; try f({value}) else false"),
    ];
    if let Tree::Tuple(members) = value {
        let names: String = (0..members.len()).rev().map(|index| format!("x{index},")).collect();
        ways.push(format!("fn f({names}) = match ({names}) {{\n{arms}}}; try f(...{value}) else false"));
    }
    ways
}

#[test]
fn the_first_arm_that_fits_is_taken_and_no_such_arm_is_called_unreachable() {
    let (mut interpreter, mut warnings, mut fitted) = (Interpreter::new(Options::default()), 0, 0);
    for mut rng in (0..300 * scale()).map(Rng::with_seed) {
        let arm = |_| {
            let mut names = Vec::new();
            (random_tree(&mut rng, 2, Some(&mut names)), names)
        };
        let arms: Vec<_> = (0..7).map(arm).collect();
        let line = |(number, (pattern, names)): (usize, &(Tree, Vec<String>))| {
            format!("{pattern} -> ({number}, [{}])\n", names.join(", "))
        };
        let lines: String = arms.iter().enumerate().map(line).collect();
        let review = interpreter.review(Path::new("arms.cpl"), &format!("x -> match x {{\n{lines}}}"));
        let unreachable: Vec<usize> = review.iter().map(|warning| warning.diagnostic().places[0].line - 2).collect();
        warnings += unreachable.len();
        interpreter.send_to(|_| Ok(()));
        for value in (0..12).map(|_| random_tree(&mut rng, 2, None)) {
            for code in ways_to_match(&value, &lines) {
                let expected = chosen(&arms, &value);
                let shown =
                    expected.as_ref().map_or("false\n".to_owned(), |(arm, names)| format!("({arm}, {names})\n"));
                assert_eq!(interpreter.capture(&code).unwrap(), shown, "{code}");
                assert!(expected.as_ref().is_none_or(|(arm, _)| !unreachable.contains(arm)), "{code}");
                fitted += usize::from(expected.is_some());
            }
        }
    }
    assert!(warnings > 100 && fitted > 1_000, "{warnings} warnings, and {fitted} values that fitted");
}
