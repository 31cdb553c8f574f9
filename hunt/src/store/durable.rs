//! Reading and writing whole files. A crash or a power cut leaves the old state or the new, never a mix.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Reads a file, and refuses one of more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
    file.take(limit + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= limit, "{name} is larger than the limit of {} MiB", limit >> 20);
    Ok(bytes)
}

/// Puts a whole file at `path`, and returns it open for appending.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let (folder, stem) = (path.parent().unwrap_or(path), path.file_stem().unwrap_or_default());
    // The folder is locked, so the draft can have a fixed name, and one left by a crash is overwritten.
    // `File::create` gives it the usual permissions, where a temporary file's would be private.
    let mut draft =
        tempfile::Builder::new().prefix(stem).rand_bytes(0).suffix(".draft").make_in(folder, |it| File::create(it))?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    let file = draft.persist(path)?;
    sync_folder(folder);
    Ok(file)
}

/// Appends all the bytes. After an error, the file is cut back to its old length if the system allows.
pub fn append(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let length = file.metadata()?.len();
    file.write_all(bytes).and_then(|()| file.sync_data()).inspect_err(|_| drop(file.set_len(length)))
}

/// Makes sure that a new name in the folder survives a power cut. Windows and some network drives
/// cannot open or sync a folder, but they journal their names anyway.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
