//! `couplet submit`: a job array does the shares of one sweep and of the long searches before it, and a dependent job
//! merges them.
//!
//! Every job runs the user's own command line again, and learns its part from one variable. The merge runs
//! the script. At a later sweep or search that is unfinished, it submits the next array and merge, and stops.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::arguments::Submission;
use super::slurm::{self, JobId, UserOptions};
use crate::eval::Host;

use crate::eval::loader::read_source;
use crate::eval::{Error, Result};
use crate::formats::output::write_atomically;
use crate::formats::text::{cause, read_text};
use crate::interpreter::Interpreter;
use crate::repl::terminal;
use crate::state::{self, Duty, Share};

const JOB_VARIABLE: &str = "COUPLET_JOB";
/// The files of one submission.
const OUTPUT: &str = "output.txt";
const ERRORS: &str = "errors.txt";
const STATUS: &str = "status";
/// The lengths of the output and the errors when the status was written.
const LENGTHS: &str = "lengths";
const MERGE_ID: &str = "merge";
/// How long a shared folder may take to show what an ended job wrote. By default NFS keeps what it knows of a
/// folder for a minute, and of a file for another.
const LAG: Duration = Duration::from_secs(150);
/// After this long the user is told what the wait is for.
const SILENT_LAG: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// A process's place in a submission.
pub struct Job {
    is_merge: bool,
    /// The number of the sweep that its array shares, or 0 for the first one that is unfinished.
    sweep: usize,
    submission: usize,
}

impl Job {
    pub fn current() -> Option<Self> {
        let text = std::env::var(JOB_VARIABLE).ok()?;
        let [role, sweep, submission] = text.split(':').collect::<Vec<_>>()[..] else { return None };
        Some(Self { is_merge: role == "merge", sweep: sweep.parse().ok()?, submission: submission.parse().ok()? })
    }

    pub fn duty(&self, submission: &Submission) -> Duty {
        let share = Share { index: slurm::task().unwrap_or(1) - 1, count: submission.jobs as usize };
        if self.is_merge { Duty::HandOver { from: self.sweep + 1 } } else { Duty::Share { share, from: self.sweep } }
    }
}

struct Submitted<'a> {
    submission: &'a Submission,
    state: &'a Path,
    number: usize,
}

pub fn run(submission: &Submission, script: &Path, state: &Path, interpreter: &mut Interpreter) -> Result<u8> {
    let Some(job) = Job::current() else { return start(submission, script, state, interpreter) };
    let result = interpreter.run_file(script).map(|()| interpreter.status());
    if !job.is_merge {
        return result;
    }
    let submitted = Submitted { submission, state, number: job.submission };
    let result =
        match interpreter.session().state().and_then(|state| state.handed_over()).map(|sweep| submitted.send(sweep)) {
            Some(Ok(_)) => return Ok(0),
            Some(Err(error)) => Err(error),
            None => result,
        };
    let status = result.unwrap_or_else(|error| super::report(&error));
    submitted.write(LENGTHS, &submitted.lengths().map(|length| length.to_string()).join(" "))?;
    submitted.write(STATUS, &status.to_string())?;
    Ok(status)
}

fn start(submission: &Submission, script: &Path, state: &Path, interpreter: &mut Interpreter) -> Result<u8> {
    let module = interpreter.compile(read_source(script)?)?;
    slurm::require_sbatch()?;
    check_array(submission, interpreter)?;
    interpreter.open_state(&module)?;
    let mut submitted = Submitted { submission, state, number: 1 };
    while let Err(error) =
        std::fs::create_dir_all(state.join("slurm")).and_then(|()| std::fs::create_dir(submitted.folder()))
    {
        if !submitted.folder().is_dir() {
            return Err(Error::new(format!("cannot write to {}: {}", state.display(), cause(&error))));
        }
        submitted.number += 1;
    }
    let (array, merge) = submitted.send(0)?;
    terminal::complain(&format!(
        "submitted the job array {array} and the merge {merge}; the result will be in {}\n",
        submitted.folder().join(OUTPUT).display()
    ));
    if !submission.wait {
        return Ok(0);
    }
    let status = submitted.wait(interpreter)?;
    let printed = |name| read_text(&submitted.folder().join(name));
    printed(OUTPUT)?.lines().try_for_each(|line| super::say(interpreter, line))?;
    terminal::complain(&printed(ERRORS)?);
    Ok(status)
}

fn check_array(submission: &Submission, interpreter: &Interpreter) -> Result<()> {
    let (options, jobs) = (UserOptions::new(&submission.sbatch)?, submission.jobs);
    if let Some((most, setting)) = slurm::largest_array(&options).filter(|(most, _)| jobs > *most) {
        return Err(Error::new(format!(
            "--jobs {jobs} is too many: this cluster's {setting} allows {most} tasks in an array"
        ))
        .hint(format!("give --jobs {most} or fewer; the tasks are then longer, and do the same work")));
    }
    if let Some(indices) = options.indices.filter(|indices| *indices != format!("1-{jobs}")) {
        interpreter
            .session()
            .warn(&format!("--jobs numbers the tasks 1-{jobs}, so the indices {indices} of --array are not used"));
    }
    Ok(())
}

fn quoted(word: impl AsRef<std::ffi::OsStr>) -> Result<String> {
    let word = word.as_ref();
    let quoted = word.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted.map(String::from).ok_or_else(|| Error::new(format!("{} cannot stand in a batch script", word.display())))
}

