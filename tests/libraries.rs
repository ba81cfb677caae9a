//! Imports, `couplet check`, `couplet test --filter` and `--profile`.

use crate::support::{Folder, root, run};

fn kit() -> Folder {
    let folder = Folder::new();
    folder
        .write("kit/shapes.cpl", "fn square(n) = n * n\nfn twice(n) = 2 * n\nlet _secret = 1")
        .write("kit/other.cpl", "use shapes\nfn twice(n) = square(n) + 1\nfn last(xs) = \"mine\"")
        .write("kit/all.cpl", "pub use shapes (square as squared)\npub use other as other")
        .write("kit/again.cpl", "pub use shapes");
    folder
}

#[test]
fn imports_select_rename_and_pass_on() {
    let folder = kit();
    assert_eq!(folder.eval("use kit.all; (squared(3), other.twice(3))").succeeds(), "(9, 10)\n");
    assert_eq!(folder.eval("use kit.all as k; (k.squared(3), k.other.twice(3))").succeeds(), "(9, 10)\n");
    assert_eq!(folder.eval("use \"kit/shapes.cpl\" (\n  twice,\n); twice(3)").succeeds(), "6\n");
    folder.eval("use kit.all; twice(1)").fails(1, "`twice` is not defined");
    folder.eval("use kit.shapes (square); twice(1)").fails(1, "add `twice` to the names");
    folder.eval("use kit.shapes (sqare)").fails(1, "did you mean `square`?");
    folder.eval("use kit.shapes (_secret)").fails(1, "is private to");
    folder.eval("use kit.other (square)").fails(1, "only `pub use` passes a name on");
    folder.eval("use kit.shapes.square").fails(1, "write `use kit.shapes (square)`");
    folder.write("kit/bad.cpl", "nothing").run(&["check", "kit"]).fails(1, "kit/bad.cpl:1");
    folder.eval("use kit.none").fails(1, "expected");
    assert_eq!(folder.eval("let pub = 1; let use = 2; pub + use").succeeds(), "3\n");
}

#[test]
fn only_the_use_of_a_name_from_two_libraries_is_warned_of() {
    let folder = kit();
    let ran = folder.eval("use kit.shapes; use kit.other; twice(3); twice(4)");
    assert_eq!((ran.status, ran.output.as_str(), ran.errors.lines().count()), (0, "10\n17\n", 1));
    assert!(ran.errors.contains("kit/shapes.cpl") && ran.errors.contains("kit/other.cpl"), "{}", ran.errors);
    for quiet in [
        "use kit.shapes; use kit.other; square(3)",
        "use kit.shapes; use kit.again; use kit.shapes; twice(3)",
        "use kit.shapes; use kit.other (last); (twice(3), last(1))",
        "use kit.shapes; use kit.other; fn twice(n) = 0; twice(3)",
        "let twice = 1; use kit.shapes; twice(3)",
    ] {
        let ran = folder.eval(quiet);
        assert_eq!((ran.status, ran.errors.as_str()), (0, ""), "{quiet}");
    }
}

/// The exit status of `couplet check`, and each of its messages after its line.
fn checked(text: &str) -> (i32, Vec<String>) {
    let ran = Folder::new().write("f.cpl", text).run(&["check", "f.cpl"]);
    let lines: Vec<&str> = ran.errors.lines().map(str::trim).collect();
    let message = |pair: &[&str]| {
        Some(format!("{} {}", pair[1].split(':').nth(1).filter(|_| pair[1].starts_with('╭'))?, pair[0]))
    };
    (ran.status, lines.windows(2).filter_map(message).collect())
}

