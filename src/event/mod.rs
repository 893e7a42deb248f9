//! A client's JSON as one tool call or stop.
