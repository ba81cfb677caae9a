//! The examples in the README and the manual, and the generated reference.
//!
//! A `couplet` block is a transcript with `>>>`, or a file whose first line is `# NAME.cpl`. A `console` block
//! is commands after `$` with what they print. The blocks of a page share a folder, and its transcripts share
//! their definitions.

use std::path::Path;

use crate::support::{BINARY, Folder, files_in, root, run};

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Returns the number of blocks that were run.
fn check(page: &str) -> usize {
    let (folder, mut transcript) = (Folder::new(), String::new());
    for block in blocks(page, "couplet") {
        match block.lines().next().and_then(|line| line.strip_prefix("# ")) {
            Some(name) => {
                folder.write(name, block);
            }
            None => transcript.extend(block.lines().map(|line| format!("## {line}\n"))),
        }
    }
    folder.write("page.cpl", transcript + "let page = 0\n").run(&["test", "page.cpl"]).succeeds();
    let search_path = format!("PATH={}:$PATH", Path::new(BINARY).parent().unwrap().display());
    for exchange in blocks(page, "console").flat_map(|block| block.strip_prefix("$ ").unwrap().split("\n$ ")) {
        let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let ran = folder.tool("sh", &["-c", &format!("{search_path}; {command} 2>&1")]);
        assert_eq!(ran.output.trim_end(), expected.trim_end(), "{command}");
    }
    blocks(page, "couplet").chain(blocks(page, "console")).count()
}

fn pages() -> impl Iterator<Item = (std::path::PathBuf, String)> {
    files_in("docs", "md")
        .into_iter()
        .chain(files_in("docs/format", "md"))
        .chain([root().join("README.md")])
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
}

#[test]
fn every_example_prints_what_the_page_says() {
    assert!(pages().map(|(_, page)| check(&page)).sum::<usize>() > 20);
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages().filter(|(path, _)| !path.ends_with("reference.md")) {
        for target in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(path.parent().unwrap().join(target).exists(), "{} links to {target}", path.display());
        }
    }
}

#[test]
fn the_reference_is_current() {
    let page = std::fs::read_to_string(root().join("docs/reference.md")).unwrap();
    assert!(page == run(&["doc"]).succeeds(), "write it again with `cargo run -- doc > docs/reference.md`");
}
