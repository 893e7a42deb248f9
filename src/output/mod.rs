//! A verdict as exactly what each client accepts.
