//! Figures, plots, tables and outlines as files.

use crate::support::{Folder, eval, files_in, has, root};

const HOSTILE: &str = r#"let label = "<b>&amp; \\input x_1 | *a* $5 [u](v) 100%""#;

/// The SVG of a value.
#[track_caller]
fn drawn(code: &str) -> String {
    let folder = Folder::new();
    folder.eval(&format!("save({code}, \"f.svg\")")).succeeds();
    folder.read("f.svg")
}

/// The tags of one name, each as its text up to the next tag.
fn tags<'a>(svg: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    svg.split('<').filter(move |tag| tag.strip_prefix(name).is_some_and(|rest| rest.starts_with(' ')))
}

fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
    tag.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap()
}

fn place(tag: &str, names: [&str; 2]) -> [f64; 2] {
    names.map(|name| attribute(tag, name).parse().unwrap())
}

fn words(svg: &str) -> Vec<&str> {
    tags(svg, "text").map(|tag| tag.split_once('>').unwrap().1.trim()).collect()
}

fn corners(tag: &str) -> Vec<[f64; 2]> {
    let corner = |pair: &str| <[&str; 2]>::from(pair.split_once(',').unwrap()).map(|length| length.parse().unwrap());
    attribute(tag, "points").split(' ').map(corner).collect()
}

#[track_caller]
fn typeset(folder: &Folder, file: &str) -> String {
    folder.tool("pdflatex", &["-halt-on-error", "-no-shell-escape", file]).succeeds()
}

#[test]
fn the_gallery_is_current_and_complete() {
    let (folder, page) = (Folder::new(), std::fs::read_to_string(root().join("docs/figures.md")).unwrap());
    let report = folder.run(&[root().join("examples/figures.cpl").to_str().unwrap()]).succeeds();
    let figures = files_in("docs/figures", "svg");
    assert_eq!(report.lines().count(), figures.len());
    for figure in figures {
        let name = figure.file_name().unwrap().to_str().unwrap();
        let is_current = folder.read(name) == std::fs::read_to_string(&figure).unwrap();
        assert!(is_current, "run examples/figures.cpl in docs/figures to draw {name} again");
        assert!(page.contains(&format!("(figures/{name})")), "the gallery lacks {name}");
    }
}

#[test]
fn every_figure_of_the_gallery_is_valid_tikz() {
    let folder = Folder::new();
    let report = folder.run(&[root().join("examples/figures.cpl").to_str().unwrap(), "tikz"]).succeeds();
    if has("pdflatex") {
        let inputs: String = report.lines().map(|line| line.replace("drew ", "\\input{") + "}\\par\n").collect();
        let preamble = "\\documentclass{article}\\usepackage{standalone,tikz}\\begin{document}";
        typeset(folder.write("all.tex", format!("{preamble}\n{inputs}\\end{{document}}")), "all.tex");
    }
}

#[test]
fn the_note_has_two_pages_and_a_certificate() {
    let (folder, note) = (Folder::new(), root().join("examples/note"));
    folder.run(&[note.join("note.cpl").to_str().unwrap()]).succeeds();
    assert!(folder.read("theorem.tex").starts_with("Maker wins"));
    folder.run(&["verify", "proof.json"]).succeeds();
    if has("pdflatex") {
        let log = typeset(folder.write("note.tex", std::fs::read(note.join("note.tex")).unwrap()), "note.tex");
        assert!(log.contains("(2 pages") && !log.contains("Overfull"), "{log}");
    }
}

#[test]
fn a_board_shows_each_winning_set_unless_they_are_rows() {
    let dots = |code: &str| tags(&drawn(code), "circle").count().to_string() + "\n";
    assert_eq!(dots("seven_tile(8)"), eval("sum(count(edge) for edge in seven_tile(8).edges)").succeeds());
    assert_eq!(dots("mnk(5, 5, 4)"), "0\n");
    assert!(words(&drawn("box(polyomino([(0, 0), (0, 1), (1, 0)]), 9)")).contains(&"with all translates that fit"));
    assert!(words(&drawn("hex(6)")).iter().any(|text| text.contains("more winning sets")));
}

