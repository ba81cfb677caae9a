//! Every shipped function with extreme arguments. The functions come from their declarations, so a new one is
//! covered at once. `COUPLET_TEST_SCALE=50` tries every extreme value that each parameter takes.

use fastrand::Rng;

use crate::support::{Entry, functions, hurried, scale};
use crate::watch::{all_keep_to_their_limits, alone};

const CALLS_OF_EACH: u64 = 3;

/// A small value of each type, which shows whether a parameter takes that type, and extreme values of it.
const KINDS: &[(&str, &[&str])] = &[
    ("8", &["40", "1000", "30_000", "10^6", "3 * 10^7", "2^32 - 1", "2^63 - 1", "2^(2^25) - 1", "3^400_000 + 2"]),
    ("-3", &["-2^63", "1 - 2^(2^25)"]),
    ("1/2", &["(2^(2^24) + 1) / 2^(2^23)"]),
    ("\"ab\"", &["fold(1..25, \"ab\", (text, _) -> text ++ text)"]),
    ("(2, 2)", &["(3000, 3000)", "(2^32 - 1, 2^32 - 1)", "(1, 10^7)", "(2^63 - 1, 2)"]),
    (
        "[1, 2, 3]",
        &[
            "1..30",
            "1..10^4",
            "1..2 * 10^7",
            "1..10^18",
            "list(1..2 * 10^6)",
            "{* 1^^(10^15), 2 *}",
            "(n for n in 1..10^18)",
        ],
    ),
    ("[1, 3, 5]", &["[2^(2^24) + n for n in 1..9]", "[2^61, -2^61, 2^61 - 1]"]),
    (
        "[[1, 2], [2, 1]]",
        &[SHARED, "[[i * j for j in 1..40] for i in 1..40]", "subsets(1..60, 30)", "[(1..10^6), (2..10^6)]"],
    ),
    ("[(1, 0), (0, 1)]", &["[(1, n) for n in 1..3000]", "[(2^30, 1), (1, 2^30)]", "[(2^63 - 1, 1), (-2^63, 0)]"]),
    ("[[(0, 0), (0, 1)]]", &["[[(x, y) for x in 0..300 for y in 0..300]]", "[[(0, 0), (-2^30, 2^30)]]"]),
    ("{1: 2}", &["{n: n for n in 1..300_000}"]),
    (
        "(x -> x)",
        &["(x -> count(n for n in 1..10^18))", "(x -> list(1..10^6))", "(x -> do { let s = SHARED; s == SHARED })"],
    ),
    ("(x -> [])", &["(x -> [(x,)])", "(x -> 1..10^7)", "(x -> {* []^^(10^30) *})"]),
    ("tictactoe", BOARDS),
    ("path_graph(3)", GRAPHS),
    ("in_a_row(3)", LATTICES),
    ("strong(tictactoe)", POSITIONAL_GAMES),
    ("nim([1, 2])", RULE_GAMES),
    ("starting(domineering(2, 2), Left)", PARTIZAN_GAMES),
    ("short_game(\"1|0\")", SHORT_GAMES),
    ("\"2|1\"", &[NESTED_NOTATION, "join([\"+-{n}/1024\" for n in 1..5_000], \"+\")", "\"*99999+(0||0|-1)\""]),
    (
        "{(0, 0), (0, 1)}",
        &["set(cartesian(0..999, 0..999))", "{(2 * n, 0) for n in 1..10^6}", "{(2^63 - 1, -2^63), (0, 0)}"],
    ),
    ("[\"xo\"]", &["[join([\"xo\" for _ in 1..500], \"\") for _ in 1..1_000]"]),
    ("\"T.F\"", &["join([\"TTFF.\" for _ in 1..10^5], \"\")", "join([\"T.\" for _ in 1..10^6], \"\")"]),
    ("skolem(4)", DIFFERENCES),
    ("variables(2)[0]", POLYNOMIALS),
    ("[{(0, 0), (0, 1)}]", &["[{(0, 0), (2^30, -2^30)}]", "[{(3 * n, 0), (3 * n, 1)} for n in 1..50_000]"]),
    (
        "pairings(mnk(1, 3, 3))",
        &[
            "pairings(in_a_row(9), period: 16)",
            "pairings(hypergraph([{1..200}]))",
            "colorings(mnk(40, 40, 9))",
            "plays(strong(mnk(30, 30, 5)))",
            "positions(strong(hypergraph([{1..300}])))",
        ],
    ),
];

