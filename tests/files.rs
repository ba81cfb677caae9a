//! Files as people save them, figures and tables.

use crate::support::{Folder, has};

const HOSTILE: &str = r#"let labels = ["<b>&amp;", "\\input\{x\}$%_^~#", "=1+1", "\"]; x [", "Δé漢", "a\nb"]
let board = hypergraph([labels[0..2], labels[2..5], []])"#;

#[test]
fn the_usual_variants_of_a_file_read_the_same() {
    let samples = [
        ("hgr", "% a path\n2 3\n1 2\n2 3\n"),
        ("hgr", "c a path\np hs 3 2\n1 2\n2 3\n"),
        ("txt", "# a path\na b\nb c\n"),
        ("g6", "DQc\nBg\n"),
        ("pg", "#positions\na b\n#times\nt1 t2\n#blackturns\nt1\n#blackwins\na b\n"),
        ("hif.json", "{\"incidences\":\n[{\"edge\":1,\"node\":2}]}\n"),
        ("csv", "a,b\n1,x\n"),
    ];
    for (extension, clean) in samples {
        let folder = Folder::new();
        let load =
            |name: String, bytes: Vec<u8>| folder.write(&name, bytes).eval(&format!("load(\"{name}\")")).succeeds();
        let expected = load(format!("clean.{extension}"), clean.into());
        let texts = [
            format!("\u{FEFF}{clean}"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', " \n\n"),
            clean.trim_end().to_owned(),
        ];
        let separated = ["\t", ", ", ";"].map(|separator| clean.replace(' ', separator));
        let utf16 = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for variant in texts.into_iter().chain(separated).map(String::into_bytes).chain([utf16]) {
            assert_eq!(load(format!("SAVED.{}", extension.to_uppercase()), variant), expected, "{extension}");
        }
    }
}

#[test]
fn a_bad_file_is_named_with_its_line() {
    Folder::new().write("short.hgr", "3 4\n1 2\n2 3\n").eval("load(\"short.hgr\")").fails(1, "short.hgr, line 3");
    Folder::new().eval("save(fano, \"board.xyz\")").fails(1, "svg");
}

#[test]
fn a_failed_save_leaves_the_old_file() {
    let folder = Folder::new();
    folder
        .write("old.txt", "a b\n")
        .eval("save(hypergraph([{1}], vertices: 1..2), \"old.txt\")")
        .fails(1, "cannot hold");
    assert_eq!(folder.read("old.txt"), "a b\n");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn tables_are_saved_in_three_forms() {
    let folder = Folder::new();
    folder.eval(r#"let t = tabulate(2..3, n -> -n^2); save(t, "t.csv"); save(t, "t.tex"); save(t, "b.txt", format: "oeis")"#).succeeds();
    assert_eq!(folder.read("t.csv"), "x,value\n2,-4\n3,-9\n");
    assert_eq!(folder.read("b.txt"), "2 -4\n3 -9\n");
    assert!(folder.read("t.tex").contains("{rr}\n\\hline\nx & value \\\\\n\\hline\n$2$ & $-4$ \\\\\n"));
    folder.eval(r#"save([(1, 1), (3, 2)], "b.txt", format: "oeis")"#).fails(1, "rise by one");
    folder
        .eval(r#"save(tabulate([1], n -> count(i for i in 1..10^30), each_timeout: 0), "b.oeis")"#)
        .fails(3, "unknown");
}

#[test]
fn plain_data_loads_back_equal() {
    let code = r#"let x = [none, 2^80, -1/3, "é", Maker, (1,), {* 1^^2 *}, {1: {2}}, (a: 1..3), hex(2), in_a_row(3), skolem(4)]
        save(x, "x.json"); load("x.json") == x"#;
    assert_eq!(Folder::new().eval(code).succeeds(), "true\n");
}

#[test]
fn labels_stay_text() {
    let folder = Folder::new();
    folder.eval(&format!(r#"{HOSTILE}; for f in ["b.svg", "b.tex", "b.dot"] {{ save(board, f) }}; save(labels, "t.csv"); save(labels, "t.tex")"#)).succeeds();
    assert!(folder.read("b.svg").contains("&lt;b&gt;&amp;amp;") && folder.read("t.csv").contains("\n'=1+1\n"));
    assert!(["b.tex", "t.tex"].iter().all(|file| !folder.read(file).contains("\\input")));
    if has("dot") {
        let drawn = folder.tool("dot", &["-Tsvg", "b.dot"]).succeeds();
        assert!(drawn.contains("&lt;b&gt;&amp;amp;") && drawn.matches("class=\"node\"").count() == 9, "{drawn}");
    }
    if has("pdflatex") {
        folder.write("paper.tex", "\\documentclass{article}\\begin{document}\\input{t}\\end{document}");
        for file in ["b.tex", "paper.tex"] {
            folder.tool("pdflatex", &["-halt-on-error", "-no-shell-escape", file]).succeeds();
        }
    }
}
