//! How each gate last ended on some exact content, so that it need not run on it again.

use std::cmp::Reverse;
use std::fs::{File, TryLockError};
use std::io::{self, Seek, Write};

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::call::{Call, Stamp};
use super::digest;
use super::folder::Folder;
use super::record;
use crate::platform::stall;

const RUNS_KEPT: usize = 256;

pub struct Gates(pub(super) Folder);

#[derive(Serialize, Deserialize)]
struct Run<E> {
    time: Timestamp,
    stamp: Option<Stamp>,
    passed: bool,
    failure: Option<E>,
}

impl Gates {
    /// Runs a gate unless its outcome on the content that `fingerprint` stands for is known.
    ///
    /// A pass holds for every later call. A failure is stored as given, and holds for other firings
    /// of the same call and for calls that waited for that run, so none takes two runs' time.
    /// Where the store cannot be written, the gate just runs.
    pub fn run_once<E: Serialize + DeserializeOwned>(
        &self,
        fingerprint: &str,
        call: &Call,
        gate: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let (name, arrived) = (file_name(fingerprint), Timestamp::now());
        let held = self.hold(&name);
        let waited = held.as_ref().is_ok_and(|(_, waited)| *waited);
        // On Windows a locked file can be read only through the handle that has the lock.
        let known = match &held {
            Ok((file, _)) => io::read_to_string(file).ok().and_then(|text| record::decode(text.as_bytes())),
            Err(_) => self.0.read(&name),
        };
        match known {
            Some(Run { passed: true, .. }) => return Ok(()),
            Some(Run { failure: Some(failure), time, stamp, .. })
                if (waited && time >= arrived) || call.repeats(stamp.as_ref()) =>
            {
                return Err(failure);
            }
            _ => {}
        }
        let outcome = gate();
        if let Ok((file, _)) = held {
            let (passed, failure) = (outcome.is_ok(), outcome.as_ref().err());
            // Forgetting an outcome costs only time.
            let _ = self.remember(&file, &Run { time: Timestamp::now(), stamp: call.stamp(), passed, failure });
        }
        outcome
    }

    /// Locks a run's file, and says whether another process had it first.
    fn hold(&self, name: &str) -> io::Result<(File, bool)> {
        let file = self.0.open(name, |options| options.read(true).write(true))?;
        match file.try_lock() {
            Ok(()) => Ok((file, false)),
            Err(TryLockError::WouldBlock) => stall::expected(|| file.lock()).map(|()| (file, true)),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Writes in place, because the file is its own lock. Half a record reads as none.
    fn remember<E: Serialize>(&self, mut file: &File, run: &Run<E>) -> io::Result<()> {
        file.set_len(0)?;
        file.rewind()?;
        file.write_all(&record::encode(run)?)?;
        let mut names = self.0.names();
        names.sort_by_cached_key(|name| Reverse(self.0.modified(name)));
        names.iter().skip(RUNS_KEPT).try_for_each(|name| self.0.remove(name))
    }
}

fn file_name(fingerprint: &str) -> String {
    format!("{}.json", digest([fingerprint]))
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::model::agent::{Agent, CallId, ClientName};
    use crate::state::Store;

    fn run(store: &Store, fingerprint: &str, id: &str, gate: impl FnOnce() -> Result<(), u8>) -> Result<(), u8> {
        let agent = Agent { client: ClientName::new("any"), session: "s".into(), subagent: None };
        let id = CallId::Own(id.into());
        store.gates().run_once(fingerprint, &Call::new(&agent, &id, Path::new("/p"), "Bash", "git push"), gate)
    }

    #[test]
    fn a_pass_is_remembered_and_a_failure_is_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::at(folder.path());
        assert_eq!(run(&store, "tree", "1", || Err(1)), Err(1));
        assert_eq!(run(&store, "tree", "2", || Ok(())), Ok(()));
        assert_eq!(run(&store, "tree", "3", || Err(3)), Ok(()));
        assert_eq!(run(&store, "other tree", "4", || Err(4)), Err(4));
    }

    #[test]
    fn concurrent_firings_run_a_failing_gate_once() {
        let folder = tempfile::tempdir().unwrap();
        let (store, runs) = (Store::at(folder.path()), AtomicUsize::new(0));
        let gate = || {
            runs.fetch_add(1, Ordering::SeqCst);
            Err(7)
        };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| assert_eq!(run(&store, "tree", "1", gate), Err(7)));
            }
        });
        assert_eq!(runs.into_inner(), 1);
    }

    #[test]
    fn the_number_of_runs_kept_is_bounded() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::at(folder.path());
        (0..RUNS_KEPT + 5).for_each(|n| run(&store, &n.to_string(), "1", || Ok(())).unwrap());
        assert_eq!(store.gates().0.names().len(), RUNS_KEPT);
    }
}
