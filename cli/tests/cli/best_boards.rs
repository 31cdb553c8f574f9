//! The boards in `golden/boards` are what their names say.

use std::fs;
use std::path::Path;

use eii_format::formats::eii;
use eii_format::official::{self, Clues};
use eii_format::{Goal, Objective, Region, Scope, verify};

#[test]
fn each_best_board_has_the_score_and_clues_of_its_file_and_says_how_to_reproduce_it() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../golden");
    let readme = fs::read_to_string(golden.join("README.md")).unwrap();
    let files: Vec<_> = fs::read_dir(golden.join("boards")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 2);
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let (kind, merit) = name.rsplit_once('-').unwrap();
        let clues =
            [("five-clues", Clues::Five), ("one-clue", Clues::One)].into_iter().find(|it| kind.starts_with(it.0));
        let puzzle = official::puzzle(clues.map_or(Clues::None, |it| it.1));
        let only = kind.contains("inner").then(|| Region::parse("inner", puzzle.size()).unwrap());
        let objective = kind.rsplit('-').next().unwrap().parse().unwrap_or(Objective::Score);
        let goal = Goal::new(objective, Scope::new(&puzzle, None, only.as_ref()).unwrap());
        let text = fs::read_to_string(&file).unwrap();
        let records: Vec<_> = eii::read(&text).unwrap().map(Result::unwrap).collect();
        assert!(!records.is_empty() && readme.contains(name), "{name}");
        for record in records {
            let (board, verdict) = (record.board.board(), verify(&puzzle, record.board.board()));
            assert!(verdict.valid() && verdict.keeps_pins(), "{name}");
            assert_eq!((goal.refusal(board), goal.merit(board)), (None, merit.parse().unwrap()), "{name}");
            assert!(["seed", "unit", "width"].iter().all(|key| record.origin.get(key).is_some()), "{name}");
        }
    }
}
