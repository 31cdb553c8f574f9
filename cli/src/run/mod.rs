//! Run folders: the boards that a hunt has saved, and the record of its work.

mod collection;
mod durable;
mod folder;
mod ledger;

pub use collection::{Collection, ladder_table};
pub use folder::RunFolder;
pub use ledger::{Hunt, Stint};
