//! The cores and memory that this process may use.

use anyhow::{Result, ensure};
use eii_reimpl::beam;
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

/// How many beams of that width fit in `memory`; an error if not even one does.
pub fn beams_within(memory: u64, width: u64) -> Result<usize> {
    let (needed, mib) = (beam::memory_for(width), |bytes: u64| bytes.div_ceil(1 << 20));
    ensure!(
        needed <= memory,
        "a width of {width} needs {} MiB of memory, and only {} MiB are to be had",
        mib(needed),
        mib(memory)
    );
    ensure!(width <= beam::MOST_WIDTH as u64, "a width of {width} is past the limit of {}", beam::MOST_WIDTH);
    Ok((memory / needed) as usize)
}

pub fn ensure_room_for_beams(width: u64, threads: usize) -> Result<()> {
    let fitting = beams_within(free_memory(), width)?;
    ensure!(fitting >= threads, "memory holds only {fitting} beams of width {width}; lower --threads");
    Ok(())
}