#[test]
fn hexagons_touch_along_the_third_direction_of_their_board() {
    for slope in [1, -1] {
        let board = format!("box(lattice([(1, 0), (0, 1), (1, {slope})], length: 3, layout: \"hex\"), 3)");
        let svg = drawn(&format!("after(strong({board}), [(1, 1), (2, {})])", 1 + slope));
        let stones: Vec<_> = tags(&svg, "circle").map(|tag| place(tag, ["cx", "cy"])).collect();
        assert!(((stones[0][0] - stones[1][0]).hypot(stones[0][1] - stones[1][1]) - 32.0).abs() < 0.01);
    }
}

#[test]
fn a_lost_position_has_no_best_move_to_show() {
    let diamonds =
        |moves: &str| drawn(&format!("solve(after(maker_breaker(tictactoe), {moves}))")).matches("#e69f00").count();
    assert_eq!((diamonds("[(1, 1)]"), diamonds("[(1, 1), (0, 0)]") > 0), (0, true));
}

#[test]
fn stones_have_the_numbers_of_their_moves() {
    let on_stones = |code: &str| {
        let svg = drawn(code);
        let inside = |tag: &&str| {
            let [x, y] = place(tag, ["x", "y"]);
            tags(&svg, "circle").map(|stone| place(stone, ["cx", "cy"])).any(|at| at[0] == x && (at[1] - y).abs() < 6.0)
        };
        tags(&svg, "text").filter(inside).map(|tag| tag.split_once('>').unwrap().1.trim()).collect::<String>()
    };
    assert_eq!(on_stones("after(after(strong(tictactoe), [(2, 2), (0, 0)]), [(1, 1)])"), "231");
    assert_eq!(on_stones("after(given(strong(tictactoe), {First: [(0, 0)], Second: [(0, 1)]}), [(1, 1)])"), "1");
    assert_eq!(
        on_stones("after(chooser_picker(tictactoe), [{(0, 1), (2, 2)}, (0, 1), {(0, 0), (1, 1)}, (1, 1)])"),
        "2121"
    );
    assert_eq!(on_stones("after(maker_breaker(in_a_row(5)), [(3, 3), (0, 0)])"), "21");
}

#[test]
fn a_game_on_the_edges_of_a_graph_is_that_graph() {
    let svg = drawn("after(maker_breaker(cliques(5, 3)), [{1, 2}, {3, 4}, {1, 3}])");
    // The legend has one more line for each player.
    let lines = |color: &str| tags(&svg, "polyline").filter(|tag| attribute(tag, "stroke") == color).count();
    assert_eq!([lines("#0072b2"), lines("#d55e00"), lines("#b0b0b0")], [3, 2, 7]);
    let petersen = "hypergraph([{a, b} for a in subsets(1..5, 2) for b in subsets(1..5, 2) if a & b == {}])";
    assert_eq!(tags(&drawn(petersen), "polyline").count(), 15);
}

#[test]
fn the_ends_of_a_path_are_marked_and_an_offer_is_no_best_move() {
    assert_eq!(tags(&drawn("maker_breaker(paths(grid_graph(3, 3), (0, 0), (1, 2)))"), "polygon").count(), 2);
    assert!(!drawn("after(chooser_picker(tictactoe), [{(0, 0), (1, 1)}])").contains("#e69f00"));
}

#[test]
fn the_verdict_on_a_board_that_is_no_grid_lists_no_edges() {
    for question in ["solve(maker_breaker(cliques(8, 4)))", "solve(maker_breaker(cliques(12, 5)), timeout: 0)"] {
        assert_eq!(eval(question).output.lines().count(), 2, "{question}");
    }
}

