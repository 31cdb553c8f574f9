//! Bytes of an `eii.exe` in, constants with their provenance out. The program is never run.
//!
//! Each table has a finder that yields candidates, with a doubt on any that it cannot prove. A
//! table is found only when exactly one value is beyond doubt. `docs/recover.md` gives the rules.

mod candidate;
mod check;
mod error;
mod groups;
mod image;
mod order;
mod package;
mod published;
mod quota;
mod recovery;
mod report;
mod sequence;
mod slips;
mod text;
mod thresholds;

pub use check::{Check, CheckedTable};
pub use error::InputError;
pub use package::{MAX_BYTES, Package};
pub use recovery::{Recovery, recover};
