//! Run folders: the boards that a hunt has saved, and the record of its work.

mod collection;
pub mod durable;
mod folder;
mod ledger;

pub use collection::{Collection, ladder_table};
pub use folder::RunFolder;
pub use ledger::{Hunt, Stint};

/// The time, as run folders record it.
pub fn now() -> impl std::fmt::Display {
    humantime::format_rfc3339_millis(std::time::SystemTime::now())
}