#[test]
fn a_tree_has_levels_and_the_arcs_of_a_game_point_down() {
    let tree = drawn("hypergraph({n, n // 2} for n in 2..15)");
    let heights: Vec<f64> = tags(&tree, "circle").map(|tag| place(tag, ["cx", "cy"])[1]).collect();
    assert_eq!(heights.chunk_by(|a, b| a == b).map(<[f64]>::len).collect::<Vec<_>>(), [1, 2, 4, 8]);
    let graph = drawn("game_graph(nim([1, 2, 3]))");
    let arcs: Vec<_> = tags(&graph, "polyline").map(corners).collect();
    assert_eq!(format!("{}\n", arcs.len()), eval("count(game_graph(nim([1, 2, 3])).edges)").succeeds());
    assert!(arcs.iter().all(|arc| arc.is_sorted_by(|a, b| a[1] <= b[1])));
    eval("save(game_graph(strong(tictactoe)), \"g.svg\")").fails(1, ".dot");
}

#[test]
fn long_labels_become_numbers_and_a_solid_is_no_strip() {
    let slides = drawn("slide_graph(up_to_symmetry(pairings(in_a_row(7, directions: 3), period: 6)))");
    assert!(words(&slides).iter().all(|text| text.parse::<usize>().is_ok()));
    let [width, height] = place(tags(&drawn("cube(5, 3)"), "svg").next().unwrap(), ["width", "height"]);
    assert!(width < 2.0 * height);
}

#[test]
fn the_fano_plane_has_six_lines_and_a_circle() {
    let svg = drawn("fano");
    assert_eq!((tags(&svg, "polyline").count(), tags(&svg, "circle").count()), (6, 7 + 1));
}

/// Whether a point lies in a convex polygon.
fn is_inside([x, y]: [f64; 2], polygon: &[[f64; 2]]) -> bool {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    sides.into_iter().all(|(a, b)| (b[0] - a[0]) * (y - a[1]) >= (b[1] - a[1]) * (x - a[0]))
}

#[test]
fn each_region_holds_exactly_the_vertices_of_its_edge() {
    let mut with_regions = 0;
    for seed in 1..=15 {
        let board = format!("random_hypergraph(7, 3, {}, seed: {seed})", 3 + seed % 2);
        let svg = drawn(&board);
        let points: Vec<_> = tags(&svg, "circle").map(|tag| place(tag, ["cx", "cy"])).collect();
        let members = |region: Vec<[f64; 2]>| (0..7).filter(|&vertex| is_inside(points[vertex], &region)).collect();
        let regions: Vec<Vec<usize>> = tags(&svg, "polygon").map(corners).map(members).collect();
        if !regions.is_empty() {
            let edges =
                format!("let b = {board}; b.edges == {{{{list(b.vertices)[i] for i in r}} for r in {regions:?}}}");
            assert_eq!(eval(&edges).succeeds(), "true\n", "{board}");
            with_regions += 1;
        }
    }
    assert!(with_regions > 5);
}

#[test]
fn move_values_save_as_their_board_until_they_are_changed() {
    let folder = Folder::new();
    folder
        .eval("let v = move_values(maker_breaker(hex(3))); for f in [\"v.svg\", \"v.tex\", \"v.csv\"] { save(v, f) }")
        .succeeds();
    let count = |letter: &str| words(&folder.read("v.svg")).iter().filter(|text| **text == letter).count();
    // The legend has each letter once more.
    assert_eq!((count("M"), count("B")), (5 + 1, 4 + 1));
    assert!(folder.read("v.tex").contains("tikzpicture") && folder.read("v.csv").lines().count() == 10);
    eval("save(move_values(strong(tictactoe)) | {(0, 0): First}, \"v.svg\")").fails(1, "something to draw");
}

#[test]
fn a_plot_has_round_ticks_and_its_points_where_they_say() {
    let svg = drawn("plot([(1, 10), (2, 35), (4, 20)], kind: \"points\")");
    assert_eq!(words(&svg), ["10", "15", "20", "25", "30", "35", "1", "2", "3", "4"]);
    let tick = |text: &str, axis: &str| {
        let tag = tags(&svg, "text").find(|tag| tag.split_once('>').unwrap().1.trim() == text).unwrap();
        attribute(tag, axis).parse::<f64>().unwrap()
    };
    for (point, (x, y)) in tags(&svg, "circle").zip([("1", "10"), ("2", "35"), ("4", "20")]) {
        let at = place(point, ["cx", "cy"]);
        assert!(at[0] == tick(x, "x") && (at[1] - tick(y, "y")).abs() < 5.0);
    }
    assert!(words(&drawn("plot(tabulate(1..400, n -> n!), log: true)")).contains(&"10⁸⁰⁰"));
}

