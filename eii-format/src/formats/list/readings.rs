//! Lays a list out in every way that its format and the user leave open, for the judge to choose from.

use std::collections::HashSet;

use super::lines::List;
use super::way::{Put, Way};
use crate::formats::judge::{Backing, Doubt, Judge, Reading, faults};
use crate::formats::numbering::{Set, grey_below};
use crate::formats::set::{PuzzleFile, mirrored_cell};
use crate::formats::{Choices, Format, FormatError, Result, Rotation, RowsFrom, Warnings, table};
use crate::{Board, Pin, Size, fit};

/// All that it takes to lay a list out.
#[derive(Clone, Copy)]
struct How<'a> {
    way: &'a Way,
    puts: &'a [Put],
    rotation: Rotation,
    set: &'a Set,
    /// The puzzle's file is the mirror image of the official set, and the list is of that.
    mirrored: bool,
}

/// A list, and all that bears on how to read it.
struct ListToRead<'a> {
    list: List,
    size: Size,
    file: &'a PuzzleFile,
    sets: Vec<Set>,
    /// The ways that make a board, and the fault of the one that comes nearest among the others.
    ways: Vec<(Way, Vec<Put>)>,
    misfit: Option<FormatError>,
    rotations: Vec<Rotation>,
    /// What the format says, but for the user's flags.
    usual: Option<(Way, Option<Rotation>, Backing)>,
}

impl List {
    pub fn board(&self, file: &PuzzleFile, choices: &Choices, warnings: &mut Warnings) -> Result<Board> {
        let (trial, judge) = (ListToRead::new(self, file, choices)?, Judge::new(&file.puzzle));
        let (searched, near): (Vec<_>, Vec<_>) = trial.sets.iter().partition(|set| set.is_searched);
        let (readings, mut notes) = (trial.readings(&searched), Warnings::new());
        let laid = judge.choose(&readings, &mut notes).map_err(|doubt| trial.refusal(&doubt))?;
        // This is how `--to hints` writes.
        let is_ours = laid.standing == Backing::Described && laid.how.rotation.turns(0) == 0;
        warnings.extend(notes.into_iter().filter(|_| !is_ours));

        let renumbered = |set: &'_ Set, standing| {
            let Reading { board, wrong_pieces, fitted_turns, .. } = trial.reading(How { set, ..laid.how });
            let other_pieces = (set.numbering != laid.how.set.numbering).then(|| set.describe().to_owned());
            Reading { other_pieces, wrong_pieces, fitted_turns, ..Reading::new((), board, vec![set.flag()], standing) }
        };
        let mut numberings = vec![renumbered(laid.how.set, self.standing().max(Backing::Stated))];
        numberings.extend(near.into_iter().map(|set| renumbered(set, Backing::Possible)));
        let taken = judge.choose(&numberings, warnings).unwrap_or(&numberings[0]);
        if laid.how.puts.iter().any(|put| put.rotation.is_none() && !trial.size.is_on_frame(put.cell)) {
            warnings.push("where the file has no rotations, each piece is turned to suit its neighbours".to_owned());
        }
        Ok(taken.board.clone())
    }

    /// Whether the numbers can mean this very board, in any known numbering.
    pub fn can_mean(&self, board: &Board, file: &PuzzleFile, choices: &Choices) -> bool {
        let has_it =
            |trial: ListToRead| trial.readings(&Vec::from_iter(&trial.sets)).iter().any(|it| it.board == *board);
        ListToRead::new(self, file, choices).is_ok_and(has_it)
    }

    /// The list without a size that looks like one of its lines, and the board to lay it on.
    fn on_board(&self, puzzle: Size, choices: &Choices) -> Result<(List, Size)> {
        let mut list = self.clone();
        let size_in = |numbers: &[i64]| table::size(*numbers.first()?, *numbers.get(1)?).ok();
        let fits =
            |size: &Size| [size.width(), size.height()].contains(&puzzle.width()) && size.cells() == puzzle.cells();
        let may_have_size = list.lines.len() == puzzle.cells() + 1 && list.standing() < Backing::Stated;
        if may_have_size && size_in(&list.lines[0].numbers).is_some_and(|size| fits(&size)) {
            list.header = list.lines.remove(0).numbers;
        }
        let (count, side) = (list.lines.len(), puzzle.width() as i64);
        let is_by_columns = choices.rows_from == Some(RowsFrom::Left);
        let shape = list.shape.map(|it| if is_by_columns { Board::empty(it).turned(1).size() } else { it });
        match (shape.or(size_in(&list.header)), &list.header[..]) {
            (Some(size), _) if fits(&size) => Ok((list, size)),
            (Some(size), _)
                if size.cells() == count && count != puzzle.cells() && size.width().min(size.height()) > 1 =>
            {
                refuse!("the board is {size} and the puzzle {puzzle}; give its pieces with --puzzle")
            }
            (_, &[promised]) if count < puzzle.cells() && ![count as i64, side].contains(&promised) => {
                refuse!("the first line promises {promised} hints, but there are {count}")
            }
            _ => Ok((list, puzzle)),
        }
    }
}

