//! Programs that format, partition or wipe a disk.

use super::options::Options;
use super::process::{Outcome, Process, Program, Status};
use crate::model::effect::Writing;

const WIPERS: &[&str] = &[
    "mkfs",
    "mke2fs",
    "mkswap",
    "mkdosfs",
    "mkntfs",
    "newfs",
    "blkdiscard",
    "pvcreate",
    "fdisk",
    "sfdisk",
    "gdisk",
    "sgdisk",
    "parted",
    "wipefs",
    "diskutil",
    "cryptsetup",
];

pub fn find(name: &str) -> Option<Program> {
    WIPERS.contains(&name.split(['.', '_']).next().unwrap_or(name)).then_some(run)
}

fn run(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("l|list d|dump p|print J|json a|all o|offset= n|no-act N"))?;
    let has_word = |words: &[&str]| parsed.operands.iter().any(|word| words.contains(&&**word));
    let writes = match process.name {
        "wipefs" => parsed.has("a o") && !parsed.has("n"),
        "fdisk" | "sfdisk" | "gdisk" => !parsed.has("l d J"),
        "sgdisk" => !parsed.has("p"),
        "parted" => has_word(&["mklabel", "mktable", "mkpart", "rm", "resizepart"]),
        "cryptsetup" => has_word(&["luksFormat", "erase", "luksErase"]),
        "diskutil" => has_word(&[
            "eraseDisk",
            "eraseVolume",
            "zeroDisk",
            "randomDisk",
            "secureErase",
            "partitionDisk",
            "reformat",
            "deleteContainer",
            "deleteVolume",
        ]),
        // Each has its own letter for a dry run. To `mkfs.vfat`, `-n` gives a label.
        "mke2fs" | "mkfs.ext2" | "mkfs.ext3" | "mkfs.ext4" | "mkntfs" | "mkfs.ntfs" => !parsed.has("n"),
        "mkfs" if has_word(&["ext2", "ext3", "ext4"]) => !parsed.has("n"),
        "mkfs.xfs" | "newfs" => !parsed.has("N"),
        _ => true,
    };
    let written = if writes { &*parsed.operands } else { &[] };
    for word in written {
        let is_image = process.view.content(&process.target(word).path).is_some();
        if process.name == "diskutil" && word.starts_with("disk") {
            process.write(&word.after("/dev/"), Writing::Whole);
        } else if word.starts_with("/dev/") || is_image {
            process.write(word, Writing::Whole);
        }
    }
    process.print_unknown();
    Ok(Status::Unknown)
}
