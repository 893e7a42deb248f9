//! The tool calls in the clients' records of past sessions.
