//! What the standard libraries of Python and Node do, and a few packages that scripts are written with.

mod argparse;
mod builtins;
mod collections;
mod files;
mod listings;
mod names;
mod paths;
mod processes;
mod strings;