/// Whether the way is not the format's, and whether it is not the heading's.
fn unusualness(list: &List, way: &Way, usual: &Option<(Way, Option<Rotation>, Backing)>) -> (bool, bool) {
    (usual.as_ref().is_none_or(|(own, ..)| own != way), list.heading.as_ref() != Some(&way.columns))
}

impl<'a> ListToRead<'a> {
    fn new(list: &List, file: &'a PuzzleFile, choices: &Choices) -> Result<ListToRead<'a>> {
        let (list, size) = list.on_board(file.puzzle.size(), choices)?;
        let usual = list.usual.as_ref().and_then(|usual| {
            let rotation = choices.rotation.or((usual.rotation)(file.puzzle.pieces()));
            Some((list.usual_way(choices)?, rotation, usual.standing))
        });
        let (ways, rotations) = match (&usual, choices.rotation) {
            (Some((way, Some(rotation), Backing::Fixed)), _) => (vec![way.clone()], vec![*rotation]),
            (_, Some(chosen)) => (list.ways(choices)?, vec![chosen]),
            (Some((_, Some(rotation), _)), _) if list.format == Format::Numbers => {
                (list.ways(choices)?, vec![*rotation])
            }
            _ => (list.ways(choices)?, Rotation::all().collect()),
        };
        let (mut fitting, mut misfits) = (Vec::new(), Vec::new());
        for way in ways {
            match list.read(&way, size) {
                Ok(puts) => fitting.push((way, puts)),
                Err(misfit) => misfits.push((misfit.lines, unusualness(&list, &way, &usual), misfit.error)),
            }
        }
        let misfit = misfits.into_iter().min_by_key(|&(lines, rank, _)| (lines, rank)).map(|(.., error)| error);
        if fitting.is_empty() {
            return Err(misfit.expect("there is a way"));
        }
        let sets = Set::all(&file.puzzle, choices)?;
        Ok(ListToRead { list, size, file, sets, ways: fitting, misfit, rotations, usual })
    }

    /// Every reading, those with the more usual habits first.
    fn readings<'t>(&'t self, sets: &[&'t Set]) -> Vec<Reading<How<'t>>> {
        let may_mirror = self.file.mirrored && self.list.standing() != Backing::Fixed;
        let mut readings = Vec::new();
        for ((way, puts), &set) in self.ways.iter().flat_map(|way| sets.iter().map(move |set| (way, set))) {
            for &mirrored in &[false, true][..=usize::from(may_mirror)] {
                let hows = self.rotations.iter().map(|&rotation| How { way, puts, rotation, set, mirrored });
                readings.extend(hows.map(|how| self.reading(how)));
            }
        }
        let usual_zeros = [0, grey_below(self.file.puzzle.pieces())];
        readings.sort_by_key(|Reading { how: How { way, rotation, .. }, .. }| {
            let (zero, (is_unusual, is_unheaded)) = (rotation.turns(0), unusualness(&self.list, way, &self.usual));
            (is_unusual, !usual_zeros.contains(&zero), zero % 2, way.rows_from, !rotation.is_clockwise(), is_unheaded)
        });
        let plain = || (0..readings.len()).filter(|&nth| readings[nth].other_pieces.is_none());
        let first = plain().next().expect("the first set is the puzzle's");
        if self.misfit.is_none() && plain().all(|nth| readings[nth].board == readings[first].board) {
            readings[first].standing = readings[first].standing.max(Backing::Stated);
        }
        // Pieces that are turned to fit match many joins by luck, in a mirror image too.
        let usual = readings.iter().find(|it| it.standing >= Backing::Usual && self.list.format == Format::Numbers);
        if let Some(usual) = usual.map(|usual| faults(&usual.board)) {
            readings.retain(|it| it.standing >= Backing::Usual || 2 * faults(&it.board) < usual);
        }
        readings
    }

    fn reading<'t>(&self, how: How<'t>) -> Reading<How<'t>> {
        let How { way, puts, rotation, set, mirrored } = how;
        let (mut board, mut open) = (Board::empty(self.size), Vec::new());
        for put in puts {
            let cell = if mirrored { mirrored_cell(self.size, put.cell) } else { put.cell };
            board.set(cell, Some(set.pieces[put.piece].turned(rotation.turns(put.rotation.unwrap_or(0)))));
            open.extend(put.rotation.is_none().then_some(cell));
        }
        if !open.is_empty() {
            let (turns, _) = fit::best_turns(&board, |cell| open.contains(&cell));
            open.iter().for_each(|&cell| board.set(cell, board.cells()[cell].map(|quad| quad.turned(turns[cell]))));
        }
        let is_renumbered = set.numbering != self.sets[0].numbering;
        let other_pieces = [
            is_renumbered.then(|| set.describe()),
            mirrored.then_some("left and right exchanged, as in its piece file"),
        ];
        let other_pieces = other_pieces.into_iter().flatten().map(str::to_owned).reduce(|a, b| a + ", and " + &b);
        let standing = match &self.usual {
            Some((own, Some(turn), standing)) if (own, *turn) == (way, rotation) && other_pieces.is_none() => *standing,
            Some((own, None, _)) if own == way && rotation.is_clockwise() => Backing::Described,
            Some((own, None, _)) if own == way => Backing::Reversed,
            _ => Backing::Possible,
        };
        let mut flags = self.list.flags(way);
        flags.extend((self.list.format != Format::Numbers).then(|| format!("--rotation {rotation}")));
        flags.extend(self.sets[1..].iter().any(|set| set.is_searched).then(|| set.flag()));
        Reading {
            other_pieces,
            is_headed: self.list.heading.as_ref() == Some(&way.columns),
            wrong_pieces: puts.len() - puts.iter().map(|put| put.piece).collect::<HashSet<_>>().len(),
            fitted_turns: open.len(),
            ..Reading::new(how, board, flags, standing)
        }
    }

