//! The names that programs go by.

/// Without a version, or the `g` that macOS puts before GNU's tools: `python3.12`, `gsed`.
pub fn plain_name(name: &str) -> &str {
    const GNU: [&str; 14] = [
        "sed", "cp", "mv", "rm", "ln", "install", "find", "xargs", "grep", "tar", "cat", "shred", "timeout", "readlink",
    ];
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match name.strip_prefix('g') {
        Some(rest) if GNU.contains(&rest) => rest,
        // The launcher on Windows.
        _ if name == "py" => "python",
        _ if matches!(unversioned, "python" | "pypy" | "perl" | "ruby") => unversioned,
        _ => name,
    }
}

/// Whether a list of names, parted by spaces, has this one.
pub fn lists(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|listed| listed == name)
}
