//! `eii decode`: the boards of result files.

mod finds;
mod listing;

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use eii_format::formats::Format;
use eii_format::formats::eii::Record;

use finds::Find;
use listing::{Full, Json, Listing, Short, Totals};

use crate::files::save::Overwrite;
use crate::input::{Selection, format_parser};
use crate::output::{self, Answer, Output};
use crate::picture;

#[derive(Args)]
pub struct Decode {
    /// Result files, run folders for their *.eii files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// List every board on a terminal too, where only the best few are shown otherwise
    #[arg(long)]
    all: bool,
    /// Print the boards alone, in this format, and their scores on standard error
    #[arg(long, value_name = "FORMAT", value_parser = format_parser())]
    to: Option<Format>,
    /// Draw each board in the terminal
    #[arg(long, conflicts_with = "to")]
    show: bool,
    /// Write an SVG picture of each board into this folder
    #[arg(long, value_name = "DIR")]
    svg: Option<PathBuf>,
    /// Write a PNG picture of each board into this folder
    #[arg(long, value_name = "DIR")]
    png: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    selection: Selection,
}

impl Decode {
    pub fn run(self, output: Output) -> Result<Answer> {
        let mut listing: Box<dyn Listing> = match Full::new(self.to, self.show) {
            _ if output.json => Box::new(Json::new(self.to)),
            full if io::stdout().is_terminal() && !self.all => Box::new(Short::new(full, self.is_ranked())),
            full => Box::new(full),
        };
        let totals = self.list(&mut *listing).inspect_err(|error| listing.abandon(&format!("{error:#}")))?;
        listing.finish(&totals)?;
        Ok(Answer::from(totals.boards > 0 && totals.unread.is_empty()))
    }

    /// In a lone file, `--nth` counts in the file's order, as it does in the other commands.
    fn is_ranked(&self) -> bool {
        self.selection.leaves_boards_out()
            || self.selection.nth.is_some() && self.files.iter().any(|path| path.is_dir())
    }

    fn list(&self, listing: &mut dyn Listing) -> Result<Totals> {
        let mut totals = Totals::default();
        let mut number = if self.is_ranked() { self.selection.passed() } else { 0 };
        let mut take = |find| {
            number += usize::from(matches!(find, Find::Board(..)));
            match find {
                Find::Board(..) if self.selection.nth.is_some_and(|nth| nth.get() != number) => {}
                Find::Board(record, from) => {
                    totals.boards += 1;
                    self.save_pictures(number, &record, &mut totals)?;
                    listing.board(number, record, from)?;
                }
                Find::Problem(problem) => listing.problem(problem),
                Find::Unread(unread) => totals.unread.push(unread),
            }
            Ok(())
        };
        match self.is_ranked() {
            true => finds::read_ranked(&self.files, self.selection, &mut take)?,
            false => finds::read_all(&self.files, &mut take)?,
        }
        Ok(totals)
    }

    /// Each picture is named by its board's number in the list and its score.
    fn save_pictures(&self, number: usize, Record { puzzle, board, .. }: &Record, totals: &mut Totals) -> Result<()> {
        let options = picture::Options { title: puzzle.name().to_owned(), ..Default::default() };
        let save = |folder: &Path, kind: &str, bytes: &[u8]| -> Result<String> {
            fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
            let path = folder.join(format!("{number:04}-{}.{kind}", board.score()));
            self.overwrite.save(&path, bytes).map(|()| path.display().to_string())
        };
        if let Some(folder) = &self.svg {
            let svg = output::document(picture::svg(board.board(), board.verdict(), &options));
            totals.svgs.push(save(folder, "svg", svg.as_bytes())?);
        }
        if let Some(folder) = &self.png {
            totals.pngs.push(save(folder, "png", &picture::png(board.board(), board.verdict(), &options)?)?);
        }
        Ok(())
    }
}
