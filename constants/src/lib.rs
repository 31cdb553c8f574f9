//! The versioned constant files, and the typed schema that loads and checks them.
//!
//! A file is a set of tables, each with the [`Origin`] of its values. A run starts from the
//! [`shipped`] tables and lays a user's file over them with [`Sourced::overlay`].

mod beam;
mod error;
mod file;
mod groups;
mod order;
mod origin;
mod restarts;
mod rules;
mod shipped;
mod slips;
mod write;

pub use beam::{BeamLessons, BeamSettings, Curve, Lesson};
pub use error::ConstantsError;
pub use file::{Constants, OtherTable, VERSION, fingerprint, sha256};
pub use groups::{Group, Groups};
pub use order::{FillOrder, RowsFrom};
pub use origin::{Location, Origin};
pub use restarts::Restarts;
pub use rules::{PieceClasses, PieceRules, Quota, ScoreThresholds};
pub use shipped::{Source, Sourced, published, shipped};
pub use slips::{Ending, HoleArray, SlipArray};
