//! Process groups and signals.
