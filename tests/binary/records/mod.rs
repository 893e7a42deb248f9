//! The log, backups, approvals and claims.