/// Two halves that are one value, 60 levels deep.
const SHARED: &str = "fold(1..60, [1], (half, _) -> [half, half])";

const BOARDS: &[&str] = &[
    "box(in_a_row(2, directions: 1), (16_000, 1))",
    "box(in_a_row(2, directions: 1), (2_400, 1))",
    "mnk(200, 200, 5)",
    "mnk(19, 19, 7)",
    "hypergraph([{1..100_000}])",
    "hypergraph([{1..4_000}, {2..4_001}])",
    "hypergraph([{1, 2}], vertices: 1..14_000)",
    "hypergraph(subsets(1..60, 3))",
    "complete_graph(90)",
    "hamilton_cycles(grid_graph(9, 10))",
    "minimal_sets(1..40, s -> sum(s) > 400)",
];

const GRAPHS: &[&str] = &[
    "box(in_a_row(2, directions: 1), (100_000, 1))",
    "complete_graph(300)",
    "grid_graph(100, 100)",
    "star_graph(20_000)",
    "random_hypergraph(200, 500, 2, seed: 1)",
];

const LATTICES: &[&str] = &[
    "in_a_row(20_000)",
    "in_a_row(7)",
    "in_a_row(300)",
    "lattice(shapes: [[(0, 0), (10_000, 10_000)]])",
    "lattice(shapes: [[(0, 0), (2^30, -2^30), (1, 0)]])",
    "lattice(shapes: [[(x, y) for x in 0..99 for y in 0..99]])",
    "lattice(primitive_vectors(5, 1), length: 300)",
    "lattice([tuple(1 for _ in 1..64)], length: 3)",
];

const POSITIONAL_GAMES: &[&str] = &[
    "avoidance(box(in_a_row(2, directions: 1), (16_000, 1)))",
    "strong(mnk(120, 120, 6))",
    "strong(mnk(15, 15, 5))",
    "maker_breaker(mnk(64, 64, 7), bias: (2^32 - 1, 2^32 - 1), first: Breaker)",
    "maker_breaker(hypergraph(subsets(1..60, 3)), bias: (1, 9))",
    "maker_breaker(hypergraph([{2 * i, 2 * i + 1, 2 * i + 3} for i in 1..7_000]))",
    "avoider_enforcer(hypergraph([{1..4_000}, {2..4_001}]))",
    "chooser_picker(mnk(100, 100, 9))",
    "picker_chooser(mnk(30, 30, 5))",
    "waiter_client(mnk(60, 60, 9), bias: 5)",
    "client_waiter(mnk(15, 15, 5), bias: 2^32 - 1)",
    "client_waiter(mnk(20, 20, 4), bias: 3, monotone: false)",
    "avoider_enforcer(mnk(50, 50, 7), monotone: true)",
    "scoring(strong(mnk(60, 60, 3), bias: (2, 2), opening: 2^32 - 1))",
    "maker_breaker(hamilton_cycles(complete_graph(60)))",
    "maker_breaker(paths(grid_graph(150, 150), (70, 70), (70, 71)))",
    "avoider_enforcer(dominating_sets(grid_graph(50, 50)))",
    "given(chooser_picker(in_a_row(9)), {Chooser: [(2^30, 0), (-2^30, 2^30)]})",
    "race(mnk(100, 100, 7), mnk(100, 100, 3))",
    "up_to_symmetry(strong(hypergraph([{1..2_000}])))",
    "maker_breaker(lattice(shapes: [[(0, 0), (10_000, 10_000)]]))",
    "maker_breaker(in_a_row(2_000), bias: (2, 1))",
    "maker_breaker(lattice(primitive_vectors(5, 1), length: 9))",
];

