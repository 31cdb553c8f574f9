//! The boards in `golden/boards` are what their names say.

use std::fs;
use std::path::Path;

use eii_format::formats::eii;
use eii_format::official::{self, Clues};
use eii_format::verify;

#[test]
fn each_best_board_has_the_score_and_clues_of_its_file_and_says_how_to_reproduce_it() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden/boards");
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 2);
    for file in files {
        let (clues, score) = file.file_stem().unwrap().to_str().unwrap().rsplit_once('-').unwrap();
        let clues = if clues == "five-clues" { Clues::Five } else { Clues::One };
        let text = fs::read_to_string(&file).unwrap();
        let records: Vec<_> = eii::read(&text).unwrap().map(Result::unwrap).collect();
        assert!(!records.is_empty(), "{file:?}");
        for record in records {
            let verdict = verify(&official::puzzle(clues), record.board.board());
            assert!(verdict.valid() && verdict.keeps_pins() && verdict.placed == 256, "{file:?}");
            assert_eq!(verdict.score.to_string(), score);
            assert!(["seed", "unit", "width"].iter().all(|key| record.origin.get(key).is_some()));
        }
    }
}
