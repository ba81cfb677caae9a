//! Seeded mutation fuzzing. `COUPLET_TEST_SCALE` multiplies the number of cases.

use std::path::Path;

use couplet::ErrorKind;
use fastrand::Rng;

use crate::support::{Folder, files_in, hurried, reference, survive};

const SPECIALS: [&str; 48] = [
    "0",
    "1",
    "2",
    "-1",
    "7",
    "64",
    "65",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "99999999999999999999",
    "null",
    "none",
    "true",
    "[]",
    "{}",
    "\"\"",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "{*",
    "\"",
    "\\",
    "\n",
    "#",
    "é",
    "\u{FEFF}",
    "^",
    "..",
    "...",
    "..<",
    "->",
    "|",
    ":",
    ",",
    "=",
    "_",
    "'",
    " match ",
    " try ",
    " else ",
    " while ",
    " if ",
];

fn cases(count: u64) -> impl Iterator<Item = Rng> {
    (0..count * crate::support::scale()).map(Rng::with_seed)
}

fn kind(letter: char) -> u8 {
    u8::from(letter.is_alphabetic() || letter == '_') + 2 * u8::from(letter.is_ascii_digit())
}

/// Words, numbers and single other characters.
fn tokens(text: &str) -> Vec<&str> {
    let starts = text
        .char_indices()
        .filter(|&(at, letter)| kind(letter) == 0 || text[..at].chars().next_back().map(kind) != Some(kind(letter)));
    let bounds: Vec<usize> = starts.map(|(at, _)| at).chain([text.len()]).collect();
    bounds.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
}

/// A `gentle` change puts a word for a word or a number for a number, so the text usually still parses.
fn mutated(text: &str, donor: &str, gentle: bool, rng: &mut Rng) -> String {
    let (mut own, others) = (tokens(text), [tokens(donor), tokens(text), SPECIALS.to_vec()]);
    let kind_of = |token: &str| token.chars().next_back().map_or(0, kind);
    for _ in 0..rng.usize(1..4) {
        let Some(at) = rng.choice((0..own.len()).filter(|&at| !gentle || kind_of(own[at]) > 0).collect::<Vec<_>>())
        else {
            break;
        };
        let fitting: Vec<&str> = others[rng.usize(..3)]
            .iter()
            .copied()
            .filter(|token| !gentle || kind_of(token) == kind_of(own[at]))
            .collect();
        let other = rng.choice(fitting).unwrap_or(own[at]);
        match if gentle { 0 } else { rng.u8(..7) } {
            0 | 1 => own[at] = other,
            2 | 3 => own.insert(at, other),
            4 | 5 => drop(own.drain(at..own.len().min(at + rng.usize(1..4)))),
            _ => own.truncate(at),
        }
    }
    own.concat()
}

/// Every form of the language, and habits from others, which get a corrected line.
const FORMS: [&str; 15] = [
    "let (a: x, b: [y]) = (a: 1, b: [2]); match try x & y { (value: 0, error: none) -> 1, (error: e, ...) -> e }",
    "match (1, [2, 3]) { (0, _) -> 0, (a, [b, ...c]) if a < b -> c, (-1/2, \"x\") -> 1, Maker -> 2, _ -> none }",
    "fn f(xs) = match xs {\n  [] -> 0\n  [x] if try x > 0 else false -> x\n  [x, ..., y] -> x + y\n}\nf(1..4)",
    "let [a, ...b, (c, ...d)] = [1, 2, (3, 4)]; ([0, ...b], (...d, a), {...b, c}, {* ...b, 1^^2 *})",
    "let r = (a: 1, b: 2); ((...r, a: 3), {...{1: 2}, 3: 4}, max(...[1, 2], by: abs), map([[1]], [x] -> x))",
    "let xs = [1..40]; (xs[1..], xs[..<3], xs[..2], \"text\"[2..], (1..9)[3..][..1], 12 & 10 | 1)",
    "for n in iterate(1, n -> 2 * n) while n < 9 for k in 1..n while k < 3 { print(n, k) }",
    "(try 1 / 0 else try error(\"x\") else 2, (try 3).value, if true then try 1 else 2 else 3)",
    "fn f(n) { let unused = 1; match n { x -> (a, ...b) -> x, 0 -> 1 } }\nf(1)(2, 3)",
    "pub use kit.shapes (a, b as c)\nuse lib as l\nl.x.y(a)",
    "def f(x, k=2): return [y if y > x else -y for y in range(0, len(xs), 2)][::-1]",
    "for i, x in enumerate(xs[1:]): print(f'{i}', x ** 2, xs[-1], *xs)",
    "[(x, y) | x <- xs, y <- [1..3], x < y] ++ map(xs, \\x -> x) ++ map(xs, lambda a, b: a)",
    "from lib import a, b; x += pow(a, 2); if x && True: 1",
    "match x:\n  case [a, *b]: 1\n  case 1 | 2 => 3",
];

