//! The arguments that another process was started with.

/// The words of a process's command line.
#[cfg(target_os = "linux")]
pub fn of_process(id: u32) -> Option<Vec<String>> {
    let bytes = std::fs::read(format!("/proc/{id}/cmdline")).ok()?;
    Some(String::from_utf8_lossy(&bytes).split_terminator('\0').map(str::to_owned).collect())
}

/// The words of a process's command line. `ps` does not quote, so an argument with a space is split.
#[cfg(not(target_os = "linux"))]
pub fn of_process(id: u32) -> Option<Vec<String>> {
    let output = std::process::Command::new("ps").args(["-ww", "-o", "args=", "-p", &id.to_string()]).output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).split_whitespace().map(str::to_owned).collect())
}
