//! Imports point one way.

use std::path::{Path, PathBuf};

use crate::support::root;

/// Each folder of `src`, and what it may import. `main.rs` holds `repl` and `lsp` to the public API.
const LAYERS: [(&str, &str); 14] = [
    ("budget", ""),
    ("model", "budget"),
    ("certify", "budget model"),
    ("solve", "budget model"),
    ("render", "budget model"),
    ("syntax", "budget model"),
    ("formats", "budget model certify"),
    ("state", "budget model formats"),
    ("eval", "budget model certify render formats state syntax"),
    ("games", "budget model certify solve render state eval"),
    ("sweep", "budget model formats state eval"),
    ("builtins", "budget model certify solve render syntax formats state eval games sweep"),
    ("interpreter", "budget model solve render syntax formats state eval games builtins"),
    ("cli", "budget model formats state eval builtins interpreter repl lsp"),
];

fn sources(path: &Path) -> Vec<PathBuf> {
    path.read_dir().map_or_else(
        |_| vec![path.to_owned()],
        |entries| entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
    )
}

#[test]
fn each_layer_imports_only_those_below() {
    let src = root().join("src");
    let is_test =
        |file: &Path| file.ends_with("tests.rs") || file.parent().is_some_and(|folder| folder.ends_with("tests"));
    let is_a_front_end = |file: &Path| ["repl", "lsp"].iter().any(|folder| file.starts_with(src.join(folder)));
    let is_exempt = |file: &Path| file.parent() == Some(&src) || is_test(file) || is_a_front_end(file);
    for file in sources(&src).iter().filter(|file| !is_exempt(file)) {
        let (layer, allowed) =
            LAYERS.iter().find(|(layer, _)| file.starts_with(src.join(layer))).expect("a new folder needs a layer");

        let text = std::fs::read_to_string(file).unwrap();
        for path in text.split("crate::").skip(1) {
            let imported = path.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
            assert!(
                imported == *layer || allowed.split_whitespace().any(|name| name == imported),
                "{} imports `{imported}`",
                file.display()
            );
        }
        let depth = file.strip_prefix(&src).unwrap().components().count() - usize::from(file.ends_with("mod.rs"));
        assert!(!text.contains(&"super::".repeat(depth)), "{} leaves its layer through `super`", file.display());
    }
}
