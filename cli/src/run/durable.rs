//! Writing files so that a crash or a power cut leaves the old state or the new, never a mix.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Puts a whole file at `path`, and returns it open for appending.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let draft = path.with_extension("draft");
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, path)?;
        Ok(file)
    };
    let file = write().inspect_err(|_: &io::Error| drop(fs::remove_file(&draft)))?;
    sync_folder(path.parent().unwrap_or(path));
    Ok(file)
}

/// Appends all the bytes, or as far as the system allows, none.
pub fn append(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let length = file.metadata()?.len();
    file.write_all(bytes).and_then(|()| file.sync_data()).inspect_err(|_| drop(file.set_len(length)))
}

/// Turns a write past `ulimit -f` into an error like a full disk's, where it would end the process.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
}

/// Makes a new name in the folder last. Windows and some network drives cannot open or sync a
/// folder, and journal their names anyway.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
