//! The checker in Python, which was written from the specification.

use crate::support::{BINARY, Folder, has, root, scale};

#[test]
fn both_checkers_agree_on_true_and_altered_certificates() {
    if has("python3") {
        let script = root().join("checker/compare.py");
        let report = Folder::new().tool("python3", &["-B", script.to_str().unwrap(), BINARY, &scale().to_string()]);
        assert!(!report.succeeds().is_empty());
    }
}

#[test]
fn the_second_checker_is_short_and_says_what_it_does_not_check() {
    let (folder, checker) = (Folder::new(), root().join("checker/check_game.py"));
    assert!(std::fs::read_to_string(&checker).unwrap().lines().count() <= 500);
    folder.eval(r#"save(solve(strong(fano)), "game.json"); save(partition(skolem(4)), "other.json")"#).succeeds();
    if has("python3") {
        // Without its site packages, Python has only the standard library.
        let check = |file: &str| folder.tool("python3", &["-I", "-S", checker.to_str().unwrap(), file]);
        assert!(check("game.json").succeeds().starts_with("game.json: verified: First wins"));
        let other = check("other.json");
        assert!(other.status == 3 && other.output.contains("not checked"), "{other:?}");
    }
}
