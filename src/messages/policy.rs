//! Texts about policy files, checklists and gates.

catalogue! {}
