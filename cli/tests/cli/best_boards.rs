//! The boards in `golden/boards` are what their names say.

use std::fs;
use std::path::Path;

use eii_format::formats::eii;
use eii_format::official::{self, Clues};
use eii_format::{clean_score, verify};

#[test]
fn each_best_board_has_the_score_and_clues_of_its_file_and_says_how_to_reproduce_it() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden");
    let readme = fs::read_to_string(golden.join("README.md")).unwrap();
    let files: Vec<_> = fs::read_dir(golden.join("boards")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 2);
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let (kind, merit) = name.rsplit_once('-').unwrap();
        let puzzle = official::puzzle(if kind.starts_with("five-clues") { Clues::Five } else { Clues::One });
        let text = fs::read_to_string(&file).unwrap();
        let records: Vec<_> = eii::read(&text).unwrap().map(Result::unwrap).collect();
        assert!(!records.is_empty() && readme.contains(name), "{name}");
        for record in records {
            let (board, merit) = (record.board.board(), merit.parse::<usize>().unwrap());
            let verdict = verify(&puzzle, board);
            assert!(verdict.valid() && verdict.keeps_pins(), "{name}");
            match kind.ends_with("clean") {
                true => assert_eq!((verdict.placed, clean_score(board)), (merit, merit), "{name}"),
                false => assert_eq!((verdict.placed, verdict.score as usize), (256, merit), "{name}"),
            }
            assert!(["seed", "unit", "width"].iter().all(|key| record.origin.get(key).is_some()), "{name}");
        }
    }
}
