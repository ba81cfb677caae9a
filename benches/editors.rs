//! The language server's time from a change to its diagnostics. The target is 50 ms for 2,000 lines.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::json;

use crate::support::{couplet_with, heading};

const LINES: usize = 2_000;
const RUNS: usize = 21;

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start() -> Self {
        let mut process = couplet_with(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut server = Self { process, output };
        server.exchange(Request::new(1.into(), "initialize".to_owned(), json!({ "capabilities": {} })));
        server.send(Notification::new("initialized".to_owned(), json!({})));
        server
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.process.stdin.as_mut().unwrap()).unwrap();
    }

    fn exchange(&mut self, message: impl Into<Message>) -> Message {
        self.send(message);
        Message::read(&mut self.output).unwrap().unwrap()
    }

    /// The number of diagnostics for a text, and the milliseconds until they came.
    fn diagnose(&mut self, text: &str) -> (usize, f64) {
        let document = json!({ "uri": "untitled:large", "version": 1 });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        let start = Instant::now();
        let Message::Notification(note) = self.exchange(Notification::new("textDocument/didChange".to_owned(), change))
        else {
            panic!("no diagnostics came");
        };
        (note.params["diagnostics"].as_array().unwrap().len(), start.elapsed().as_secs_f64() * 1e3)
    }
}

/// Whole copies of some code, with at least `LINES` lines in all. A comment on each line makes the copies differ.
fn repeated(code: &str) -> String {
    let copies = code.repeat(LINES.div_ceil(code.lines().count()));
    copies.lines().enumerate().map(|(number, line)| format!("{line} #{number}\n")).collect()
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn run() {
    let examples = repeated(concat!(
        include_str!("../examples/connect_four.cpl"),
        include_str!("../examples/packing/regions.cpl"),
        include_str!("../examples/seating_couples.cpl"),
        include_str!("../examples/no_strategy.cpl"),
    ));
    let function = |n| format!("fn f{n}(xs, k: {n}) = sum(x * k + gcd(x, {n}) for x in xs if x % 3 != 0 and x > k)\n");
    let dense: String = (0..LINES).map(function).collect();
    let misspelt = dense.replace("gcd(", "gdc(");
    let half_typed = |text: &str| {
        let middle = text[text.len() / 2..].find("\nfn ").unwrap() + text.len() / 2;
        format!("{}\nlet typed = max(1, \n{}", &text[..middle], &text[middle..])
    };
    heading(&["File", "kB", "Diagnostics", "On opening, ms", "After a change, ms"]);
    for (name, text) in [
        ("the examples, repeated", examples.clone()),
        ("the same with a half-typed line", half_typed(&examples)),
        ("a function on every line", dense.clone()),
        ("the same with a half-typed line", half_typed(&dense)),
        ("the same with a misspelt name on every line", misspelt),
    ] {
        let (mut opening, mut typing, mut diagnostics) = (Vec::new(), Vec::new(), 0);
        for _ in 0..RUNS {
            let mut server = Server::start();
            opening.push(server.diagnose(&text).1);
            let (count, milliseconds) = server.diagnose(&format!("let changed = 1\n{text}"));
            typing.push(milliseconds);
            diagnostics = count;
            server.process.wait().unwrap();
        }
        let (size, opening, typing) = (text.len() / 1000, median(opening), median(typing));
        println!("| {name} | {size} | {diagnostics} | {opening:.0} | {typing:.0} |");
    }
}
