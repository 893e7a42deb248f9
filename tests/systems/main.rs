//! What must work on every system. These tests need no shell and no git, so they also run on Windows and under Wine.

mod desk;

mod backups;
mod hook;
mod install;
mod names;
#[cfg(windows)]
mod windows;
