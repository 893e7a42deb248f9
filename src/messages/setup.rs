//! Texts about installing, diagnosing and replaying.

catalogue! {}
