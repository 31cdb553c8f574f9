//! The cores and memory that this process may use.

use anyhow::{Result, ensure};
use sysinfo::System;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The bytes that can be had without swapping, within a container's limit.
pub fn free_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    // Some systems count their caches as used, and give them up when asked.
    let free = system.available_memory().max(system.total_memory() / 4);
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    if free == 0 { 4 << 30 } else { free.min(limit) }
}

/// The threads that were asked for, or else the `usual` number.
pub fn threads_or(asked: Option<usize>, usual: usize) -> Result<usize> {
    ensure!(asked.is_none_or(|threads| (1..=4096).contains(&threads)), "--threads must be from 1 to 4096");
    Ok(asked.unwrap_or(usual))
}
