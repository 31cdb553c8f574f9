//! Run folders: the boards that a hunt has saved, and the ledger of its work.

mod board_file;
mod collection;
mod draft;
pub mod durable;
mod folder;
mod hunt;
mod ledger;
mod lock;
mod setup;
mod stamps;

pub use board_file::{BoardFile, Chunk, Seekable, Skipped, adopt, board_files};
pub use collection::{Collection, MARGIN, MOST_OF_A_SCORE};
pub use draft::Draft;
pub use folder::{RunFolder, home_of, unsaved};
pub use hunt::{Hunt, UNKNOWN};
pub use ledger::{Ledger, RunFlags, Stint};
pub use setup::{Cells, Setup, pinned};
pub use stamps::{now, random_name, random_seed};
