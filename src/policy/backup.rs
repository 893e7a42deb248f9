//! `[backup]`. Less would lose files and more could fill the disk, so any change needs trust.

use super::in_force::Policy;
use super::key::Key;
use super::kinds::{NeedsTrust, Single};
use super::table::{Shape, Table};
use crate::state::backups::Caps;

pub static TABLE: Table = Table::new(
    "backup",
    "The copies that `monban undo` restores.",
    Shape::keys(&[&ENABLED, &MAX_CALL_MB, &MAX_TOTAL_MB, &KEEP_DAYS]),
);

static ENABLED: Key<Single<bool>> = Key {
    name: "backup.enabled",
    doc: "Whether files are saved before a call replaces or deletes them. They are by default.",
    kind: Single { default: true, needs_trust: NeedsTrust::ToChange },
};

static MAX_CALL_MB: Key<Single<u32>> = Key {
    name: "backup.max_call_mb",
    doc: "The most that one call may save, in MB. The default is 50.",
    kind: Single { default: 50, needs_trust: NeedsTrust::ToChange },
};

static MAX_TOTAL_MB: Key<Single<u32>> = Key {
    name: "backup.max_total_mb",
    doc: "The most that is kept in all, in MB. The default is 1024.",
    kind: Single { default: 1024, needs_trust: NeedsTrust::ToChange },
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
            call_bytes: bytes(MAX_CALL_MB.get(self)),
            total_bytes: bytes(MAX_TOTAL_MB.get(self)),
            days: KEEP_DAYS.get(self),
        }
    }
}
