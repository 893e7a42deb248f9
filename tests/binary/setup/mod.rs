//! Installing, diagnosing and replaying.
