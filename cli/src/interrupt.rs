//! Ctrl-C and SIGTERM, turned into a request to stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on, the signals no longer end the process: the command must poll [`requested`].
pub fn catch() {
    // Without a handler the signals end the process, which loses nothing that was reported.
    let _ = ctrlc::set_handler(|| REQUESTED.store(true, Relaxed));
}

pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}
