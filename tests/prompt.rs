//! The prompt, through a real pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::support::Folder;

struct Prompt(PtySession);

impl Prompt {
    fn open(folder: &Folder, color: bool) -> Self {
        let mut command = folder.command(&[]);
        command
            .env("TERM", "xterm")
            .env("EDITOR", "sh editor")
            .env("COUPLET_HISTORY", folder.path("history"))
            .env("NO_COLOR", if color { "" } else { "1" });
        let mut prompt = Self(spawn_command(command, Some(60_000)).unwrap());
        prompt.expect(">>> ");
        prompt
    }

    /// Waits for some text, and returns what came before it.
    #[track_caller]
    fn expect(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    /// Types a line, and waits for its answer and then for the next prompt.
    #[track_caller]
    fn ask(&mut self, line: &str, answer: &str) -> String {
        self.keys(line).keys("\r").expect(answer) + &self.expect(">>> ")
    }
}

#[test]
fn unfinished_and_pasted_entries_run_whole() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    prompt.keys("sum([100,\r").expect("... ");
    prompt.ask("23])", "123\r\n");
    prompt.ask("\x1b[200~fn even(n) = n == 0 or odd(n - 1)\nfn odd(n) = n > 0 and even(n - 1)\n1..9\n  |> filter(odd)\x1b[201~", "[1, 3, 5, 7, 9]");
    prompt.ask("|> sum", "25\r\n");
    prompt.ask("let typed = 40\rlet ahead = ans + typed\rahead * 2", "130\r\n");
}

#[test]
fn tab_completes_names_fields_arguments_and_commands() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    prompt.ask("count(tictac\t.ed\t) * 111", "888\r\n");
    prompt.ask("winner(maker_breaker(fano, bia\t(1, 3)))", "Breaker\r\n");
    prompt.ask(":he\t catal\t", "Catalan number");
}

#[test]
fn errors_and_ctrl_c_keep_the_definitions() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    prompt.ask("let kept = 111; 1 / 0; let kept = 0", "division by zero");
    prompt.keys("memo fn slow(n) = count(i for i in 1..n); slow(10^30)\r").expect("working");
    prompt.keys("\x03").expect("interrupted");
    prompt.expect(">>> ");
    prompt.keys("half typed\x03").expect("\n");
    prompt.expect(">>> ");
    prompt.ask("kept * slow(5)", "555\r\n");
}

#[test]
fn history_is_saved_after_each_entry() {
    let folder = Folder::new();
    let mut first = Prompt::open(&folder, false);
    first.ask("37 * 3", "111\r\n");
    assert!(folder.read("history").contains("37 * 3"));
    Prompt::open(&folder, false).ask("\x1b[A", "111\r\n");
}

#[test]
fn commands_load_reload_time_search_and_quit() {
    let folder = Folder::new();
    folder.write("mine.cpl", "let size = 100");
    let mut prompt = Prompt::open(&folder, false);
    prompt.ask(":load mine.cpl\rsize + 1", "101\r\n");
    folder.write("mine.cpl", "let size = 200");
    prompt.ask(":reload\rsize + 1", "201\r\n");
    prompt.ask(":time 2^10", "1024\r\ntime: ");
    prompt.ask(":help prime factors", "The multiset of the prime factors");
    prompt.ask("list(1..10^5)", "100000 members");
    prompt.keys(":quit\r");
    prompt.0.exp_eof().unwrap();
}

#[test]
fn colour_can_be_turned_off() {
    let has_color =
        |color| Prompt::open(&Folder::new(), color).ask("if true then 6 * 7 else 0", "42\r\n").contains("\x1b[35m");
    assert!(has_color(true) && !has_color(false));
}

#[test]
fn play_has_hints_and_undo_on_boards_and_rule_games() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    prompt.keys(":play strong(tictactoe)\r").expect("First> ");
    prompt.keys("0 0\r").expect("Second plays (1, 1)");
    prompt.keys("(0, 0)\r").expect("not a legal move");
    prompt.keys("0, 1\r").expect("Second plays (0, 2)");
    prompt.keys("hint\r").expect("best: {(2, 0)}");
    prompt.keys("2 2\r").expect("Second wins.");
    prompt.keys("undo\r").expect("2 . . .");
    prompt.keys("quit\r").expect(">>> ");
    prompt.keys(":play subtraction({1, 2}, 4)\r3\r").expect("Second plays 1");
    prompt.keys("0\r").expect("First wins.");
    prompt.keys("quit\r").expect(">>> ");
    // The engine could go back to 3 for ever without losing, but it must go on to win.
    let rules = "start: 3, moves: n -> [[], [1], [3, 0], [2]][n], repetition: Draw, show: n -> \"at {10 * n}\"";
    prompt.keys(&format!(":play game({rules})\r")).expect("at 30");
    prompt.keys("moves\r").expect("#1\r\nat 20");
    prompt.keys("#2\r").expect("there is no move #2");
    prompt.keys("#1\r").expect("Second plays 0");
}

#[test]
fn play_takes_sets_as_moves_and_needs_no_list_of_the_edges() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    prompt.keys(":play waiter_client(fano, bias: 2)\r").expect("Waiter> ");
    prompt.keys("{0, 1}\r").expect("a move is a set of 3 free vertices");
    prompt.keys("{0, 1, 2}\r").expect("Client plays");
    prompt.keys("quit\r").expect(">>> ");
    prompt.keys(":play avoider_enforcer(boxes([40]), monotone: true)\r").expect("and over 9976 more");
    prompt.keys("quit\r").expect(">>> ");
    prompt.keys(":play maker_breaker(spanning_trees(complete_graph(40)))\r").expect("Maker> ");
    prompt.keys("1 0\r").expect("X {{0, 1}}");
}