    fn refusal(&self, &Doubt { best, rival, is_hopeless }: &Doubt<How>) -> FormatError {
        let pin = |Reading { how, board, .. }: &Reading<How>, line: usize| {
            let &Put { cell, piece, rotation, .. } = how.puts.iter().find(|put| put.line == line)?;
            let fitted = || how.set.pieces[piece].turns_to(board.cells()[cell]?);
            Some(Pin { cell, piece, turns: rotation.map(|number| how.rotation.turns(number)).or_else(fitted)? })
        };
        let lines = || best.how.puts.iter().map(|put| put.line);
        let line = lines().find(|&line| rival.is_some_and(|rival| pin(rival, line) != pin(best, line)));
        let line = line.or(lines().next()).unwrap_or(0);
        let gives = |reading: &Reading<How>| {
            let pin = pin(reading, line).map_or("no piece".to_owned(), |pin| pin.to_text(self.size));
            format!("{pin} with {}", reading.flags.join(" "))
        };
        let name = &self.list.lines[line].name;
        FormatError(match (rival, &self.misfit) {
            // A list with one bad line is nearer than one that is wrong all over.
            (_, Some(misfit)) if is_hopeless => format!(
                "no reading fits the puzzle: {misfit}; give the right pieces with --puzzle, or the layout, as in {}",
                best.flags.join(" ")
            ),
            (Some(rival), _) => format!(
                "no rim, join or clue shows how to read it, so say which is meant: {name} is {}, and {}",
                gives(best),
                gives(rival)
            ),
            (None, _) => format!(
                "too few rims, joins and clues show how to read it, so say if this is meant: {name} is {}",
                gives(best)
            ),
        })
    }
}
