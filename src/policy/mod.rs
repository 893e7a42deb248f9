//! Loading and layering policy files.
