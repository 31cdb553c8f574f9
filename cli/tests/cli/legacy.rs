//! `recover` and `decode`.
