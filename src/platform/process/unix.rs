//! A process group, which holds a program and all that it starts.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

/// A process group that ends when this is dropped, or when monban itself is killed.
pub struct Group {
    id: Pid,
    /// Waits on a pipe from this process, and kills the group once that closes.
    leader: Child,
    strays: strays::Strays,
}

impl Group {
    pub fn start() -> io::Result<Self> {
        let strays = strays::Strays::adopt();
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "trap '' TERM INT HUP; read -r _; kill -s KILL 0"]).process_group(0);
        let leader = leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { id: Pid::from_child(&leader), leader, strays })
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.id.as_raw_nonzero().get()).spawn()
    }

    pub fn ask_to_end(&self) {
        self.signal(Signal::TERM);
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
