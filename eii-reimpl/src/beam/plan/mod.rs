//! A puzzle and a fill order, turned into the steps and move tables that the kernels run.
//!
//! Nothing here knows what a move is worth. The value adds that for each stage.

pub mod comb;
pub mod lists;
pub mod moves;
pub mod position;
pub mod rows;
pub mod steps;
pub mod tallies;
