//! A last resort for a process that waits for ever, as libgit2 does on a FIFO or on a disk that has gone away.
//!
//! A slow call is no stall. Only a process that uses no processor time at all, and waits for nothing that it knows of, is.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::Duration;

/// The wait is counted in short naps, so that a process that was suspended is not taken for stalled when it wakes.
const NAP: Duration = Duration::from_millis(250);
const IDLE_NAPS: u32 = 20;
pub const PATIENCE: Duration = NAP.saturating_mul(IDLE_NAPS);
/// Less than this is only the error of measuring.
const PROGRESS: Duration = Duration::from_millis(1);

/// Gives the process's exit code.
type LastWords = Box<dyn FnOnce() -> i32 + Send>;

static LAST_WORDS: Mutex<Option<LastWords>> = Mutex::new(None);
static EXPECTED_WAITS: AtomicUsize = AtomicUsize::new(0);

fn last_words() -> MutexGuard<'static, Option<LastWords>> {
    LAST_WORDS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`. If that stalls after [`watch`], `instead` runs and the process ends.
pub fn guarded<T>(work: impl FnOnce() -> T, instead: impl FnOnce() -> i32 + Send + 'static) -> T {
    *last_words() = Some(Box::new(instead));
    let result = work();
    *last_words() = None;
    result
}

/// Comes before work that may stall. A thread costs a tenth of a harmless call, so none is started before.
pub fn watch() {
    static STARTED: Once = Once::new();
    if cfg!(unix) && last_words().is_some() {
        STARTED.call_once(|| drop(thread::Builder::new().spawn(end_if_stalled)));
    }
}

/// A wait that has an end of its own, such as that for a gate.
pub fn expected<T>(wait: impl FnOnce() -> T) -> T {
    EXPECTED_WAITS.fetch_add(1, Ordering::Relaxed);
    let result = wait();
    EXPECTED_WAITS.fetch_sub(1, Ordering::Relaxed);
    result
}

fn end_if_stalled() {
    let (mut worked, mut idle_naps) = (Duration::ZERO, 0);
    while idle_naps < IDLE_NAPS {
        thread::sleep(NAP);
        let Some(now) = time_of_other_threads() else { return };
        if now >= worked + PROGRESS || EXPECTED_WAITS.load(Ordering::Relaxed) > 0 {
            (worked, idle_naps) = (now, 0);
        } else {
            idle_naps += 1;
        }
    }
    // The lock is held to the end, so that the work cannot answer too.
    let mut held = last_words();
    if let Some(instead) = held.take() {
        std::process::exit(instead());
    }
}

#[cfg(unix)]
fn time_of_other_threads() -> Option<Duration> {
    use rustix::time::{ClockId, clock_gettime};
    let time = |clock| Duration::try_from(clock_gettime(clock)).ok();
    Some(time(ClockId::ProcessCPUTime)?.saturating_sub(time(ClockId::ThreadCPUTime)?))
}

/// Windows has no FIFO that could stand in a file's place.
#[cfg(windows)]
fn time_of_other_threads() -> Option<Duration> {
    None
}
