//! `[[protect]]`: paths that agents do not write.

use super::GuardContext;
use super::context::grouped;
use crate::model::verdict::{Finding, Guard};

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let mut hits = Vec::new();
    for written in context.written() {
        for policy in context.policies_over(&written.target.path) {
            for rule in &policy.protect {
                let reason = || rule.source.quoting(rule.reason.as_deref());
                hits.extend(
                    context.covered(written, &rule.paths).map(|path| ((written.cap(rule.action), reason()), path)),
                );
            }
        }
    }
    let finding = |((action, reason), paths): (_, Vec<_>)| Finding {
        instead: reason,
        ..Finding::new(Guard::Protect, action, m::writes_protected(context.world.listed(&paths)))
    };
    grouped(hits).into_iter().map(finding).collect()
}

mod m {
    crate::messages! {
        writes_protected(files) { en: "This would change {files}, which the policy protects.", ja: "ポリシーで保護されている {files} を変更しようとしています。" }
    }
}
