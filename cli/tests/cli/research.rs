//! The backtrackers and their tools.