const RULE_GAMES: &[&str] = &[
    "game(start: 0, moves: n -> [n + 1])",
    "game(start: 2, moves: n -> [n * n, n * n + 1])",
    "nim([10^7])",
    "nim(1..3_000)",
    "misere(nim(1..30))",
    "chocolate(300, 300)",
    "game(parts: {* 3^^(10^15) *}, moves: n -> [[k] for k in 0..<n])",
    "game(start: 3_000, moves: n -> if n == 0 then [] else {* (n - 1)^^(3^100_000) *})",
    "subtraction(1..3, 200_000)",
];

const PARTIZAN_GAMES: &[&str] = &[
    "starting(domineering(9, 9), Left)",
    "starting(domineering(300, 300), Right)",
    "starting(partizan(start: 0, left: n -> [n + 1], right: n -> [n + 2]), Left)",
    "starting(partizan(start: 10^7, left: n -> 0..<n, right: n -> 1..<n), Left)",
    "starting(partizan(parts: {* 9^^(10^15) *}, left: n -> [[k] for k in 0..<n], right: _ -> [[]]), Left)",
    "starting(snort(grid_graph(30, 30)) - nim([10^6]), Right)",
    "starting(short_game(\"*4000000000\") + domineering(2, 2), Left)",
];

const SHORT_GAMES: &[&str] = &[
    "short_game(\"^1000000000*4000000000\")",
    "short_game(\"*4000000000\")",
    "sum(short_game(\"+-{3^n}\") for n in 1..60)",
    "short_game(left: [2^(2^24)], right: [1 / 2^(2^24)])",
    "fold(1..100_000, 0, (game, n) -> short_game(left: [n], right: [game - n]))",
];

const NESTED_NOTATION: &str = "join([\"(\" for _ in 1..10^6], \"\")";

const DIFFERENCES: &[&str] = &[
    "skolem(10^6)",
    "skolem(40)",
    "differences([1, 3], modulo: 2^62)",
    "differences([1, 3], modulo: 2 * 10^7)",
    "differences(1..200_000, modulo: 400_001)",
    "differences([2 * n + 1 for n in 1..30_000], modulo: 60_000)",
    "differences([(1, n) for n in 1..18], modulo: (2, 18))",
    "differences([2^61, -2^61], on: [-2^61, 0, 1, 2^61])",
    "differences(1..60, modulo: 2^40, on: 1..120)",
    "langford(26)",
    "skolem(3_000, size: 3)",
    "langford(35, size: 3)",
    "patterns([{0, 1, 3} for _ in 1..300_000], modulo: 10^6)",
    "patterns([{0..4_000}, {0..<5_000}], modulo: 9_001)",
    "patterns([{0, 2^61}], on: [-2^61, 0, 2^61])",
];

const POLYNOMIALS: &[&str] = &[
    "(sum(variables(2)) + 1)^(10^9)",
    "(2^(2^20) * variables(2)[0] + 3)^1_000",
    "do { let [a, b] = variables(2); product(a + n * b + 1 for n in 1..20_000) }",
    "do { let x = variables(30); product(x[j] - x[i] for j in 0..<30 for i in 0..<j) }",
    "sum(variables(50_000))",
];

