//! Run folders: the boards that a hunt has saved, and the record of its work.

mod board_file;
mod collection;
pub mod durable;
mod folder;
mod ledger;

pub use board_file::{BoardFile, board_files};
pub use collection::{Collection, ladder_table};
pub use folder::RunFolder;
pub use ledger::{Hunt, Ledger, Stint};

use std::hash::{BuildHasher, RandomState};

/// The time, as run folders record it.
pub fn now() -> impl std::fmt::Display {
    humantime::format_rfc3339_millis(std::time::SystemTime::now())
}

/// A seed for a user who gave none. It is short, so that it is easy to quote.
pub fn random_seed() -> u64 {
    random() % 1_000_000_000
}

fn random() -> u64 {
    RandomState::new().hash_one(std::process::id())
}
