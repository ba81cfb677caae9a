//! Timing whole processes, and printing the results as Markdown.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub struct Run {
    pub seconds: f64,
    /// The peak resident size, where the system tells it.
    pub megabytes: f64,
    pub output: String,
}

pub fn couplet(code: &str) -> Command {
    couplet_with(&["--threads", "1", "-e", code])
}

pub fn couplet_with(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_couplet"));
    command.args(arguments);
    command
}

pub fn python(script: &str, case: &str) -> Command {
    let mut command = Command::new("python3");
    command.arg(format!("{}/benches/python/{script}", env!("CARGO_MANIFEST_DIR"))).arg(case);
    command
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

/// One run; `None` if the program is not installed.
pub fn once(command: &mut Command) -> Option<Run> {
    let (start, mut megabytes) = (Instant::now(), 0.0);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let mut pipe = child.stdout.take()?;
    let reader = std::thread::spawn(move || std::io::read_to_string(&mut pipe).unwrap_or_default());
    while child.try_wait().ok()?.is_none() {
        megabytes = peak_megabytes(child.id()).unwrap_or(megabytes);
        std::thread::sleep(Duration::from_micros(500).max(start.elapsed() / 500));
    }
    Some(Run { seconds: start.elapsed().as_secs_f64(), megabytes, output: reader.join().ok()?.trim().to_owned() })
}

/// The fastest of three runs, or the only one if it takes over five seconds.
pub fn best(mut command: Command) -> Run {
    let mut run = || once(&mut command).expect("the program is not installed");
    let first = run();
    let repeats = if first.seconds > 5.0 { 0 } else { 2 };
    (0..repeats).map(|_| run()).fold(first, |best, next| if next.seconds < best.seconds { next } else { best })
}

/// The fastest of fifteen runs of each program. They take turns, so that a slow spell of the machine meets both.
pub fn side_by_side(mut commands: [Command; 2]) -> [Run; 2] {
    let mut round = || commands.each_mut().map(|command| once(command).expect("the program is not installed"));
    let mut fastest = round();
    for _ in 1..15 {
        for (fastest, run) in fastest.iter_mut().zip(round()).filter(|(fastest, run)| run.seconds < fastest.seconds) {
            *fastest = run;
        }
    }
    fastest
}

pub fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