#[test]
fn reloading_forgets_old_names_and_old_libraries_but_loses_nothing_to_an_error() {
    let folder = Folder::new();
    folder.write("mine.cpl", "use lib\nlet old = 1\nlet typed = 2\nlet kept = base").write("lib.cpl", "let base = 100");
    let mut prompt = Prompt::open(&folder, false);
    prompt.ask("let typed = 500; use lib as l\r:load mine.cpl\rkept + typed", "102\r\n");
    folder.write("mine.cpl", "use lib\nlet kept = base").write("lib.cpl", "let base = 200");
    prompt.ask(":reload\rkept + typed + l.base", "900\r\n");
    prompt.ask("old", "`old` is not defined");
    folder.write("mine.cpl", "let kept = (");
    prompt.ask(":reload", "never closed");
    prompt.ask("kept * 2", "400\r\n");
}

#[test]
fn try_does_not_catch_ctrl_c() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    prompt.keys("try count(i for i in 1..10^30) else 37 * 3\r").expect("working");
    assert!(!prompt.keys("\x03").expect("interrupted").contains("111"));
}

#[test]
fn help_explains_syntax() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    prompt.ask(":help match", "gives the result of the first arm");
    prompt.ask(":help |>", "means `f(x, a)`");
    prompt.ask(":help ...", "into a literal or a call");
    prompt.ask(":help syntax", "Recovery: try");
}

#[test]
fn a_pasted_transcript_runs_without_its_prompts_and_output() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    let transcript = ">>> fn f(xs) = [\n...   ...xs,\n... ]\n>>> 1 / 0\n  × its message\n>>> sum(f([100, 11]))\n999\n>>> |> (n -> 2 * n)";
    prompt.keys(&format!("\x1b[200~{transcript}\x1b[201~\r")).expect("division by zero");
    prompt.expect("111\r\n222\r\n");
    // A terminal that does not mark a paste gives it line by line.
    prompt.ask(">>> match 3 {\r...   n -> 111 * n\r... }", "333\r\n");
}

#[test]
fn vars_lists_and_save_writes_a_script_that_does_the_same() {
    let folder = Folder::new();
    folder.write("lib.cpl", "fn twice(n) = 2 * n").write("mine.cpl", "# Not to be lost.");
    let mut prompt = Prompt::open(&folder, false);
    prompt.ask(":vars", "Nothing is defined yet.");
    prompt.ask("use lib\rlet kept = 50; 1 / 0; let lost = 0", "division by zero");
    prompt.ask("fn end(xs) = last(xs)\r## Mine.\rfn last(xs) = 0\rtwice(end([kept]))\r|> twice", "200\r\n");
    let listed = prompt.ask(":vars", "twice  <fn twice(n)>, from lib.cpl");
    assert!(listed.contains("kept   50") && !listed.contains("lost") && !listed.contains("winner"), "{listed}");
    prompt.ask(":save mine.cpl", "mine.cpl.old");
    assert_eq!(folder.run(&["mine.cpl"]).succeeds(), "100\n200\n");
    assert!(
        folder.read("mine.cpl").contains("## Mine.\nfn last") && folder.read("mine.cpl.old") == "# Not to be lost."
    );
    prompt.ask(":save nowhere/mine.cpl", "cannot write");
    prompt.ask(":save lib.cpl", "a library that the script imports");
    folder.write("one/file.cpl", "use inner (start)").write("one/inner.cpl", "let start = 7").write("two/other", "");
    prompt.ask(":load one/file.cpl\riterate(start, abs)\r:save two/mine.cpl", "Saved as");
    assert!(folder.run(&["two/mine.cpl"]).succeeds().starts_with("100\n200\n[7, 7,"));
}

#[test]
fn edit_runs_what_the_editor_leaves() {
    let folder = Folder::new();
    folder
        .write("editor", "grep -q refuse \"$1\" && exit 1; sed -i.bak s/mistake/37/ \"$1\"")
        .write("mine.cpl", "mistake * 6");
    let mut prompt = Prompt::open(&folder, false);
    prompt.ask("mistake * 3", "is not defined");
    prompt.ask(":edit", "111\r\n");
    prompt.ask(":edit mine.cpl", "222\r\n");
    prompt.ask("\"refuse\"\r:edit", "nothing was run");
}

#[test]
fn play_numbers_the_moves_and_takes_a_number() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    prompt.keys(":play strong(tictactoe)\r").expect("#1 (0, 0)   #2 (0, 1)");
    prompt.keys("10\r").expect("there is no move 10");
    prompt.keys("1\r").expect("Second plays (1, 1)");
    prompt.keys("quit\r").expect(">>> ");
    // Where the moves are integers, a bare one is the move itself.
    prompt.keys(":play subtraction({1, 2}, 7)\r").expect("#1 6   #2 5");
    prompt.keys("2\r").expect("not a legal move");
    prompt.keys("#2\r").expect("Second plays 3");
}

#[test]
fn play_shows_the_moves_of_a_partizan_game_as_pictures() {
    let mut prompt = Prompt::open(&Folder::new(), false);
    prompt.keys(":play domineering(2, 3)\r").expect("#1      #2      #3\r\n# . .   . # .   . . #");
    prompt.keys("hint\r").expect("#2\r\n. # .");
    prompt.keys("1\r").expect("Right plays:");
    prompt.keys("").expect("Right wins.");
    prompt.keys("undo\r2\r").expect("Left wins.");
    prompt.keys("quit\r").expect(">>> ");
    prompt.keys(":play starting(partizan(start: 3, left: n -> 0..<n, right: n -> 1..<n), Right)\r").expect("Right> ");
    prompt.keys("2\r").expect("Left plays 0");
}
