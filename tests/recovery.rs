//! What `try` must not catch, and what must not be kept after it has caught something.

use crate::support::{Folder, eval, run};

const ENDLESS: &str = "count(n for n in 1..10^18)";
const UNKNOWN: &str = "winner(strong(mnk(15, 15, 5)), timeout: 0)";

#[test]
fn the_limits_of_the_run_are_never_caught() {
    for tried in [
        ENDLESS,
        "winner(strong(mnk(15, 15, 5)))",
        &format!("sweep(1..4, _ -> try {ENDLESS} > 0 else true)"),
        "3^(4 * 10^7)",
    ] {
        let ran = run(&["--timeout", "0.3", "-e", &format!("try try {tried} else \"caught\"")]).fails(3, "time limit");
        assert_eq!(ran.output, "", "{tried}");
    }
    assert_eq!(
        run(&["--memory", "200M", "-e", "try count(list(1..9 * 10^7)) else 0"]).fails(3, "memory limit").output,
        ""
    );
}

#[test]
fn a_time_limit_around_a_try_is_not_caught_by_it() {
    let sweep = format!("sweep(1..2, _ -> try {ENDLESS} > 0 else true, each_timeout: 0.05)");
    assert_eq!(eval(&format!("let s = {sweep}; (s.known, count(s.undecided))")).succeeds(), "(false, 2)\n");
    let game = format!("game(start: 1, moves: n -> try [{ENDLESS}] else [])");
    assert_eq!(eval(&format!("solve({game}, timeout: 0.05).known")).succeeds(), "false\n");
}

#[test]
fn a_caught_unknown_is_not_memoised_but_a_caught_mistake_is() {
    let calls = |setup: &str, tried: &str| {
        let code =
            format!("{setup}\nmemo fn f(n) = try do {{ trace(n); {tried} }} else 0\nmemo fn g(n) = f(n)\ng(1) + g(1)");
        let ran = eval(&code);
        assert_eq!((ran.status, ran.output.as_str()), (0, "0\n"), "{code}");
        ran.errors.lines().count()
    };
    assert_eq!(calls("", "1 / 0"), 1);
    assert_eq!(calls("", UNKNOWN), 2);
    assert_eq!(calls("", "count((k for k in 1..10^18), timeout: 0.01)"), 2);
    assert_eq!(calls("let earlier = solve(strong(mnk(15, 15, 5)), timeout: 0)", "earlier.winner"), 2);
    assert_eq!(calls("fn down(n) = down(n) + 1", "down(0)"), 2);
}

#[test]
fn the_rules_of_a_game_that_caught_an_unknown_leave_nothing_in_the_shared_table() {
    let rules = format!(
        "fn heap(n) = game(start: n, moves: k -> if k == 0 then [] else [try do {{ trace(k); {UNKNOWN} }} else 0])"
    );
    let lines = |asked: &str| eval(&format!("{rules}\n{asked}")).errors.lines().count();
    assert_eq!(lines("grundy(heap(1)); grundy(heap(1))"), 2 * lines("grundy(heap(1))"));
}

#[test]
fn a_case_that_caught_an_unknown_or_a_missing_file_is_not_recorded() {
    let folder = Folder::new();
    let case = format!(
        "match trace(n) {{ 1 -> try 1 / 0 else 0, 2 -> try {UNKNOWN} else 0, 3 -> try load(\"late.json\") else 0 }}"
    );
    folder.write("job.cpl", format!("print(tabulate(1..3, n -> {case}))"));
    let run = || {
        let ran = folder.run(&["--state", "state", "--threads", "1", "job.cpl"]);
        (ran.output, ran.errors)
    };
    assert_eq!(run(), ("[(1, 0), (2, 0), (3, 0)]\n".into(), "1\n2\n3\n".into()));
    folder.write("late.json", "7");
    assert_eq!(run(), ("[(1, 0), (2, 0), (3, 7)]\n".into(), "2\n3\n".into()));
}

#[test]
fn a_later_sweep_follows_what_an_earlier_try_gave() {
    let folder = Folder::new();
    folder.write("job.cpl", "let size = try load(\"size.json\") else 0\nprint(tabulate([1], n -> n + size))");
    assert_eq!(folder.run(&["--state", "state", "job.cpl"]).succeeds(), "[(1, 1)]\n");
    assert_eq!(folder.write("size.json", "5").run(&["--state", "state", "job.cpl"]).succeeds(), "[(1, 6)]\n");
}

#[test]
fn a_state_folder_tells_apart_two_slices_that_start_together() {
    let folder = Folder::new();
    let setup = "let xs = [1..400]; let start = xs[..<try load(\"a.json\") else 300]";
    folder.write("job.cpl", format!("{setup}\nprint(tabulate([0], n -> n + count(xs) + count(start)))"));
    assert_eq!(folder.run(&["--state", "state", "job.cpl"]).succeeds(), "[(0, 700)]\n");
    assert_eq!(folder.write("a.json", "200").run(&["--state", "state", "job.cpl"]).succeeds(), "[(0, 600)]\n");
}

#[test]
fn a_share_ends_inside_a_try() {
    let folder = Folder::new();
    folder.write("job.cpl", "let t = try tabulate(1..100, abs) else trace(\"caught\")\nprint(count(t))");
    let ran = folder.run(&["--state", "state", "--shard", "1/2", "job.cpl"]);
    assert!(ran.status == 0 && !ran.errors.contains("caught"), "{ran:?}");
    assert_eq!(folder.run(&["--state", "state", "job.cpl"]).succeeds(), "100\n");
}
