//! Ctrl-C and SIGTERM, turned into a request to stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, the signals no longer end the process: the command must poll [`requested`].
pub fn catch() {
    // Without a handler the signals end the process, which loses nothing that was reported.
    let _ = ctrlc::set_handler(|| REQUESTED.store(true, Relaxed));
    // ctrlc would catch SIGHUP along with this, and so end a hunt under `nohup` at logout.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(&REQUESTED));
}

pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}
