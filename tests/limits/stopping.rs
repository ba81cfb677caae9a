//! `timeout:` ends one question, and its work ends with it.

use std::time::{Duration, Instant};

use couplet::{Interpreter, Options};

use crate::support::{Folder, run};
use crate::watch::alone;

const ENDLESS: &str = "game(start: 0, moves: n -> [n + 1])";
const HARD: &str = "maker_breaker(mnk(12, 12, 6))";

/// The time that all threads of this process have spent on the processor, in hundredths of a second.
fn processor_time() -> u64 {
    let status = std::fs::read_to_string("/proc/self/stat").unwrap();
    status.rsplit(") ").next().unwrap().split(' ').skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

#[test]
fn work_that_is_given_up_leaves_the_processor() {
    let _turn = alone();
    let mut options = Options::default();
    options.timeout = Some(Duration::from_millis(200));
    let mut interpreter = Interpreter::new(options);
    for code in [
        "3^(4 * 10^7)",
        "factor((2^127 - 1) * (2^89 - 1))",
        "is_prime(2^86243 - 1)",
        "count(symmetries(hypergraph([{1..14000}])))",
        "sorted(list(1..10^6), by: n -> n * n % 1000003)",
        "do { fn nest() = fold(1..60, [1], (half, _) -> [half, half]); nest() == nest() }",
    ] {
        assert_eq!(
            interpreter.capture(&format!("kind([{code} for _ in 1..100])")).unwrap_err().exit_status(),
            3,
            "{code}"
        );
    }
    let before = processor_time();
    std::thread::sleep(Duration::from_millis(500));
    assert!(processor_time() - before < 10);
    assert_eq!(interpreter.capture("1 + 1").unwrap(), "2\n");
}

#[test]
fn every_question_that_searches_takes_a_timeout() {
    let _turn = alone();
    let questions = [
        ("best_moves", HARD),
        ("duration", HARD),
        ("main_line", HARD),
        ("move_values", HARD),
        ("strategy", HARD),
        ("strategy", ENDLESS),
        ("grundy", ENDLESS),
        ("lengths", ENDLESS),
        ("results", ENDLESS),
        ("odds", ENDLESS),
        ("no_strategy", ENDLESS),
        ("game_graph", ENDLESS),
        ("plays", ENDLESS),
        ("positions", ENDLESS),
        ("endings", ENDLESS),
        ("partitions", "skolem(40)"),
        ("pairings", "in_a_row(9), period: 24"),
        ("colorings", "mnk(30, 30, 9)"),
        ("symmetries", "hypergraph([{1..3000}])"),
        ("blocking_power", "in_a_row(9), 20"),
        ("permanent", "[[i + j for i in 1..50] for j in 1..50]"),
        ("factor", "(2^127 - 1) * (2^89 - 1)"),
        ("divisors", "36!"),
        ("coefficient", "sum(variables(40))^120, [3 for _ in 1..40]"),
        ("guess_recurrence", "[n^n % 1_000_003 for n in 1..3_000], degree: 30"),
        ("vector_classes", "9, modulo: 18, dimension: 3"),
    ];
    for (name, arguments) in questions {
        // The run's limit is the later one, so it shows a question that ignores its own.
        let code = format!(
            "count([x for x in [{name}({arguments}, timeout: 0.2)] for y in (if kind(x) == \"family\" then [count(x)] else [x])])"
        );
        run(&["--timeout", "20", "-e", &code]).fails(3, "the search reached its time limit");
    }
    run(&["--timeout", "20", "-e", &format!("count(plays({ENDLESS}), timeout: 0.2)")]).fails(3, "the search reached");
    let orbits = format!("count(up_to_symmetry(positions({HARD}, timeout: 0.2)))");
    run(&["--timeout", "20", "-e", &orbits]).fails(3, "the search reached");
}

#[test]
fn a_second_search_keeps_to_the_limit_of_the_first() {
    let (_turn, folder) = (alone(), Folder::new());
    // Maker wins at once, but whether his other moves win too is a hard question.
    let answer = "solve(maker_breaker(hypergraph(mnk(12, 12, 6).edges | {{(20, 20)}})), timeout: 0.5)";
    let ran = folder.run(&["--timeout", "20", "-e", &format!("let a = {answer}; a.winner; save(a, \"a.svg\")")]);
    assert_eq!(ran.fails(3, "a second search, for the best moves").output, "Maker\n");

    // All plays have one length, which the parts show at once, but the best move needs every whole position.
    let slow = "solve(misere(game(parts: [1 for _ in 1..40] ++ list(2..60), moves: n -> if n > 0 then [[n - 1]] else [])), timeout: 0.5)";
    folder.run(&["--timeout", "60", "-e", &format!("{slow}.move")]).fails(3, "a second search, for a best move");
    let json = folder.run(&["--json", "--timeout", "60", "-e", slow]);
    assert!(
        json.errors.contains("`move` is left out")
            && json.output.contains("\"winner\"")
            && !json.output.contains("\"move\""),
        "{json:?}"
    );
}

#[test]
fn an_interruption_ends_a_comparison_in_a_library() {
    let _turn = alone();
    let options = Options::default();
    let (budget, mut interpreter) = (options.budget.clone(), Interpreter::new(options));
    let start = Instant::now();
    let error = std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(200));
            budget.interrupt();
        });
        interpreter.capture("fn nest() = fold(1..60, [1], (half, _) -> [half, half]); nest() == nest()").unwrap_err()
    });
    assert!(error.exit_status() == 130 && start.elapsed() < Duration::from_secs(10));
}

#[test]
fn many_threads_fit_in_a_small_address_space() {
    let _turn = alone();
    let script = r#"ulimit -v 700000; exec "$0" --threads 64 -e 'sweep(1..10^5, n -> n > 0).holds; fn f(n) = if n == 0 then 0 else 1 + f(n - 1); f(100000); [(n, n) for n in 1..10^12]'"#;
    let ran = Folder::new().tool("sh", &["-c", script, crate::support::BINARY]);
    assert_eq!(ran.fails(3, "memory limit").output, "true\n100000\n");
}
