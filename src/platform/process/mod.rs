//! Running one program so that nothing it starts outlives it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod group;

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use group::Group;

use super::stall;

/// How long a program that ran out of time has to tidy up.
const GRACE: Duration = Duration::from_secs(1);

pub struct Ended {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    /// The end of standard output and standard error, in the order written.
    pub output: Vec<u8>,
}

/// Runs `command` with no input, and keeps the last `kept_bytes` that it prints.
pub fn run_contained(mut command: Command, timeout: Duration, kept_bytes: usize) -> io::Result<Ended> {
    let group = Group::start()?;
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = group.spawn(&mut command)?;
    // The command holds the writing ends, and the reader sees no end while it does.
    drop(command);

    let tail = Arc::new(Mutex::new(VecDeque::new()));
    let filling = Arc::clone(&tail);
    let drained = in_background(move || keep_tail(reader, &filling, kept_bytes))?;
    let exited = in_background(move || child.wait())?;
    let status = stall::expected(|| exited.recv_timeout(timeout)).ok().transpose()?;
    if status.is_none() {
        group.ask_to_end();
        let _ = exited.recv_timeout(GRACE);
    }
    drop(group);
    let _ = drained.recv_timeout(GRACE);
    let output = std::mem::take(&mut *tail.lock().unwrap_or_else(PoisonError::into_inner)).into();
    Ok(Ended { status, output })
}

fn in_background<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> io::Result<mpsc::Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(job()))?;
    Ok(receiver)
}

fn keep_tail(mut reader: PipeReader, tail: &Mutex<VecDeque<u8>>, kept_bytes: usize) {
    let mut chunk = [0; 16 << 10];
    while let Ok(length @ 1..) = reader.read(&mut chunk) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(chunk.iter().take(length));
        let excess = tail.len().saturating_sub(kept_bytes);
        tail.drain(..excess);
    }
}
