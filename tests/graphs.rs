//! Games on graphs and families of graphs, as far as they need files, limits or several runs.

use crate::support::{Folder, eval};

#[test]
fn a_list_that_is_too_long_is_refused_with_its_size() {
    eval("spanning_trees(complete_graph(10)).edges").fails(1, "too many to list: there are 100000000");
    eval("pairing(hamilton_cycles(complete_graph(30))).exists").fails(1, "about 4.4 * 10^30");
    eval("minimal_sets(1..100, s -> count(s) >= 50).edges").fails(1, "too many to list");
    eval("winner(strong(perfect_matchings(complete_graph(40))))").fails(3, "too many to list");
}

#[test]
fn printing_a_defined_board_or_its_game_lists_nothing() {
    let code = "let h = hamilton_cycles(complete_graph(30)); count(h.vertices)
        after(waiter_client(h), [{{0, 1}, {0, 2}}]); h";
    let printed = eval(code).succeeds();
    assert!(
        printed.starts_with("435\nthe Waiter-Client game on the Hamilton cycles of a graph with 30 vertices"),
        "{printed}"
    );
    let board = printed.lines().last().unwrap();
    assert_eq!(eval(&format!("{board} == hamilton_cycles(complete_graph(30))")).succeeds(), "true\n");
}

#[test]
fn a_faulty_test_is_an_error_wherever_it_is_run() {
    eval("minimal_sets(1..4, s -> sum(s) == 6)").fails(1, "but false of the larger set");
    eval("minimal_sets(1..4, sum)").fails(1, "to give true or false");
    let late = "let h = minimal_sets(1..40, s -> if s == {1, 2} then error(\"no pair\") else {1, 2} <= s)";
    for question in [
        "h.edges",
        "winner(maker_breaker(h))",
        "{h, hypergraph([], vertices: 1..40)}",
        "sweep([h], h -> count(h.edges) > 0)",
    ] {
        eval(&format!("{late}; {question}")).fails(1, "no pair");
    }
    assert_eq!(eval(&format!("{late}; try h.edges else 7")).succeeds(), "7\n");
}

/// `trace` shows which cases a run computes.
#[test]
fn shares_of_a_family_add_up_to_one_sweep() {
    for code in [
        "sweep(trees(17), t -> count(t.edges) == trace(16))",
        "sweep(graphs(8), g -> trace(1) > 0 and not isomorphic(g, hypercube_graph(3)))",
        "sum(i * n for (i, (_, n)) in enumerate(tabulate(hypergraphs(6, 3), h -> trace(count(h.edges)))))",
    ] {
        let (folder, whole) = (Folder::new(), Folder::new().run(&["--threads", "1", "-e", code]));
        let (cases, mut computed) = (whole.errors.lines().count(), 0);
        for share in ["1/3", "3/3"] {
            computed +=
                folder.run(&["--state", "st", "--threads", "1", "--shard", share, "-e", code]).errors.lines().count();
        }
        let merged = folder.run(&["--state", "st", "--threads", "3", "-e", code]);
        assert!(merged.errors.lines().count() < cases / 2 && computed > cases / 2, "{code}");
        assert_eq!(merged.succeeds(), whole.output, "{code}");
        let again = folder.run(&["--state", "st", "-e", code]);
        assert!(again.errors.lines().count() <= 1 && again.output == whole.output, "{code}");
    }
}

#[test]
fn a_counterexample_in_a_family_with_blocks_has_its_place_in_the_list() {
    let code = "let all = list(trees(15)); let result = sweep(trees(15), t -> t != all[6000])
        (result.checked, result.counterexample == all[6000])";
    assert_eq!(eval(code).succeeds(), "(6001, true)\n");
}

#[test]
fn a_game_on_the_edges_of_a_graph_is_drawn_as_that_graph() {
    let folder = Folder::new();
    folder
        .eval("save(after(maker_breaker(spanning_trees(complete_graph(20))), [{0, 1}, {2, 3}]), \"g.svg\")")
        .succeeds();
    assert_eq!(folder.read("g.svg").matches("dasharray").count(), 1 + 1, "an edge and the legend");
}