impl Submitted<'_> {
    fn folder(&self) -> PathBuf {
        self.state.join("slurm").join(self.number.to_string())
    }

    fn write(&self, name: &str, line: &str) -> Result<()> {
        Ok(write_atomically(&self.folder().join(name), &format!("{line}\n"))?)
    }

    fn read(&self, name: &str) -> Option<String> {
        Some(read_text(&self.folder().join(name)).ok()?.trim().to_owned())
    }

    fn lengths(&self) -> [u64; 2] {
        // Opening a file makes a network folder look at it again.
        let length = |name| std::fs::File::open(self.folder().join(name)).and_then(|file| file.metadata());
        [OUTPUT, ERRORS].map(|name| length(name).map_or(0, |metadata| metadata.len()))
    }

    /// The exit status of the last merge, once all that it printed can be seen too.
    fn result(&self) -> Option<u8> {
        // Listing a network folder ends its memory that a file was not there.
        let _ = self.folder().read_dir().map(Iterator::count);
        let (status, lengths) = (self.read(STATUS)?.parse().ok()?, self.read(LENGTHS)?);
        let is_whole = |(due, seen): (&str, u64)| due.parse().is_ok_and(|due| seen >= due);
        lengths.split(' ').zip(self.lengths()).all(is_whole).then_some(status)
    }

    /// Submits the array and the merge for a sweep, and returns their ids.
    fn send(&self, sweep: usize) -> Result<(JobId, JobId)> {
        let lost = |error| Error::new(format!("cannot find this program or its folder: {}", cause(&error)));
        let launcher = match &self.submission.launcher {
            Some(launcher) => launcher.clone(),
            None => vec![std::env::current_exe().map_err(lost)?.into_os_string()],
        };
        let here = std::env::current_dir().map_err(lost)?;
        let command = launcher.iter().chain(&self.submission.words).map(quoted).collect::<Result<Vec<_>>>()?.join(" ");
        let libraries = std::env::var_os("COUPLET_PATH")
            .map(quoted)
            .transpose()?
            .map_or(String::new(), |path| format!(" COUPLET_PATH={path}"));
        let (folder, here) = (here.join(self.folder()), quoted(&here)?);
        let options = UserOptions::new(&self.submission.sbatch)?;
        let send = |role: &str, log: &str, redirection: &str, own: Vec<String>| {
            let script = format!(
                "#!/bin/sh\ncd {here} || exit\nexport {JOB_VARIABLE}={role}:{sweep}:{}{libraries}\nexec {command}{redirection}\n",
                self.number
            );
            let defaults = [
                format!("--job-name=couplet-{role}"),
                format!("--output={}/{log}", folder.display().to_string().replace('%', "%%")),
            ];
            slurm::sbatch(&[&defaults[..], &options.passed, &own].concat(), &script)
        };
        let throttle = options.throttle.map_or(String::new(), |most| format!("%{most}"));
        let array = send("share", "%A_%a.log", "", vec![format!("--array=1-{}{throttle}", self.submission.jobs)])?;
        let redirection = format!(" >{} 2>{}", quoted(folder.join(OUTPUT))?, quoted(folder.join(ERRORS))?);
        // Of several clusters, the merge must go to the one that took the array.
        let waiting =
            [format!("--dependency=afterany:{}", array.number)].into_iter().chain(array.cluster_option()).collect();
        let merge = send("merge", "%j.log", &redirection, waiting).map_err(|error| {
            error.note(|| format!("the job array {array} was submitted; submit again when it has ended"))
        })?;
        self.write(MERGE_ID, &merge.to_string())?;
        Ok((array, merge))
    }

    /// The exit status of the last merge.
    fn wait(&self, interpreter: &Interpreter) -> Result<u8> {
        let budget = interpreter.machine().budget().clone();
        let (start, mut last_seen) = (Instant::now(), Instant::now());
        loop {
            let look = Instant::now();
            if let Some(status) = self.result() {
                return Ok(status);
            } else if !self.read(MERGE_ID).and_then(|merge| JobId::parse(&merge)).is_some_and(|merge| merge.has_ended())
            {
                last_seen = look;
            } else if last_seen.elapsed() > LAG + pause(start) {
                return Err(Error::new(format!(
                    "the jobs ended without a result; their logs are in {}",
                    self.folder().display()
                ))
                .advise("nothing finished is lost: submit again to do the rest"));
            } else if last_seen.elapsed() > SILENT_LAG + pause(start) {
                let seconds = LAG.as_secs();
                interpreter.session().warn(&format!("the jobs have ended, and no result shows yet; a shared folder can be slow, so the wait goes on for up to {seconds} s"));
            }
            if let Some((_, recorded)) = state::furthest_sweep(self.state)? {
                let (done, total) = recorded.progress();
                budget.progress().cases(done, total);
            }
            let next = Instant::now() + pause(start).max(10 * look.elapsed());
            while Instant::now() < next {
                budget
                    .check()
                    .map_err(|stop| Error::from(stop).note(|| "the jobs go on; `scancel` stops them".to_owned()))?;
                std::thread::sleep(Duration::from_millis(50));
            }
        }
    }
}

/// The controller is asked less and less often.
fn pause(start: Instant) -> Duration {
    (start.elapsed() / 20).clamp(Duration::from_millis(250), LONGEST_PAUSE)
}
