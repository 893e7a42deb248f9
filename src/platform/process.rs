//! Running one program so that nothing it starts outlives it.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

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
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .process_group(group.id.as_raw_nonzero().get());
    let mut child = command.spawn()?;
    // The command holds the writing ends, and the reader sees no end while it does.
    drop(command);

    let tail = Arc::new(Mutex::new(VecDeque::new()));
    let filling = Arc::clone(&tail);
    let drained = in_background(move || keep_tail(reader, &filling, kept_bytes))?;
    let exited = in_background(move || child.wait())?;
    let status = exited.recv_timeout(timeout).ok().transpose()?;
    if status.is_none() {
        group.signal(Signal::TERM);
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

/// A process group that ends when this is dropped, or when monban itself is killed.
struct Group {
    id: Pid,
    /// Waits on a pipe from this process, and kills the group once that closes.
    leader: Child,
    strays: strays::Strays,
}

impl Group {
    fn start() -> io::Result<Self> {
        let strays = strays::Strays::adopt();
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "trap '' TERM INT HUP; read -r _; kill -s KILL 0"]).process_group(0);
        let leader = leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { id: Pid::from_child(&leader), leader, strays })
    }

    fn signal(&self, signal: Signal) {
        let _ = kill_process_group(self.id, signal);
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        let _ = self.leader.wait();
        self.strays.end();
    }
}

/// Processes that left the group, as daemons and the children of `timeout` do.
#[cfg(target_os = "linux")]
mod strays {
    use std::fs;

    use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid};

    /// The children that this process had before, which are left alone.
    pub struct Strays(Vec<Pid>);

    impl Strays {
        /// From now on, a descendant whose parent ends becomes a child of this process.
        pub fn adopt() -> Self {
            let _ = set_child_subreaper(Some(getpid()));
            Self(children())
        }

        /// Each round ends one generation, which hands us the next.
        pub fn end(&self) {
            for _generation in 0..64 {
                let is_ended = |child: &Pid| !self.0.contains(child) && kill_process(*child, Signal::KILL).is_ok();
                let ended: Vec<_> = children().into_iter().filter(is_ended).collect();
                if ended.is_empty() {
                    return;
                }
                for child in ended {
                    let _ = waitpid(Some(child), WaitOptions::empty());
                }
            }
        }
    }

    fn children() -> Vec<Pid> {
        let own = getpid().as_raw_nonzero().to_string();
        let child = |entry: fs::DirEntry| {
            let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let stat = fs::read(entry.path().join("stat")).ok()?;
            // "id (name) state parent …", where the name may hold anything.
            let parent = stat.rsplit(|&byte| byte == b')').next()?.split(|&byte| byte == b' ').nth(2)?;
            (parent == own.as_bytes()).then_some(id)
        };
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
    }
}

/// Other systems have no way to find a process that left the group.
#[cfg(not(target_os = "linux"))]
mod strays {
    pub struct Strays;

    impl Strays {
        pub fn adopt() -> Self {
            Self
        }

        pub fn end(&self) {}
    }
}
