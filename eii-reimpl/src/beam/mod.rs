//! The value-guided beam behind `eii solve`.
pub mod kernel;
pub mod layer;
pub mod moves;
pub mod order;
pub mod pilot;
pub mod plan;
pub mod state;
pub mod stream;
pub mod sweep;
pub mod tally;
pub mod trail;
pub mod weights;