/// Each parameter of a function, with each extreme value of a type that it takes.
fn extremes_for(function: &Entry) -> Vec<(&str, &'static str)> {
    let mut interpreter = hurried();
    interpreter
        .capture(&format!("let real = {}; fn save(value, path) = none; fn trace(x) = x", function.name()))
        .unwrap();
    let mut extremes = Vec::new();
    for parameter in function.parameters().into_iter().filter(|name| !name.ends_with("timeout")) {
        for (small, values) in KINDS {
            // These two must not run in this process.
            let outcome = match function.name() {
                "save" | "trace" => Ok(String::new()),
                _ => interpreter.capture(&function.example_with(&[(parameter, small)])),
            };
            if !outcome.is_err_and(|error| {
                ["expected", "is not data", "cannot combine", "cannot order"]
                    .iter()
                    .any(|words| error.to_string().contains(words))
            }) {
                extremes.extend(values.iter().map(|value| (parameter, *value)));
            }
        }
    }
    extremes
}

#[test]
fn no_function_panics_or_overruns() {
    let (_turn, mut programs) = (alone(), Vec::new());
    let wanted = std::env::var("COUPLET_TEST_FUNCTIONS").unwrap_or_default();
    for (function, seed) in functions()
        .iter()
        .zip(1..)
        .filter(|(function, _)| wanted.is_empty() || wanted.split(',').any(|name| name == function.name()))
    {
        let (mut rng, mut extremes) = (Rng::with_seed(seed), extremes_for(function));
        assert!(!extremes.is_empty(), "no extreme value fits `{}`; add one", function.heading);
        rng.shuffle(&mut extremes);
        let program = |changes: &[(&str, &str)]| {
            format!("let real = {}\n{}", function.name(), function.example_with(changes).replace("SHARED", SHARED))
        };
        for (index, &first) in extremes.iter().enumerate().take((CALLS_OF_EACH * scale()) as usize) {
            programs.push(program(&[first]));
            // Now and then two parameters are extreme at once.
            let second = extremes[rng.usize(..extremes.len())];
            if index % 3 == 0 && second.0 != first.0 {
                programs.push(program(&[first, second]));
            }
        }
    }
    all_keep_to_their_limits(programs);
}

#[test]
fn no_format_panics_or_overruns() {
    let (_turn, mut programs, mut rng) = (alone(), Vec::new(), Rng::with_seed(1));
    let listed = crate::support::eval("load(\"file.unknown\")").errors;
    let formats = listed.split("are ").last().unwrap().trim().split(", ");
    let tables = [
        "list(1..3 * 10^6)",
        "[(a: n, b: \"x\") for n in 1..500_000]",
        "[SHARED]",
        "[sum(short_game(\"+-{3^n}\") for n in 1..60)]",
        "[2^(2^25) - 1]",
        "[fold(1..30, [1], (half, _) -> [half, half])]",
    ];
    let answers = [
        "solve(maker_breaker(mnk(7, 7, 5)))",
        "partition(skolem(10^5))",
        "partition(differences(1..14, modulo: 28))",
        "pairing(in_a_row(9), period: 400, timeout: 0)",
        "placement(mnk(30, 30, 7), 8, timeout: 0)",
    ];
    let figures = [
        "plot(1..2 * 10^6, kind: \"points\")",
        "grid([((m, n), m) for m in 1..1_000 for n in 1..1_000])",
        "strategy(subtraction({1, 2}, 30_000))",
        "game_graph(nim([9, 10, 11]))",
    ];
    let mut values = [BOARDS, POSITIONAL_GAMES, DIFFERENCES, &tables, &answers, &figures].concat();
    for format in formats {
        rng.shuffle(&mut values);
        for value in values.iter().take(scale() as usize) {
            programs
                .push(format!("save({value}, \"f.{format}\"); kind(load(\"f.{format}\"))").replace("SHARED", SHARED));
        }
        programs.push(format!("load(\"/dev/zero\", format: \"{format}\")"));
    }
    all_keep_to_their_limits(programs);
}

