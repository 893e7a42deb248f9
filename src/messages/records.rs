//! Texts about the log, backups, approvals and claims.

catalogue! {}
