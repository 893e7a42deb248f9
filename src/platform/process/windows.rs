//! A job object, which holds a program and all that it starts.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

/// Its processes end when this is dropped, or when monban itself is killed.
pub struct Group(Job);

impl Group {
    pub fn start() -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
        job.map(Self).map_err(io::Error::other)
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let mut child = command.spawn()?;
        // A program that has ended already cannot join, and need not.
        if let Err(cause) = self.0.assign_process(child.as_raw_handle() as isize)
            && child.try_wait()?.is_none()
        {
            child.kill()?;
            return Err(io::Error::other(cause));
        }
        Ok(child)
    }

    /// Windows has no signal that asks a program without a window to end.
    pub fn ask_to_end(&self) {}
}