#[test]
fn operators_and_known_cases_keep_to_their_limits() {
    let _turn = alone();
    let programs = [
        "solve(maker_breaker(lattice(shapes: [[(0, 0), (10000, 10000)]])))",
        "solve(avoidance(path_graph(16000)))",
        "blocked(in_a_row(20000), ([(0, 0)], [(1, 0)]))",
        "copies(grid_graph(5, 5), random_hypergraph(200, 900, 2, seed: 1)).edges",
        "hamilton_cycles(graph_product(petersen, star_graph(9))).edges",
        "perfect_matchings(complete_graph(300)) == hamilton_paths(complete_graph(300))",
        "dominating_sets(star_graph(20_000)).edges",
        "transversals(spanning_trees(grid_graph(60, 60))).edges",
        "cycles(grid_graph(200, 200)).edges",
        "[count(graphs(60)), count(hypergraphs(22, 4, edges: 3_000))]",
        "list(graphs(20))",
        "list(trees(1_000))",
        "sweep(hypergraphs(22, 4), h -> true)",
        "SHARED == SHARED",
        "{SHARED: 1}",
        "memo fn f(x) = 1; f(SHARED)",
        "\"{SHARED}\"",
        "-fold(1..60, (1,), (half, _) -> (half, half))",
        "print(fold(1..60, [x -> x], (half, _) -> [half, half]))",
        "3^(4 * 10^7)",
        "(2^(2^25) - 1) // (2^(2^24) - 3)",
        "(2^(2^24) - 1) / (2^(2^23) - 3)",
        "2^(2^25) - 1",
        "(3 * 10^6)!",
        "[(n, n) for n in 1..10^12]",
        "{n for n in 1..10^12}",
        "fold(1..40, [1], (list, _) -> list ++ list)",
        "let text = fold(1..26, \"a\", (text, _) -> text ++ text); [text ++ \"b\" for _ in 1..100]",
        "[2^(2^25) + n for n in 1..10^6]",
        "match (n for n in 1..10^18) { [..., z] -> z }",
        "[...1..9 * 10^7, ...1..9 * 10^7]",
        "max(...1..9 * 10^7)",
        "fn again(n) = try again(n + 1) else again(n + 1); again(0)",
        "for n in iterate(0, abs) while true { none }",
        "shuffled([1], seed: SHARED)",
        "determinant([[(i^j + j) % 1009 for j in 1..700] for i in 1..700])",
        "let x = variables(400); determinant([x[20 * i..<20 * i + 20] for i in 0..<20]).terms",
        "(sum(variables(40))^40).terms",
        "sum(variables(9))^20 + 1",
        "fold(1..60, sum(variables(2)), (p, _) -> p * p + 1)",
        "let x = variables(16); coefficient(product((a - b)^4 for [a, b] in map(subsets(x, 2), list)), [30 for _ in x])",
        "guess_recurrence([n^n % 1_000_003 for n in 1..3_000], degree: 30)",
        "count(vector_classes(12, modulo: 24, dimension: 6))",
        "extension(in_a_row(9), [{(0, 0), (1, 0)}, {(10^6, 10^6), (10^6, 10^6 + 1)}]).unique",
        "save(game_graph(subtraction(1..8, 480)), \"g.svg\")",
        "save(random_hypergraph(500, 4_900, 2, seed: 1), \"g.svg\")",
        "save(given(strong(cliques(100, 2)), {First: [{1, 2}]}), \"g.tex\")",
        "save(torus(in_a_row(7), 60), \"g.svg\")",
        "save(hypergraph([tuples(0..99, 2), [(0, 0), (1, 1)]]), \"g.svg\")",
        "save(strategy(subtraction({1, 2}, 10^6)), \"s.tex\")",
        "plot([((n, n), n) for n in 1..3_000])",
        "save(plot([((n, n), n) for n in 1..3_000]), \"p.svg\")",
        "grid([((n, n), n) for n in 1..3_000])",
        "save(grid({(1, 1): SHARED}), \"t.md\")",
        "plot({SHARED: 1})",
        "fn deep(n) = [deep(n + 1), list(1..1000)]; deep(0)",
    ];
    all_keep_to_their_limits(programs.map(|code| code.replace("SHARED", SHARED)).into());
}
