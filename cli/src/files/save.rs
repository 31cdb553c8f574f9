//! Writing a file that the user names, without losing one that is there.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::output::{self, Output};

#[derive(Args)]
pub struct Overwrite {
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

impl Overwrite {
    /// Asked of every file before any is written.
    pub fn allows<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let mut seen = Vec::new();
        for path in paths {
            ensure!(self.force || !path.is_file(), "{} exists; --force replaces it", path.display());
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
            ensure!(!path.is_dir(), "{} is a folder, not a file", path.display());
            ensure!(!seen.contains(&path), "{} is named for two files", path.display());
            seen.push(path);
        }
        Ok(())
    }

    pub fn save(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if path == Path::new("-") {
            return output::write_stdout(bytes);
        }
        // A device or a pipe exists already, and has nothing to lose.
        let is_new = !self.force && (path.is_file() || !path.exists());
        let file = OpenOptions::new().write(true).create(true).truncate(true).create_new(is_new).open(path);
        file.and_then(|mut file| file.write_all(bytes)).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Standard output holds one JSON object or a file, never both.
pub fn keep_stdout_for_json<'a>(output: Output, mut paths: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    ensure!(!output.json || paths.all(|path| path != Path::new("-")), "with --json, name a file in place of -");
    Ok(())
}
