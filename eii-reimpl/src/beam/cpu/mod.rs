//! The beam's passes on the processor.
//!
//! A wide beam fits no cache, so the `runner` takes it through several cells at a time. For each such
//! stage the `pilot` sets thresholds from a sample, and the `stream` then takes every state through
//! the stage depth first, with the `kernel`. Where no piece need slip, `rows` lays a whole row as one stage. Both
//! fill the next layer through the `intake`, and the `ancestry` remembers how the states came about.

mod ancestry;
mod intake;
pub mod kernel;
mod pilot;
mod rows;
pub mod runner;
pub mod snapshot;
mod stream;
