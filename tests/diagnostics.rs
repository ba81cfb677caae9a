//! Errors as the user sees them.

use couplet::{Interpreter, Options};

use crate::support::{Folder, eval, files_in};

/// Each file of `tests/failing` holds programs parted by blank lines, and has one snapshot.
#[test]
fn failing_programs_get_these_messages() {
    for file in files_in("tests/failing", "txt") {
        let report = |program: &str| {
            let error = Interpreter::new(Options::default()).capture(program).expect_err(program).render(false);
            assert!(error.contains("[<code>:"), "the error of `{program}` has no place:\n{error}");
            error
        };
        let reports: Vec<_> = std::fs::read_to_string(&file).unwrap().trim_end().split("\n\n").map(report).collect();
        insta::assert_snapshot!(file.file_stem().unwrap().to_str().unwrap(), reports.join("\n"));
    }
}

#[test]
fn an_error_in_a_library_points_at_the_call_too() {
    let folder = Folder::new();
    folder.write("lib.cpl", "fn inner(x) = 1 / x\nfn outer(x) = inner(x)\n").write("main.cpl", "use lib\n\nouter(0)\n");
    let errors = folder.run(&["main.cpl"]).fails(1, "division by zero").errors;
    assert!(errors.contains("lib.cpl:1:15") && errors.contains("main.cpl:3:1"), "{errors}");
}

#[test]
fn deep_source_is_refused() {
    let folder = Folder::new();
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("-", ""),
        ("not ", ""),
        ("if ", ""),
        ("x -> ", ""),
        ("2^", ""),
        ("1 + ", ""),
        ("", "!"),
        ("\"{", "}\""),
        ("try ", ""),
        ("try 1 else ", ""),
        ("if try 1 else ", ""),
        ("match ", " { _ -> 1 }"),
        ("match 1 { _ -> ", " }"),
        ("[...", "]"),
    ] {
        folder.write("deep.cpl", format!("{}1{}", open.repeat(100_000), close.repeat(100_000)));
        folder.run(&["deep.cpl"]).fails(1, "nested more than");
    }
    // In these brackets a newline ends nothing.
    for (open, close) in [("(", ")"), ("1\n{", "}"), ("\"{1}{", "}\"")] {
        folder.write("deep.cpl", format!("{open}{}1{close}", "try abs\n(1) + ".repeat(100_000)));
        folder.run(&["deep.cpl"]).fails(1, "nested more than");
    }
}

#[test]
fn brackets_at_the_limit_parse_without_backtracking() {
    for (open, close) in
        [("(", ")"), ("(", ",)"), ("{", "}"), ("{1: ", "}"), ("{* ", " *}"), ("list([", "])"), ("do { ", " }")]
    {
        assert_eq!(eval(&format!("count([{}1{}])", open.repeat(120), close.repeat(120))).succeeds(), "1\n");
        eval(&format!("{}1 1{}", open.repeat(120), close.repeat(120))).fails(1, "expected");
    }
}

#[test]
fn patterns_may_be_as_deep_as_brackets_and_of_any_length() {
    let folder = Folder::new();
    let run = |code: String| folder.write("p.cpl", code).run(&["p.cpl"]);
    let nested =
        |open: &str, inner: &str, close: &str, depth| format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("[", "]"), ("(", ",)"), ("[", ", ...]")] {
        let (pattern, value) = (nested(open, "x", close, 255), nested(open, "7", &close.replace(", ...", ""), 255));
        let code = format!("let {pattern} = {value}; x; match {value} {{ {pattern} -> x, {pattern} -> 0 }}");
        assert_eq!(run(code).succeeds(), "7\n7\n");
        run(format!("let {} = 1", nested(open, "x", close, 257))).fails(1, "nested more than 256");
        run(format!("match 1 {{ {} -> 1 }}", nested(open, "x", close, 100_000))).fails(1, "nested more than 256");
    }
    let names = (0..50_000).map(|index| format!("x{index}")).collect::<Vec<_>>().join(", ");
    let code = format!("match [1..50_001] {{ [{names}] -> 0, [{names}, ...rest] -> sum([{names}]) + rest[0] }}");
    assert_eq!(run(code).succeeds(), "1250075001\n");
    let arms: String = (0..20_000).map(|n| format!("({n}, _) -> try {n} else 0\n")).collect();
    assert_eq!(run(format!("match (19_999, 0) {{\n{arms}}}")).succeeds(), "19999\n");
    assert_eq!(run(nested("try ", "7", " else 0", 1_990)).succeeds(), "7\n");
}

#[test]
fn deep_values_are_printed_compared_hashed_and_dropped() {
    let nest = "fn nest(wrap) = fold(1..400_000, 0, (x, _) -> wrap(x))\n";
    let printed =
        eval(&format!("{nest}let a = nest(x -> [x]); count({{a, nest(x -> [x])}}); count(\"{{a}}\")")).succeeds();
    assert_eq!(printed, "1\n800001\n");
    assert_eq!(
        eval(&format!("{nest}kind(nest(x -> () -> x)); kind(-nest(x -> (x,)))")).succeeds(),
        "\"function\"\n\"tuple\"\n"
    );
    eval("count(fold(1..400_000, subsets([1]), (xs, _) -> filter(xs, x -> true)))").fails(1, "recursion");
}
