//! The list of readers, which finds the format of a text.

use super::content::{Content, Input, Parsed};
use super::eii::{self, HeaderError};
use super::{Choices, Format, FormatError, Result, Warnings};
use super::{bucas, by_piece, csv, grid, json, leftovers, pieces, pins, sheet, table, tabular};
use crate::sat::Model;

/// Gives what a text holds, or nothing if it is not in the reader's format.
type Reader = fn(&Input, &mut Warnings) -> Result<Vec<Parsed>>;

/// What the items are that a reader gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Items {
    /// The boards of the text, in its order.
    Boards,
    /// The things that the whole text may be, the likeliest first. Only a puzzle can tell some apart.
    Candidates,
}

/// The first to give anything has the text, so those with surer signs come first.
const READERS: &[(Reader, Items)] = &[
    (results, Items::Candidates),
    (sat_answer, Items::Candidates),
    (json, Items::Boards),
    (links, Items::Boards),
    (grids, Items::Boards),
    (pins::read, Items::Candidates),
    (binary_csv, Items::Candidates),
    (letters, Items::Candidates),
    (by_piece::read, Items::Boards),
    (sheet::read, Items::Candidates),
    (tabular::read, Items::Candidates),
];

/// What the text holds, if its format is recognised.
pub fn read(text: &str, choices: &Choices, warnings: &mut Warnings) -> Result<Option<(Vec<Parsed>, Items)>> {
    if let Some(first @ 2..) = choices.first_piece {
        refuse!("the first piece is number 0 or 1, not {first}");
    }
    let text = &*bucas::with_keys(text);
    let input = Input { text, rows: &table::rows(text), choices };
    for &(reader, items) in READERS {
        let mut found = reader(&input, warnings)?;
        let Some(first) = found.first() else { continue };
        let pins = if matches!(first.content, Content::Record(_)) { None } else { leftovers::commented_pins(text) };
        found.iter_mut().for_each(|parsed| parsed.notes.extend(pins.clone()));
        return Ok(Some((found, items)));
    }
    Ok(None)
}

/// What to say of a text that no reader takes.
pub fn unknown(text: &str, choices: &Choices) -> FormatError {
    FormatError(match choices.format {
        Some(format) => format!("this is not {format}"),
        None if text.contains("puzzle=") => "the link has no board_edges: it only names a board that the viewer \
            keeps, or it is cut short; put a link in double quotes, or a shell cuts it at the first &"
            .to_owned(),
        None if text.trim().is_empty() => "it is empty".to_owned(),
        None => "this is no puzzle or board in any known format; `eii convert --help` lists them".to_owned(),
    })
}

fn results(input: &Input, warnings: &mut Warnings) -> Result<Vec<Parsed>> {
    match eii::read(input.text) {
        Err(HeaderError::NotOurs) if input.choices.format != Some(Format::Eii) => Ok(Vec::new()),
        records => {
            let record = eii::choose(records.map_err(FormatError::from_cause)?, input.choices.nth, warnings)?;
            Ok(vec![Parsed::new(Format::Eii, Content::Record(record))])
        }
    }
}

fn sat_answer(input: &Input, _: &mut Warnings) -> Result<Vec<Parsed>> {
    if let Some(model) = Model::read(input.text).filter(|_| input.is(&[Format::SatModel], || true)) {
        return Ok(vec![Parsed::new(Format::SatModel, Content::Model(model.map_err(FormatError::from_cause)?))]);
    }
    if input.text.lines().any(|line| line.starts_with("p cnf ")) {
        refuse!("this is a formula for a SAT solver; give the solver's answer to it");
    }
    Ok(Vec::new())
}

fn json(input: &Input, _: &mut Warnings) -> Result<Vec<Parsed>> {
    match json::parse(input.text) {
        Ok(Some(value)) => json::read(&value, input.choices),
        // A list of links in a program's source only looks like JSON.
        Err(error) if !bucas::read(input.text).is_ok_and(|links| !links.is_empty()) => Err(error),
        _ => Ok(Vec::new()),
    }
}

/// A link, or Blackwood's grid and link.
fn links(input: &Input, warnings: &mut Warnings) -> Result<Vec<Parsed>> {
    let (&Input { text, rows, .. }, links) = (input, bucas::read(input.text));
    let has_link = !links.as_ref().is_ok_and(Vec::is_empty);
    let is_cited = has_link && input.choices.format.is_none() && leftovers::links_are_comments(text, rows);
    warnings.extend(is_cited.then(|| "the link in a comment is not used; --read-as bucas reads it".to_owned()));
    if !input.is(&[Format::Bucas, Format::DevLink, Format::Blackwood], || has_link && !is_cited) {
        return Ok(Vec::new());
    }
    if !has_link {
        refuse!("it holds no link with board_edges");
    }
    warnings.extend(leftovers::warning(rows).filter(|_| input.choices.format.is_none()));
    let (links, mut of_grids) = (links?, Warnings::new());
    let is_dev = input.is(&[Format::DevLink], || text.contains("puzzle_size") || text.contains("eternity2.dev"));
    let grids = input.is(&[Format::Blackwood], || grid::is_grid(rows)).then(|| grid::read(text, &mut of_grids));
    let mut grids = grids.transpose()?.unwrap_or_default();
    if !grids.is_empty() && grids.len() != links.len() {
        let (grids, links) = (std::mem::take(&mut grids).len(), links.len());
        warnings.push(format!("its grids ({grids}) and links ({links}) do not pair up, so only the links are read; --read-as grid reads the grids"));
    }
    let parsed = |(nth, (laid, mut notes)): (usize, (_, Warnings))| {
        notes.extend_from_slice(&of_grids);
        match grids.get(nth) {
            Some(grid) => Parsed { format: Format::Blackwood, content: Content::Twice(laid, grid.clone()), notes },
            None if is_dev => Parsed { format: Format::DevLink, content: Content::Laid(laid), notes },
            None => Parsed { format: Format::Bucas, content: Content::Laid(laid), notes },
        }
    };
    Ok(links.into_iter().enumerate().map(parsed).collect())
}

fn grids(input: &Input, warnings: &mut Warnings) -> Result<Vec<Parsed>> {
    if !input.is(&[Format::Grid], || grid::is_grid(input.rows)) {
        return Ok(Vec::new());
    }
    warnings.extend(leftovers::warning(input.rows).filter(|_| input.choices.format.is_none()));
    let mut notes = Warnings::new();
    let grids = grid::read(input.text, &mut notes)?;
    Ok(grids.into_iter().map(|grid| Parsed::of_list(grid, notes.clone())).collect())
}

fn binary_csv(input: &Input, _: &mut Warnings) -> Result<Vec<Parsed>> {
    let list = input.is(&[Format::Csv], || csv::is_csv(input.rows)).then(|| csv::read(input.rows, input.choices));
    Ok(Vec::from_iter(list.transpose()?.map(|list| Parsed::new(Format::Csv, Content::Pieces(list)))))
}

fn letters(input: &Input, _: &mut Warnings) -> Result<Vec<Parsed>> {
    let format = input.choices.format.unwrap_or(Format::Pieces);
    let read = input.is(&[Format::Pieces, Format::Owen], || true).then(|| pieces::read_letters(input.rows)).flatten();
    Ok(Vec::from_iter(read.map(|(list, notes)| Parsed { format, content: Content::Pieces(list), notes })))
}