#[test]
fn a_large_plot_is_a_small_file_that_keeps_its_extremes() {
    for kind in ["line", "points", "bars"] {
        let svg =
            drawn(&format!("plot([if n == 31_415 then 1000 else n * n % 499 for n in 0..<100_000], kind: \"{kind}\")"));
        let inked =
            ["polyline", "polygon"].into_iter().flat_map(|name| tags(&svg, name)).filter(|tag| tag.contains("#0072b2"));
        let top = inked.flat_map(corners).map(|[_, y]| y).fold(f64::MAX, f64::min);
        assert!(svg.len() < 2_000_000 && top.abs() < 0.1, "{kind}: {} bytes, {top}", svg.len());
    }
    assert!(drawn("plot(tabulate(cartesian(1..300, 1..300), (a, b) -> a * b % 7))").len() < 2_000_000);
}

#[test]
fn an_unknown_value_is_shown_as_unknown() {
    let table = "tabulate(cartesian([1], [2, 10^30]), (m, n) -> count(i for i in 1..n), each_timeout: 0.2)";
    assert!(eval(&format!("grid({table})")).output.ends_with("unknown\n"));
    assert!(eval(&format!("plot({table})")).output.contains("?: unknown"));
    let numbers = "tabulate([2, 10^30], n -> count(i for i in 1..n), each_timeout: 0.2)";
    assert!(eval(&format!("plot({numbers})")).output.contains("left out: 1 unknown value"));
}

#[test]
fn a_merged_block_does_not_hide_an_unknown_value() {
    let table = r#"[((m, n), if (m, n) == (7, 7) then "unknown" else false) for m in 1..100 for n in 1..100]"#;
    let output = eval(&format!("plot({table})")).output;
    assert!(output.lines().any(|line| line.trim_start().starts_with("7 │fff?f")), "{output}");
    assert!(output.contains("2 by 2 cells, or unknown if any of them is"));
}

#[test]
fn a_field_may_have_the_default_name_of_a_column() {
    assert!(eval("grid([(x: 1, y: 2, z: 3)])").output.ends_with("1 | 3\n"));
    eval("grid(tabulate(1..2, n -> (a: n, b: 2)))").fails(1, "for each pair");
    let output = eval("plot([(x: 1, value: 2), (x: 2, value: 3)])").output;
    assert!(output.starts_with("value\n") && output.ends_with(" x\n"), "{output}");
}

#[test]
fn a_long_string_is_cut_off_and_stays_text() {
    let title = "a \"b\" é ".repeat(30);
    let output = eval(&format!("plot([1, 2], title: {title:?})")).output;
    // The limit of 160 bytes falls inside a letter.
    assert_eq!(output.lines().next().unwrap(), format!("{}…", &title[..159]));
}

