//! Commands that read Verhaard's program and result files.

pub mod decode;
pub mod recover;
