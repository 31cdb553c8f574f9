//! Hunts that span machines: starting them on a cluster, and bringing their folders together.

pub mod chart;
pub mod merge;
pub mod page;
pub mod report;
pub mod slurm;
