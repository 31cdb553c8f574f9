//! `eii anneal`: ranked groups of pieces, as a constant file.

use std::fmt::Write;

use anyhow::{Context, Error, Result};
use clap::{Args, value_parser};
use eii_constants::{Constants, Groups, Origin};
use eii_hunt::{anneal_groups, parallel_map};
use eii_reimpl::backtracking::{Annealed, Annealer, Backtracker, Block, Schedule, TilingCounter};
use serde_json::json;

use super::constant_file::ConstantFile;
use crate::input::PuzzleArgs;
use crate::methods::{MethodFiles, Threads};
use crate::output::{Answer, Output};
use crate::{progress, quantity};

#[derive(Args)]
pub struct Anneal {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The groups to keep
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(1..=1000))]
    groups: u16,
    /// The groups to anneal, of which the best different ones are kept [default: three times as many]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    runs: Option<u16>,
    /// The good pieces of a group [default: 150 of 256]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The edge pieces among them [default: 22 of 150]
    #[arg(long, value_name = "N")]
    edges: Option<usize>,
    /// The blocks whose count is raised; 2x3 starts from the result for 2x2
    #[arg(long, default_value = "2x3", value_parser = ["2x2", "2x3"])]
    block: String,
    /// The swaps tried in each run
    #[arg(long, value_name = "N", default_value = "20000", value_parser = quantity::count)]
    swaps: u64,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Anneal nothing; count the blocks of the groups in the constants
    #[arg(long, conflicts_with_all = ["groups", "runs", "size", "edges", "swaps", "seed", "out"])]
    rate: bool,
    #[command(flatten)]
    files: MethodFiles,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    file: ConstantFile,
}

impl Anneal {
    pub fn run(self, output: Output) -> Result<Answer> {
        self.file.check()?;
        let (puzzle, options) = (self.puzzle.load_in_official_order()?, self.files.options()?);
        let (constants, threads) = (options.constants_for(&puzzle)?.constants, self.threads.threads);
        if self.rate {
            let groups = constants.groups.context("the constants have no groups")?;
            let (groups, counter) = (groups.from_zero(), TilingCounter::new(&puzzle));
            let rated =
                parallel_map(threads, groups.len(), |at| anyhow::Ok(Annealed::rated(groups[at].clone(), &counter)))?;
            output.result(&fields(&rated), table(&rated))?;
            return Ok(Answer::Yes);
        }

        let block = if self.block == "2x2" { Block::TwoByTwo } else { Block::TwoByThree };
        let size = self.size.unwrap_or(
            (puzzle.pieces().len() - puzzle.pins().len()).div_ceil(2).max(puzzle.pieces().len() * 150 / 256),
        );
        let eii = Backtracker::new(&puzzle, &options.variant("eii")?.choices, &constants).context("eii")?;
        let schedule = Schedule { size, edges: self.edges, swaps: self.swaps, block };
        let annealer =
            Annealer::new(&puzzle, eii.path().context("eii has a fixed path")?, schedule).map_err(Error::msg)?;
        let runs = self.runs.map_or(3 * usize::from(self.groups), usize::from);
        let mut annealed = anneal_groups(&annealer, block, (self.seed, runs), threads, progress::show())?;
        annealed.truncate(usize::from(self.groups));

        let list = annealed.iter().map(|it| it.group.clone()).collect();
        let tables =
            Constants { groups: Some(Groups { id_base: 0, origin: Origin::Unstated, list }), ..Constants::default() };
        self.file.deliver(tables, &puzzle, fields(&annealed), &table(&annealed), output)?;
        Ok(Answer::Yes)
    }
}

fn fields(groups: &[Annealed]) -> serde_json::Value {
    let one = |it: &Annealed| json!({"good": it.group.good.len(), "blocks_2x2": it.two_by_two, "blocks_2x3": it.two_by_three});
    json!({"groups": groups.iter().map(one).collect::<Vec<_>>()})
}

fn table(groups: &[Annealed]) -> String {
    let mut text = "group  good  2x2 blocks   2x3 blocks".to_owned();
    for (number, it) in (1..).zip(groups) {
        let _ = write!(text, "\n{number:5} {:5} {:11} {:12}", it.group.good.len(), it.two_by_two, it.two_by_three);
    }
    text
}
