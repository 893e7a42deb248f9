//! `[backup]`. Less would lose files and more could fill the disk, so any change needs trust.

use super::in_force::Policy;
use super::key::Key;
use super::kinds::{NeedsTrust, Single};
use super::table::{Shape, Table};
use crate::state::backups::Caps;

pub static TABLE: Table = Table::new(
    "backup",
    "The copies that `monban undo` restores.",
    Shape::keys(&[
        &ENABLED,
        &CHECKPOINTS,
        &SECRETS,
        &MAX_CALL_MB,
        &MAX_TOTAL_MB,
        &MAX_CHECKPOINT_MB,
        &MAX_CHECKPOINT_FILES,
        &MAX_IGNORED_MB,
        &KEEP_DAYS,
    ]),
);

static ENABLED: Key<Single<bool>> = Key {
    name: "backup.enabled",
    doc: "Whether anything is saved for `monban undo`. It is by default.",
    kind: Single { default: true, needs_trust: NeedsTrust::ToChange },
};

static CHECKPOINTS: Key<Single<bool>> = Key {
    name: "backup.checkpoints",
    doc: "Whether the project's only copies are saved ahead, and their loss is told after a call. They are by default.",
    kind: Single { default: true, needs_trust: NeedsTrust::ToChange },
};

static SECRETS: Key<Single<bool>> = Key {
    name: "backup.secrets",
    doc: "Whether secret files, such as .env, are saved too. They are by default.",
    kind: Single { default: true, needs_trust: NeedsTrust::ToChange },
};

static MAX_CALL_MB: Key<Single<u32>> = Key {
    name: "backup.max_call_mb",
    doc: "The most that is saved before one call, and the largest file in a checkpoint, in MB. The default is 50.",
    kind: Single { default: 50, needs_trust: NeedsTrust::ToChange },
};

static MAX_TOTAL_MB: Key<Single<u32>> = Key {
    name: "backup.max_total_mb",
    doc: "The most that is kept for one project, in MB. The default is 1024.",
    kind: Single { default: 1024, needs_trust: NeedsTrust::ToChange },
};

static MAX_CHECKPOINT_MB: Key<Single<u32>> = Key {
    name: "backup.max_checkpoint_mb",
    doc: "The most that a project's checkpoint holds, in MB. The default is 256.",
    kind: Single { default: 256, needs_trust: NeedsTrust::ToChange },
};

static MAX_CHECKPOINT_FILES: Key<Single<u32>> = Key {
    name: "backup.max_checkpoint_files",
    doc: "The most files that a project's checkpoint holds. The default is 10000.",
    kind: Single { default: 10_000, needs_trust: NeedsTrust::ToChange },
};

static MAX_IGNORED_MB: Key<Single<u32>> = Key {
    name: "backup.max_ignored_mb",
    doc: "The largest ignored file in a checkpoint, in MB. The default is 16.",
    kind: Single { default: 16, needs_trust: NeedsTrust::ToChange },
};

static KEEP_DAYS: Key<Single<u32>> = Key {
    name: "backup.keep_days",
    doc: "How many days a copy is kept. The default is 7.",
    kind: Single { default: 7, needs_trust: NeedsTrust::ToChange },
};

impl Policy {
    pub fn backup(&self) -> Caps {
        let bytes = |megabytes: u32| u64::from(megabytes) << 20;
        Caps {
            enabled: ENABLED.get(self),
            checkpoints: CHECKPOINTS.get(self),
            secrets: SECRETS.get(self),
            checkpoint_bytes: bytes(MAX_CHECKPOINT_MB.get(self)),
            checkpoint_files: MAX_CHECKPOINT_FILES.get(self),
            ignored_bytes: bytes(MAX_IGNORED_MB.get(self)),
            call_bytes: bytes(MAX_CALL_MB.get(self)),
            total_bytes: bytes(MAX_TOTAL_MB.get(self)),
            days: KEEP_DAYS.get(self),
        }
    }
}
