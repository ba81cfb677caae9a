//! `couplet fmt`. The formatter's own tests have the random programs.

use couplet::{Interpreter, Options};

use crate::support::{Folder, finish, root, run};

fn formatted(code: &str) -> String {
    Interpreter::new(Options::default()).format("code", code).unwrap()
}

#[test]
fn the_library_and_the_examples_are_formatted() {
    let [stdlib, examples] = ["stdlib", "examples"].map(|folder| root().join(folder).display().to_string());
    assert_eq!(run(&["fmt", "--check", &stdlib, &examples]).succeeds(), "");
}

#[test]
fn the_layout_is_the_documented_one() {
    let long = "a".repeat(60);
    for (written, expected) in [
        ("", String::new()),
        ("\n\n  # only a comment  \n\n", "# only a comment\n".to_owned()),
        ("let(a,b)=(1/2,1 / 2);- a^ - 2 ..< b!", "let (a, b) = (1/2, 1 / 2)\n-a^-2..<b!\n".to_owned()),
        ("[1 .. n+1, 1..n+1, 1 .. n]", "[1 .. n + 1, 1..n + 1, 1..n]\n".to_owned()),
        ("[(1,),(1),(1,2,),{*1^^2*},{ : }]", "[(1,), (1), (1, 2), {* 1^^2 *}, {:}]\n".to_owned()),
        ("## Doc.\n\n\n\nfn f( ){1}", "## Doc.\n\nfn f() { 1 }\n".to_owned()),
        ("f(a # one\n,b # two\n)", "f(\n  a,  # one\n  b,  # two\n)\n".to_owned()),
        ("[[1,0],\n[0,1]]", "[\n  [1, 0],\n  [0, 1],\n]\n".to_owned()),
        ("xs\n|>f|>g", "xs\n  |> f\n  |> g\n".to_owned()),
        ("map(xs,x->do{let y=x;y})", "map(xs, x -> do {\n  let y = x\n  y\n})\n".to_owned()),
        (&format!("let {long} = f({long})"), format!("let {long} =\n  f({long})\n")),
        (&format!("if c then {long} else {long}"), format!("if c then {long}\nelse {long}\n")),
        (&format!("[{long} for x in {long} if x]"), format!("[\n  {long}\n  for x in {long} if x\n]\n")),
    ] {
        assert_eq!(formatted(written), expected);
    }
}

#[test]
fn a_file_that_does_not_parse_is_left_untouched_and_the_others_are_formatted() {
    let folder = Folder::new();
    folder.write("a.cpl", "let  x = (1").write("b.cpl", "fn  f(x)").write("c.cpl", "let  x = 1");
    assert_eq!(folder.run(&["fmt", "--check", "c.cpl"]).status, 1);
    assert_eq!(folder.read("c.cpl"), "let  x = 1");
    let ran = folder.run(&["fmt", "."]).fails(1, "never closed").fails(1, "has no body");
    assert_eq!(ran.output, "formatted c.cpl\n");
    assert_eq!(["a.cpl", "b.cpl", "c.cpl"].map(|name| folder.read(name)), ["let  x = (1", "fn  f(x)", "let x = 1\n"]);
}

#[test]
fn a_file_from_windows_counts_as_the_clean_one() {
    let folder = Folder::new();
    folder.write("tidy.cpl", "\u{feff}let Δ = 1\r\n").write("untidy.cpl", "\u{feff}let Δ=1\r\n");
    assert_eq!(folder.run(&["fmt", "."]).succeeds(), "formatted untidy.cpl\n");
    assert_eq!([folder.read("tidy.cpl"), folder.read("untidy.cpl")], ["\u{feff}let Δ = 1\r\n", "let Δ = 1\n"]);
}

#[test]
fn standard_input_goes_to_standard_output_with_its_strings_whole() {
    let ran = finish(&mut Folder::new().command(&["fmt", "-"]), "[ \"\u{1b}\u{202e}\" ]");
    assert_eq!(ran.succeeds(), "[\"\u{1b}\u{202e}\"]\n");
}

#[test]
fn the_deepest_and_longest_code_is_formatted() {
    let deep = ["f(".repeat(250), "1".to_owned(), ")".repeat(250)].concat();
    for code in [deep, "x -> ".repeat(1_500) + "x", format!("[{}]", "1, ".repeat(50_000))] {
        let once = formatted(&code);
        assert!(once.lines().count() > 1 && formatted(&once) == once);
    }
}

#[test]
fn the_names_of_the_commands_stay_arguments_of_code() {
    assert_eq!(run(&["-e", "args", "fmt", "lsp"]).succeeds(), "[\"fmt\", \"lsp\"]\n");
    assert_eq!(run(&["lsp", "-e", "args"]).succeeds(), "[\"lsp\"]\n");
}
