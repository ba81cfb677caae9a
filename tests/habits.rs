//! Lines from Python, Haskell and Sage. Each is an error whose hint has a line that does what was meant.

use couplet::{Interpreter, Options};

const SETUP: &str = "let xs = [3, 1, 2]; let x = 5; let r = (row: xs)\n";

#[test]
fn the_corrected_line_gives_what_the_habit_means() {
    let cases = [
        ("xs[-1]", "last(xs)", "2"),
        ("1 + r.row[-2]", "1 + r.row[count(r.row) - 2]", "2"),
        ("len(xs) + len([])", "count(xs) + count([])", "3"),
        ("[i for i in range(len(xs))]", "[i for i in 0..<count(xs)]", "[0, 1, 2]"),
        ("sum(range(1, x))", "sum(1..<x)", "10"),
        ("range(9, 0, -4)", "", "[9, 5, 1]"),
        ("x += 1; x", "let x = x + 1; x", "6"),
        ("x *= 1 + 1; x", "let x = x * (1 + 1); x", "10"),
        ("map(xs, lambda n: n ** 2)", "map(xs, n -> n^2)", "[9, 1, 4]"),
        ("fold(xs, 0, lambda a, b: a + b)", "fold(xs, 0, (a, b) -> a + b)", "6"),
        ("def f(n, k=2): return n * k; f(3)", "fn f(n, k: 2) = n * k; f(3)", "6"),
        ("if x < 0 then 0 elif x < 9 then 1 else 2", "if x < 0 then 0 else if x < 9 then 1 else 2", "1"),
        ("True and not False", "true and not false", "true"),
        ("match x > 1 { True -> 1, False -> 0 }", "match x > 1 { true -> 1, false -> 0 }", "1"),
        ("2 ** 10", "2^10", "1024"),
        ("xs[1:]", "xs[1..]", "[1, 2]"),
        ("xs[:-1] ++ xs[::-1] ++ xs[0:1]", "", "[3, 1, 2, 1, 3, 3]"),
        ("[x | x <- xs]", "[x for x in xs]", "[3, 1, 2]"),
        ("[(a, b) | a <- xs, b <- [1..2], a < b]", "[(a, b) for a in xs for b in [1..2] if a < b]", "[(1, 2)]"),
        ("{n | n in xs, n > 1}", "{n for n in xs if n > 1}", "{2, 3}"),
        ("[n if n > 1 else 0 for n in xs]", "[if n > 1 then n else 0 for n in xs]", "[3, 0, 2]"),
        ("for i, n in enumerate(xs[:1]): print(f'{i}: {n}')", "", "0: 3"),
        ("let [a, *b] = xs; max(*b)", "let [a, ...b] = xs; max(...b)", "2"),
        ("match x { 5 => \"len(x) ** 2\" }", "match x { 5 -> \"len(x) ** 2\" }", "\"len(x) ** 2\""),
        ("{x | x in xs and x > 1}", "{x for x in xs if x > 1}", "{2, 3}"),
        ("{**{1: 2}, 3: int(\"4\")}", "{...{1: 2}, 3: number(\"4\")}", "{1: 2, 3: 4}"),
        ("count(Partitions(x))", "count(integer_partitions(x))", "7"),
    ];
    for (habit, expected, printed) in cases {
        let mut interpreter = Interpreter::new(Options::default());
        let hint = interpreter.capture(&format!("{SETUP}{habit}")).expect_err(habit).diagnostic().hint.expect(habit);
        let (_, corrected) = hint.split_once("\ncorrected: ").unwrap_or_else(|| panic!("{habit} has only {hint}"));
        assert!(expected.is_empty() || corrected == expected, "{habit} became {corrected}");
        assert_eq!(interpreter.capture(&format!("{SETUP}{corrected}")).expect(corrected).trim_end(), printed);
    }
}

#[test]
fn a_name_of_the_users_is_not_corrected() {
    let error = Interpreter::new(Options::default()).capture("fn len(x) = 1\nlen(True)").unwrap_err();
    assert!(error.diagnostic().hint.unwrap().ends_with("corrected: len(true)"));
}