fn examples() -> Vec<String> {
    let examples = reference().into_iter().flat_map(|entry| entry.examples);
    examples.filter(|code| !code.contains("save") && !code.contains("trace")).collect()
}

fn fuzz_code(corpus: &[String], count: u64, gentle: bool) {
    let (mut interpreter, mut ran) = (hurried(), 0);
    interpreter.send_to(|_| Ok(()));
    for mut rng in cases(count) {
        let [code, donor] = [(); 2].map(|()| &corpus[rng.usize(..corpus.len())]);
        let code = mutated(code, donor, gentle, &mut rng);
        let findings = interpreter.review(Path::new("fuzzed.cpl"), &code);
        assert!(findings.iter().all(|finding| finding.kind() != ErrorKind::Internal), "{code}\nmeets a fault");
        ran += u64::from(survive(&mut interpreter, &code).is_some());
    }
    assert!(ran > count / 50, "only {ran} programs ran");
}

#[test]
fn the_parser() {
    fuzz_code(&examples(), 8_000, false);
    fuzz_code(&FORMS.map(str::to_owned), 8_000, false);
}

#[test]
fn the_evaluator() {
    fuzz_code(&examples(), 4_000, true);
    fuzz_code(&FORMS.map(str::to_owned), 2_000, true);
}

/// Loads mutations of a file, and returns what `shown` printed for those that were accepted.
fn fuzz_file(name: &str, text: &str, shown: &str, count: u64) -> Vec<String> {
    let (folder, mut interpreter) = (Folder::new(), hurried());
    let code = format!("let x = load({:?}); {shown}", folder.path(name));
    let load = |mut rng: Rng| {
        folder.write(name, mutated(text, text, rng.bool(), &mut rng));
        survive(&mut interpreter, &code)
    };
    cases(count).filter_map(load).collect()
}

#[test]
fn the_file_readers() {
    let folder = Folder::new();
    let samples = [
        ("hgr", "fano"),
        ("pace", "fano"),
        ("hif.json", "hex(2)"),
        ("txt", "fano"),
        ("s6", "[cycle_graph(5), path_graph(9)]"),
        ("col", "cycle_graph(5)"),
        ("adjacency", "cycle_graph(5)"),
        ("incidence", "fano"),
        ("g6", "[cycle_graph(5), path_graph(9)]"),
        ("pg", "after(strong(fano), [0, 1])"),
        ("csv", "[(a: 1, b: \"x y\")]"),
        ("oeis", "[1, 2, 3]"),
        ("json", "[1/2, {* (1,) *}, (a: 1..2), {1: fano}, in_a_row(2), skolem(1)]"),
    ];
    for (extension, value) in samples {
        let name = format!("sample.{extension}");
        folder.eval(&format!("save({value}, \"{name}\")")).succeeds();
        assert!(!fuzz_file(&name, &folder.read(&name), "x", 500).is_empty(), "no change to {name} was accepted");
    }
}

#[test]
fn the_dialects_of_edge_lists() {
    let samples = [
        "source,target,weight\n1,2,0.5\n2,3,1\n",
        "1: 2 3\n2: [1]\n",
        "[(1, 2), ('a', (0, 1))]",
        "1 -- 2 {}\n2-3\n",
        "3 2\n1 2\n2 3\n",
    ];
    for text in samples {
        let extensions = ["txt", "neighbors", "named", "weighted", "pairs", "counted", "links", "columns", "adjacency"];
        let accepted = extensions.map(|extension| fuzz_file(&format!("list.{extension}"), text, "x", 200).len());
        assert!(accepted.iter().sum::<usize>() > 0, "no change to {text} was accepted");
    }
}

#[test]
fn the_certificate_checker() {
    let (mut accepted, files) = (0, files_in("tests/fixtures/format-1/certificates", "json"));
    for file in &files {
        accepted += fuzz_file("proof.json", &std::fs::read_to_string(file).unwrap(), "x", 300).len();
    }
    assert!(accepted > 0 && accepted < cases(300).count() * files.len() / 2, "{accepted} were accepted");
}
