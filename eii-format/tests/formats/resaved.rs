//! A file as people save it and mail it gives the clean file's result.

use eii_format::formats::{Choices, Format, PuzzleFile};
use eii_format::official::{self, Clues};
use eii_format::{Board, Puzzle};

use crate::support::*;

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(nth, line)| change(nth, line) + "\n").collect()
}

fn wrapped(text: &str, quote: &str) -> String {
    let lines = text.lines().flat_map(|line| line.as_bytes().chunks(70));
    lines.map(|line| format!("{quote}{}\n", String::from_utf8_lossy(line))).collect()
}

fn saved_again(format: Format, text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut texts = vec![
        ("BOM", format!("\u{feff}{text}")),
        ("CRLF", text.replace('\n', "\r\n")),
        ("CR", text.replace('\n', "\r")),
        ("no final newline", text.trim_end().to_owned()),
        ("blank rows", format!("\n{}", text.replace('\n', "\n\n"))),
        ("padded", each_line(text, |_, line| format!("  {line} \t"))),
    ];
    let is_link = matches!(format, Format::Bucas | Format::DevLink);
    let is_json = text.starts_with(['{', '[']);
    texts.push(("subject", format!("[E2] my board\n\n{text}")));
    if !is_json {
        texts.push(("title", format!("Eternity II, 16 x 16, saved 2024-03-01\nPage 1/2\n\n{text}")));
        texts.push(("comment", format!("# from Ann's page\n{text}")));
        texts.push((
            "mail",
            format!("Ann <ann@example.org> wrote:\n{}\nThanks\nBo\n", each_line(text, |_, line| format!("> {line}"))),
        ));
    }
    if text.starts_with('{') || format == Format::Eii {
        texts.push(("fenced", format!("// mine\n```json\n{text}```\n")));
        texts.push(("quoted", each_line(text, |_, line| format!("> {line}"))));
    }
    if is_link {
        let link = text.trim_end();
        texts.push(("wrapped", wrapped(text, "")));
        texts.push(("wrapped and quoted", format!("See\n{}> > and tell me\n", wrapped(text, "> > "))));
        texts.push(("in brackets", format!("My best (<{link}>).")));
        texts.push(("HTML", format!("<a href=\"{0}\">{0}</a>", link.replace('&', "&amp;"))));
        texts.push(("quoted-printable", wrapped(&link.replace('=', "=3D"), "").trim_end().replace('\n', "=\n")));
        let escaped = [(':', "%3A"), ('/', "%2F"), ('#', "%23"), ('?', "%3F"), ('=', "%3D"), ('&', "%26")];
        let escaped = escaped.iter().fold(link.to_owned(), |link, &(plain, code)| link.replace(plain, code));
        texts.push(("scanned", format!("https://scanner.example/?url={escaped}&data=05")));
        texts.push(("bare", link.split_once(['#', '?']).unwrap().1.to_owned()));
    } else if !is_json && !matches!(format, Format::Eii | Format::Blackwood) {
        let parted = |by: &str| {
            each_line(text, |_, line| {
                line.split([' ', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(by)
            })
        };
        texts.extend([("tabs", parted("\t")), ("commas", parted(",")), ("semicolons", parted("; "))]);
        texts.push(("quoted cells", each_line(&parted("\",\""), |_, line| format!("\"{line}\""))));
        texts.push(("empty cells", each_line(&parted(","), |_, line| format!("{line},,\n,,,"))));
    }
    if matches!(format, Format::Pieces | Format::Owen | Format::Csv) {
        let header = usize::from(format != Format::Pieces);
        let with_ids =
            each_line(
                text,
                |nth, line| if nth < header { line.to_owned() } else { format!("{},{line}", nth + 1 - header) },
            );
        texts.push(("header row", format!("id,top,right,bottom,left\n{with_ids}")));
        texts.push(("id column", with_ids));
    }
    if format == Format::Pieces {
        texts.push(("column numbers", format!("0,1,2,3\n{text}")));
        texts.push(("decimals", text.replace(' ', ".0 ")));
        texts.push(("exponents", text.replace(' ', "E+00 ")));
        texts.push(("labels", each_line(text, |nth, line| format!("P{}: ({line}) ok", nth + 1))));
    }
    if format == Format::Csv {
        texts.push(("spreadsheet", text.replace("1111111111111111", "1.11111E+15").replace("00000000000", "")));
    }
    if format == Format::Grid {
        texts.push(("labels", each_line(text, |nth, line| format!("{}: {line} checked", nth + 1))));
        let words: Vec<_> = text.split_whitespace().collect();
        texts.push(("rewrapped", words.chunks(11).map(|row| row.join(" ") + "\n").collect()));
    }
    texts.into_iter().map(|(how, text)| (how, text.into_bytes())).chain([("UTF-16", utf16)]).collect()
}

fn assert_all_read_alike(puzzle: &Puzzle, board: &Board) {
    let of = PuzzleFile::from(puzzle.with_pins([]).unwrap());
    let mut failures = Vec::new();
    for format in Format::ALL {
        if format == Format::Blackwood && !official::has_official_pieces(puzzle) {
            continue;
        }
        let text = write(format, puzzle, Some(board).filter(|_| !format.is_puzzle() && !format.is_hints()));
        let read = |bytes: &[u8]| {
            let choices =
                Choices { rotation: (format == Format::Hints).then(|| "0".parse().unwrap()), ..Choices::default() };
            let document = document(bytes, &choices)?;
            match format.is_puzzle() {
                true => document.puzzle(&mut Vec::new()).map(|file| (file.puzzle, Board::empty(board.size()))),
                false => document.board(Some(&of), &mut Vec::new()),
            }
        };
        let clean = read(text.as_bytes()).unwrap();
        for (how, bytes) in saved_again(format, &text) {
            match read(&bytes) {
                Ok(result) if result == clean => {}
                Ok(_) => failures.push(format!("{format}, {how}: misread")),
                Err(error) => failures.push(format!("{format}, {how}: {error}")),
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_official_set_and_a_board_of_it() {
    assert_all_read_alike(&official::puzzle(Clues::Five), &official_board(1));
}

#[test]
fn small_sets_and_their_solutions() {
    for side in [3, 4, 6] {
        let made = generated(side, side, 1);
        assert_all_read_alike(&made.with_hints(2, 1), &made.solution);
    }
}
