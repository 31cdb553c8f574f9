//! The boards in `golden/boards` are what their names say.

use std::fs;
use std::path::{Path, PathBuf};

use eii_constants::Constants;
use eii_format::formats::eii;
use eii_format::official::{self, Clues};
use eii_format::{Puzzle, verify};
use eii_reimpl::beam::Beam;

fn files_in(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden").join(folder);
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Of the shipped beam, and of the beam under each kept constant file.
fn fingerprints(puzzle: &Puzzle) -> Vec<String> {
    let read = |file| Constants::from_toml(&fs::read_to_string(file).unwrap()).unwrap();
    let fingerprint = |file| {
        let Constants { beam, beam_lessons, .. } = eii_constants::shipped(puzzle).constants.with(file);
        Beam::new(puzzle, beam.unwrap_or_default(), beam_lessons.unwrap().lesson, None).unwrap().fingerprint()
    };
    files_in("constants").into_iter().map(read).chain([Constants::default()]).map(fingerprint).collect()
}

#[test]
fn each_best_board_has_the_score_and_clues_of_its_file_and_says_how_to_reproduce_it() {
    let files = files_in("boards");
    assert!(files.len() >= 2);
    for file in files {
        let (clues, score) = file.file_stem().unwrap().to_str().unwrap().rsplit_once('-').unwrap();
        let puzzle = official::puzzle(if clues == "five-clues" { Clues::Five } else { Clues::One });
        let fingerprints = fingerprints(&puzzle);
        let text = fs::read_to_string(&file).unwrap();
        let records: Vec<_> = eii::read(&text).unwrap().map(Result::unwrap).collect();
        assert!(!records.is_empty(), "{file:?}");
        for record in records {
            let verdict = verify(&puzzle, record.board.board());
            assert!(verdict.valid() && verdict.keeps_pins() && verdict.placed == 256, "{file:?}");
            assert_eq!(verdict.score.to_string(), score);
            assert!(["seed", "unit", "width"].iter().all(|key| record.origin.get(key).is_some()));
            let (_, hash) = record.origin.get("constants").unwrap().split_once(' ').unwrap();
            assert!(fingerprints.iter().any(|known| known.starts_with(hash)), "{file:?} has lost its constants");
        }
    }
}
