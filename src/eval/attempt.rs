//! Which errors `try` catches, and what catching one means for results that are kept.

use super::{Error, ErrorKind, Machine, Result};
use crate::budget::Stop;
use crate::model::Value;

impl Machine {
    /// Runs work. An error that can be caught is the inner one, and any other the outer one.
    pub(super) fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Result<Value>> {
        let (row, files_read) = (self.gauge.row(), self.files_read);
        let error = match self.charging(row, |machine| machine.guarded(work)) {
            Err(error) if can_be_caught(&error) => error,
            result => return result.map(Ok),
        };
        // A time limit that has passed here is that of a question or a sweep around the `try`.
        if let Err(stop) = self.budget().check() {
            return Err(if error.stop() == Some(stop) { error } else { stop.into() });
        }
        // Another run may get further, so nothing that follows from this may be kept as settled. A file that could
        // not be read is in no fingerprint.
        if error.kind() != ErrorKind::Failed || error.0.depends_on_depth || self.files_read != files_read {
            self.note_unknown();
        }
        Ok(Err(error))
    }
}

fn can_be_caught(error: &Error) -> bool {
    match error.kind() {
        ErrorKind::Failed => true,
        ErrorKind::Unknown(stop) | ErrorKind::Stopped(stop) => match stop {
            Stop::Timeout | Stop::TooLarge | Stop::Beyond(_) => true,
            Stop::Interrupted | Stop::RunTimeout | Stop::Memory | Stop::Cancelled => false,
        },
        ErrorKind::Unfinished
        | ErrorKind::Finished
        | ErrorKind::OutputClosed
        | ErrorKind::Internal
        | ErrorKind::Warning => false,
    }
}
