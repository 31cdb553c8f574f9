//! Asking a search to stop, from another thread or from a callback.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A request to stop, shared by all clones of the handle. Once made, it stays.
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<AtomicBool>);

impl StopHandle {
    /// Asks the search to save what it has found and return soon.
    pub fn stop(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether a stop has been asked for.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Makes a handle of a flag that something else sets, such as a signal handler.
impl From<Arc<AtomicBool>> for StopHandle {
    fn from(flag: Arc<AtomicBool>) -> StopHandle {
        StopHandle(flag)
    }
}