#[test]
fn check_goes_on_after_a_syntax_error_and_blames_no_use_of_what_it_defines() {
    let text = "\
fn even(n) = n == 0 or odd(n - 1)
fn count(a, b, c) = a ** 2
fn odd(n) = n > 0 and even(n - 1)
let (low, high) = (1, 2
let table = [
1, nothing,
]
fn body(x) {
  let y = (x +
  y
}
count(low, high, body(3)) + missing
\"open
odd(1, 2)";
    let (status, messages) = checked(text);
    let expected = [
        "2 × `**` is not an operator",
        "4 × this `(` is never closed",
        "6 × `nothing` is not defined",
        "11 × `}` cannot close the `(` of line 9",
        "12 × `missing` is not defined",
        "13 × this string is not closed",
        "14 × `odd` takes 1 argument, but was given 2",
    ];
    assert_eq!((status, messages), (1, expected.map(str::to_owned).into()));
}

#[test]
fn check_warns_of_unused_lets_and_unreachable_arms() {
    let text = "\
let outside = do { let free = 1; 2 }
fn f(xs, spare) {
  let (a, b, _c) = (1, 2, 3)
  let a = a + 1
  let captured = 4
  () -> [captured for x in xs let unread = x]
}
fn g(xs) = match xs {
  [] -> 0
  [x] if x > 0 -> 1
  [x] -> 2
  [_, _, ...] -> 3
  [...all] -> 4
  (0, _) -> 5
  (0, 1) -> 6
  other -> 7
  0 -> 8
}";
    let unused = [(3, "b"), (4, "a"), (6, "unread")].map(|(line, name)| format!("{line} ⚠ `{name}` is never used"));
    let unreachable = [13, 15, 17].map(|line| format!("{line} ⚠ this arm can never be reached"));
    assert_eq!(checked(text), (0, [unused, unreachable].concat()));
}

#[test]
fn a_run_warns_of_what_may_give_a_wrong_result() {
    for (code, warning) in [
        ("match winner(maker_breaker(fano)) { First -> 1, _ -> 0 }", "takes Maker, who is from another kind of game"),
        ("match First { Second -> 1, Frist -> 0 }", "did you mean `First`?"),
        ("let limit = 3; match 4 { limit -> 0, _ -> 1 }", "write `x if x == limit`"),
        ("count([1, 2, 3][1..<-1])", "a slice with a negative end"),
        ("match Draw { First -> 1, other -> 0 }", ""),
        ("match Draw { Maker -> 1, [] -> 1, _ -> 0 }", ""),
    ] {
        let ran = run(&["-e", code]);
        assert!(
            ran.output == "0\n" && ran.errors.contains(warning) && ran.errors.is_empty() == warning.is_empty(),
            "{ran:?}"
        );
    }
}

#[test]
fn a_filter_picks_tests_by_their_titles() {
    let folder = Folder::new();
    folder
        .write("odd.cpl", "## >>> f()\n## 1\nfn f() = 1\ntest \"Odd paths\" {}\ntest \"odd cycles\" { assert false }");
    let picked = |words| folder.run(&["test", "--filter", words]);
    assert_eq!(picked("path ODD").succeeds(), "ok      odd.cpl: Odd paths\n1 passed, 0 failed\n");
    assert_eq!(picked("of f").succeeds(), "ok      odd.cpl:1: example of f\n1 passed, 0 failed\n");
    assert!(picked("odd").fails(1, "assertion failed").output.ends_with("1 passed, 1 failed\n"));
    picked("trees").fails(1, "no test");
}

#[test]
fn the_profile_names_the_function_or_the_question_that_does_not_end() {
    let endless = "fn spin(n) = count(i for i in 1..10^18)\nfn outer(n) = 1 + spin(n)\n";
    for (code, first_row) in [
        ("outer(1)", "function   spin  (-e:1)"),
        ("tabulate(1..4, outer)", "function   spin  (-e:1)"),
        ("fn ask() = winner(strong(mnk(15, 15, 5)))\nask()", "question   winner(strong(mnk(15, 15, 5)))  (-e:3)"),
    ] {
        let ran = run(&["--profile", "--timeout", "1", "-e", &format!("{endless}{code}")]).fails(3, "time limit");
        assert!(ran.errors.lines().nth(1).is_some_and(|row| row.ends_with(first_row)), "{}", ran.errors);
    }
    assert_eq!(run(&["--profile", "-e", "6 * 7"]).succeeds(), "42\n");
}

#[test]
fn the_example_library_passes_its_tests_and_its_reference_is_current() {
    let library = root().join("examples/packing");
    assert!(run(&["test", library.to_str().unwrap()]).succeeds().lines().count() > 20);
    let page = run(&["doc", library.join("games.cpl").to_str().unwrap()]).succeeds();
    let advice = "write it again with `cargo run -- doc examples/packing/games.cpl > examples/packing/README.md`";
    assert!(page == std::fs::read_to_string(library.join("README.md")).unwrap(), "{advice}");
}

#[test]
fn text_is_saved_as_it_is_and_loaded_as_people_save_it() {
    let folder = Folder::new();
    folder.eval("save(\"a\\n# b\", \"s.txt\", format: \"text\"); save([\"x\", (1, 2)], \"l.text\")").succeeds();
    assert_eq!((folder.read("s.txt").as_str(), folder.read("l.text").as_str()), ("a\n# b", "x\n(1, 2)\n"));
    let utf16: Vec<u8> = "\u{FEFF}x.\r\n.Δ\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in ["x.\n.Δ\n".into(), "\u{FEFF}x.\r\n.Δ\r\n".into(), "x.\r.Δ\r".into(), utf16] {
        assert_eq!(
            folder.write("b.txt", bytes).eval("load(\"b.txt\", format: \"text\")").succeeds(),
            "\"x.\\n.Δ\\n\"\n"
        );
    }
}