#[test]
fn a_two_way_table_is_written_in_each_format() {
    let folder = Folder::new();
    let table = r#"grid({(1, 1): 1, (1, 2): -1/2, (2, 2): tex("$k^2$")}, corner: "m")"#;
    folder.eval(&format!(r#"for f in ["t.csv", "t.md", "t.tex"] {{ save({table}, f) }}"#)).succeeds();
    assert_eq!(folder.read("t.csv"), "m,1,2\n1,1,'-1/2\n2,,$k^2$\n");
    assert_eq!(folder.read("t.md"), "| m | 1 | 2 |\n| --: | --: | --- |\n| 1 | 1 | -1/2 |\n| 2 |  | \\$k\\^2\\$ |\n");
    assert!(
        folder
            .read("t.tex")
            .contains("{r|rl}\n\\hline\nm & $1$ & $2$ \\\\\n\\hline\n$1$ & $1$ & $-1/2$ \\\\\n$2$ &  & $k^2$ \\\\")
    );
}

#[test]
fn titles_cells_and_moves_stay_text() {
    let folder = Folder::new();
    let code = r#"
        let p = plot({label: 1}, title: label, x_label: label, y_label: label)
        let t = grid({(label, label): label}, corner: label)
        let s = strategy(maker_breaker(hypergraph([{label, 1}, {label, 2}])))
        let g = game_graph(game(start: label, moves: at -> if at == label then [0] else []))
        for (name, value) in [("p", p), ("t", t), ("s", s), ("g", g)] {
            save(value, name ++ ".svg"); save(value, name ++ ".tex")
        }
        save(t, "t.md"); save(s, "s.md"); save(s, "s.dot")"#;
    folder.eval(&format!("{HOSTILE}{code}")).succeeds();
    for name in ["p", "t", "s", "g"] {
        let (svg, tex) = (folder.read(&format!("{name}.svg")), folder.read(&format!("{name}.tex")));
        assert!(svg.contains("&lt;b&gt;&amp;amp;") && !svg.contains("<b>") && !tex.contains("\\input"), "{name}");
    }
    let escaped = r"x\_1 \| \*a\* \$5 \[u\](v)";
    assert!(
        ["t.md", "s.md"]
            .iter()
            .all(|file| folder.read(file).contains(escaped) && folder.read(file).contains(r"\<b\>\&amp;"))
    );
    if has("dot") {
        assert!(folder.tool("dot", &["-Tsvg", "s.dot"]).succeeds().contains("&lt;b&gt;&amp;amp;"));
    }
    if has("pdflatex") {
        let preamble = "\\documentclass{article}\\usepackage{standalone,tikz}\\begin{document}";
        typeset(
            folder.write(
                "all.tex",
                format!("{preamble}\\input{{p}}\\input{{t}}\\input{{s}}\\input{{g}}\\end{{document}}"),
            ),
            "all.tex",
        );
    }
}

#[test]
fn a_long_outline_prints_its_top_levels_and_saves_whole() {
    let folder = Folder::new();
    let printed = folder.eval("let s = strategy(chooser_picker(tictactoe)); save(s, \"s.md\"); s.size; s").succeeds();
    let size: usize = printed.lines().next().unwrap().parse().unwrap();
    let shown = printed.matches(". If ").count();
    assert!(shown > 0 && shown <= 60 && printed.contains(&format!("and {} more cases", size - shown)), "{printed}");
    assert_eq!(folder.read("s.md").matches("- **").count(), size);
}

#[test]
fn bad_questions_about_strategies_and_plots_say_why() {
    for (code, words) in [
        ("strategy(maker_breaker(tictactoe), player: Breaker)", "because Maker wins"),
        ("strategy(nim([1]), player: Maker)", "not a player"),
        ("strategy(maker_breaker(in_a_row(3)))", "finite"),
        ("reply(strategy(nim([1, 2])), [{* 1, 1 *}])", "Second's turn"),
        ("reply(strategy(nim([1, 2])), [{* 0, 2 *}, {* 0, 1 *}])", "move 1 of this strategy"),
        ("reply(strategy(nim([1, 2])), [5])", "not a legal move"),
        (
            "strategy(game(start: 7, moves: n -> max(n - 2, 0)..<n, canonical: n -> n % 3, repetition: Draw))",
            "no symmetry",
        ),
        ("save(move_values(chooser_picker(fano)), \"f.svg\")", "these moves are sets"),
        ("plot([])", "no numbers"),
        ("plot([1, \"a\"])", "needs numbers"),
        ("plot([10^400])", "log: true"),
        ("plot([0, 1], log: true)", "no place for 0"),
        ("plot([1], kind: \"pie\")", "no kind of plot"),
        ("grid([1, 2])", "for each pair"),
        ("grid([((1, 1), 1), ((1, 1), 2)])", "two values for (1, 1)"),
    ] {
        eval(code).fails(1, words);
    }
}
