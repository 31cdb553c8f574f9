//! `eii decode`: the boards of result files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use eii_format::formats::eii::{self, Record};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::output::{self, Answer, BoardFields, Output};

#[derive(Args)]
pub struct DecodeArgs {
    /// Result files, or run folders for their *.eii files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    board: BoardFields,
    file: String,
    origin: Map<String, Value>,
}

#[derive(Default, Serialize)]
struct Listing {
    boards: Vec<Listed>,
    problems: Vec<String>,
}

pub fn run(args: &DecodeArgs, output: Output) -> Result<Answer> {
    let (mut listing, mut text) = (Listing::default(), String::new());
    for path in files_named(&args.files)? {
        let file = path.display().to_string();
        let bytes = fs::read(&path).with_context(|| format!("cannot read {file}"))?;
        for record in eii::read(&String::from_utf8_lossy(&bytes)).with_context(|| file.clone())? {
            match record {
                Ok(Record { puzzle, board, origin }) => {
                    let fields = BoardFields::new(&puzzle, board.board(), board.verdict());
                    text += &format!("{}\n{}\n", board.verdict().label(), fields.url);
                    let origin = origin.notes().map(|(key, value)| (key.to_owned(), value.into())).collect();
                    listing.boards.push(Listed { board: fields, file: file.clone(), origin });
                }
                Err(damage) => {
                    output::warn(format_args!("{file}: {damage}"));
                    listing.problems.push(format!("{file}: {damage}"));
                }
            }
        }
    }
    output.result(&listing, if text.is_empty() { "no boards" } else { &text })?;
    Ok(Answer::from(!listing.boards.is_empty()))
}

/// The paths, with each folder replaced by its `*.eii` files in the order of their names.
fn files_named(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let entries = fs::read_dir(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut inside: Vec<_> = entries.flatten().map(|entry| entry.path()).filter(|path| is_result(path)).collect();
        ensure!(!inside.is_empty(), "{} holds no .eii file", path.display());
        inside.sort();
        files.append(&mut inside);
    }
    Ok(files)
}

fn is_result(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("eii"))
}
