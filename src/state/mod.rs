//! What monban remembers between calls.
