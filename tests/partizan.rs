//! Short games outside the language: in files, in state folders, as JSON and as figures.

use crate::support::{Folder, eval, run};

/// Its notation has over 2^60 characters.
const HUGE: &str = "sum(short_game(\"+-{3^n}\") for n in 1..60)";

#[test]
fn a_value_is_saved_as_its_notation_or_else_by_its_distinct_forms() {
    let folder = Folder::new();
    folder.eval("save([short_game(\"^*\"), short_game(\"3|1\"), short_game(\"0|1\")], \"v.json\")").succeeds();
    let data = r#"[{"short_game":"^*"},{"short_game":"{3|1}"},{"number":"1/2"}]"#;
    assert_eq!(folder.read("v.json"), format!("{{\"format\":2,\"couplet\":{{\"data\":{data}}}}}\n"));
    folder.eval(&format!("save({HUGE}, \"huge.json\")")).succeeds();
    assert!(folder.read("huge.json").len() < 10_000);
    assert_eq!(folder.eval(&format!("load(\"huge.json\") == {HUGE}")).succeeds(), "true\n");
}

#[test]
fn a_stored_form_is_simplified_again_or_refused() {
    let load = |game: &str| {
        let file = format!(r#"{{"format":2,"couplet":{{"data":{{"short_game":{game}}}}}}}"#);
        Folder::new().write("v.json", file).eval("load(\"v.json\")")
    };
    assert_eq!(load(r#"[["2",2],[["0","-1"],["0"]],[["0"],[["0",1]]]]"#).succeeds(), "2^\n");
    for damaged in [r#""1|2|3""#, r#"[["0",1],[[["0",1]],[]]]"#, r#"[["*",1],[[],[]]]"#, r#"[["0",0]]"#, "[]", "7"] {
        load(damaged).fails(1, "not a stored Couplet value");
    }
}

#[test]
fn a_sweep_of_values_is_the_same_on_any_threads_and_from_its_state_folder() {
    let code = "tabulate([(m, n) for m in 1..4 for n in 1..5], (m, n) -> game_value(domineering(trace(m), n)))";
    let (folder, alone) = (Folder::new(), run(&["--threads", "1", "-e", code]).succeeds());
    assert_eq!(folder.run(&["--threads", "4", "--state", "st", "-e", code]).output, alone);
    let resumed = folder.run(&["--state", "st", "-e", code]);
    assert_eq!((resumed.output, resumed.errors), (alone, String::new()));
}

#[test]
fn json_has_the_notation() {
    let printed = run(&["--json", "-e", "[short_game(\"*1000000\"), game_value(domineering(2, 3)), outcome(0)]"]);
    assert_eq!(printed.succeeds(), "[\"*1000000\",\"{2|-1/2}\",\"Second\"]\n");
}

#[test]
fn bad_notation_is_marked_inside_its_string() {
    let errors = eval(r#"short_game("\{2|\{1|0\},x\}")"#).fails(1, "at character 10 of").errors;
    let column = |mark: char| errors.lines().skip(2).find_map(|line| line.chars().position(|letter| letter == mark));
    assert_eq!(column('x'), column('─'), "{errors}");
    for pasted in ["{1|-1}", "{2|{1|0}}", "{1/2|-2}", "{0,*|0}"] {
        eval(&format!("short_game(\"{pasted}\")")).fails(1, "write `\\{`");
    }
}

#[test]
fn a_thermograph_fits_the_terminal_and_labels_its_corners() {
    let (folder, tall) = (Folder::new(), "thermograph(short_game(\"-1/2|-3||-13/4|-11/2\"))");
    assert!(eval(tall).succeeds().lines().count() <= 22);
    folder.eval(&format!("save({tall}, \"t.svg\"); save({tall}, \"t.tikz\")")).succeeds();
    assert!(["−49/16", "−13/4", "21/16"].iter().all(|label| folder.read("t.svg").contains(label)));
    assert!(folder.read("t.tikz").contains("$-49/16$"));
}

#[test]
fn a_table_for_latex_has_its_values_as_formulas() {
    let folder = Folder::new();
    folder.eval("save([short_game(\"1v*|-1^^\"), short_game(\"^3*2\")], \"t.tex\")").succeeds();
    let formulas = [r"$\{1{\downarrow}{\ast}\mid -1{\Uparrow}\}$", r"${\uparrow}3{\ast}2$"];
    assert!(formulas.iter().all(|formula| folder.read("t.tex").contains(formula)), "{}", folder.read("t.tex"));
}
