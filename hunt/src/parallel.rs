//! Running numbered jobs on several threads.

use rayon::prelude::*;

use crate::error::Error;
use crate::machine;

/// Runs the jobs from 0 up to `jobs` on that many threads, or on all cores. The results are in the
/// order of the jobs, whichever thread ran them. After an error no further job is begun.
pub fn parallel_map<T: Send, E: From<Error> + Send>(
    threads: Option<usize>,
    jobs: usize,
    job: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let threads = machine::threads_or(threads, machine::cores()).map_err(Error::from)?.min(jobs);
    match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()) {
        Some(Ok(pool)) => pool.install(|| (0..jobs).into_par_iter().with_max_len(1).map(&job).collect()),
        // If the system refuses more threads, this one does the work.
        _ => (0..jobs).map(job).collect(),
    }
}
