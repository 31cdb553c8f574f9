//! The ledger, `hunt.json`: what a run folder hunts for, and the work done so far.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use eii_format::formats::text;
use eii_format::{Board, Goal, MAX_PIECES, Objective, Puzzle};
use eii_reimpl::backtracking::Bookmark;
use eii_reimpl::search::add_counts;
use serde::{Deserialize, Serialize};

use super::durable;
use super::hunt::{Hunt, is_score};
use crate::hours::Hours;
use crate::rarity::{Scale, Tallies, Tally};
use crate::yardstick::Yield;

const FILE: &str = "hunt.json";
const VERSION: u64 = 1;
const MOST_BYTES: u64 = 256 << 20;

/// These are far beyond what any thread does in a second, even with a GPU, and any stint in its life.
const MOST_NODES_A_SECOND: f64 = 1e12;
const MOST_CORE_SECONDS: f64 = 1e12;

/// One series of units, run by one person in one folder, over any number of restarts of the program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Stint {
    /// The name of the person who ran it.
    pub finder: Option<String>,
    /// A hash that tells the folder from its copies. A stint that was merged in has none.
    pub(crate) home: Option<String>,
    /// The name of the method.
    pub method: String,
    #[serde(skip_serializing_if = "is_score")]
    pub(crate) goal: Objective,
    /// The cells that it searched, if it was merged in from a hunt on others. Its proofs and counts hold only for those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cells: Option<String>,
    /// The seed of the series.
    pub seed: u64,
    /// The flags that decide what the units are, but for the seed.
    pub(crate) plan: String,
    /// The aim of its latest run. An aim only chooses widths, so it may change within a series.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) aim: Option<u32>,
    /// The other flags of its latest run. Version 0.2.0 left none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) flags: Option<RunFlags>,
    /// The units of the series that need not be started again.
    pub(crate) units: u64,
    /// By their places in the series, where the unfinished units of a backtracker stand. All boards that they had found
    /// by then are on the disk.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) bookmarks: BTreeMap<u64, Bookmark>,
    /// What is added to the number of each unit, so that a copy of a folder does not repeat the original.
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) leap: u64,
    /// Whether a unit went through all that the method allows.
    pub(crate) exhausted: bool,
    /// The merit that no board can pass, if a unit has proved one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bound: Option<u32>,
    /// The nodes made.
    pub nodes: u64,
    /// The time by the clock.
    pub seconds: f64,
    /// Seconds times threads.
    pub core_seconds: f64,
    /// When it last ran, as RFC 3339 in UTC.
    pub updated: String,
    /// The nodes made at each depth.
    pub nodes_by_depth: Vec<u64>,
    /// What the finished units held in their last layers. Version 0.1.0 left none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) counts: Option<Tallies>,
}

/// The flags that may change within a series, and that a run takes over from the last unless it is given others.
/// None may name a program or a file, as the folder may be someone else's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunFlags {
    pub time: Option<Duration>,
    pub target: Option<u32>,
    /// It is `None` where only the target gave an aim.
    pub aim: Option<u32>,
    pub keep: Option<u32>,
    pub threads: Option<usize>,
    pub memory: Option<u64>,
    pub gpu: Option<String>,
    pub gpu_share: Option<u8>,
    pub hours: Option<Hours>,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl Stint {
    /// Whether it has that hunt's method, goal and cells. One that was merged in may not.
    pub(crate) fn is_of(&self, hunt: &Hunt) -> bool {
        self.method == hunt.method && self.is_for(hunt.goal)
    }

    fn is_for(&self, goal: Objective) -> bool {
        self.goal == goal && self.cells.is_none()
    }

    /// The value of a flag of its plan.
    pub(crate) fn planned<T: FromStr>(&self, flag: &str) -> Option<T> {
        self.plan.split(' ').skip_while(|&word| word != flag).nth(1)?.parse().ok()
    }

    /// Work cannot be verified as a board can; this only rules out figures that no run writes.
    fn is_plausible(&self) -> bool {
        let nodes = self.nodes_by_depth.iter().try_fold(0u64, |sum, &nodes| sum.checked_add(nodes));
        nodes == Some(self.nodes)
            && self.nodes_by_depth.len() <= MAX_PIECES + 1
            && (0.0..=self.core_seconds).contains(&self.seconds)
            && self.core_seconds <= MOST_CORE_SECONDS
            && self.nodes as f64 <= MOST_NODES_A_SECOND * (self.core_seconds + 1.0)
            && self.counts.as_ref().is_none_or(|counts| counts.is_plausible() && counts.nodes() <= self.nodes)
    }
}

/// The work that has gone into a hunt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    version: u64,
    pub(crate) hunt: Hunt,
    /// The stints have random names, so that the work of many folders adds up with none counted twice.
    pub stints: BTreeMap<String, Stint>,
}

impl Ledger {
    pub(crate) fn new(hunt: Hunt) -> Ledger {
        Ledger { version: VERSION, hunt, stints: BTreeMap::new() }
    }

    /// The folder's ledger, if it has one.
    pub(crate) fn read(folder: &Path) -> Result<Option<Ledger>> {
        let path = folder.join(FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let damaged = || format!("{} is damaged", path.display());
        let bytes = durable::read(&path, MOST_BYTES)?;
        // Only a file that was saved again is decoded, as that would change some characters of a finder's name.
        let resaved = |_| anyhow::Ok(serde_json::from_str(&text::decode(&bytes)?)?);
        let fields: serde_json::Value = serde_json::from_slice(&bytes).or_else(resaved).with_context(damaged)?;
        let version = fields["version"].as_u64().with_context(damaged)?;
        ensure!(version <= VERSION, "{} is of version {version}, newer than this program reads", path.display());
        let mut ledger: Ledger = serde_json::from_value(fields).with_context(damaged)?;
        ensure!(ledger.stints.values().all(Stint::is_plausible), "{} claims work that no run can do", path.display());
        if ledger.hunt.is_of_filler() {
            // The beam goes on with the filler's hunts, which were all for clean boards.
            ledger.go_on_with(&Hunt { goal: Objective::Clean, ..ledger.hunt.clone() });
            ledger.hunt.method = Objective::Clean.usual_method().to_owned();
        }
        Ok(Some(ledger))
    }

    /// Takes a hunt that may [differ](Hunt::difference) from its own only in what an older ledger did not record.
    pub(crate) fn go_on_with(&mut self, hunt: &Hunt) {
        let own = self.stints.values_mut().filter(|stint| stint.is_of(&self.hunt));
        own.for_each(|stint| stint.goal = hunt.goal);
        // Another version, or other constants, may walk another tree.
        if self.hunt != *hunt {
            self.stints.values_mut().for_each(|stint| stint.bookmarks.clear());
        }
        self.hunt = hunt.clone();
    }

    /// Whether a hunt has begun in the folder.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    /// Adds another folder's work. Of two copies of one stint, the later counts.
    pub(crate) fn absorb(&mut self, other: Ledger) {
        for (name, theirs) in other.stints {
            let ours = self.stints.get(&name);
            if ours.is_none_or(|ours| (theirs.core_seconds, theirs.units) > (ours.core_seconds, ours.units)) {
                let home = ours.and_then(|ours| ours.home.clone());
                let cells = theirs.cells.clone().or(Some(other.hunt.cells())).filter(|it| *it != self.hunt.cells());
                self.stints.insert(name, Stint { home, cells, bookmarks: BTreeMap::new(), ..theirs });
            }
        }
    }

    /// The counts of all stints that have the method and the goal of the hunt.
    pub(crate) fn tallies(&self) -> Tallies {
        let mut pooled = Tallies::default();
        let alike = self.stints.values().filter(|stint| stint.is_of(&self.hunt));
        alike.flat_map(|stint| &stint.counts).for_each(|counts| pooled.absorb(counts));
        pooled
    }

    /// The units of one method and like width that did most of the work for this goal. It is `None` if
    /// most of that work left no counts, as that of a backtracker or of version 0.1.0.
    pub(crate) fn main_tally(&self, goal: Objective) -> Option<Tally> {
        let (mut by_method, mut counted, mut uncounted) = (BTreeMap::<_, Tallies>::new(), 0.0, 0.0);
        for stint in self.stints.values().filter(|stint| stint.is_for(goal)) {
            match &stint.counts {
                Some(counts) => {
                    by_method.entry(&stint.method).or_default().absorb(counts);
                    counted += stint.nodes as f64;
                }
                None => uncounted += stint.nodes as f64,
            }
        }
        let has_set_width =
            self.stints.values().all(|stint| stint.plan.contains("--nodes") || stint.plan.contains("--width"));
        by_method
            .values()
            .filter_map(|it| it.main(has_set_width))
            .max_by_key(|tally| tally.nodes)
            .filter(|_| counted >= uncounted)
    }

    /// The aim of the latest run for this goal.
    pub(crate) fn aim(&self, goal: Objective) -> Option<u32> {
        self.stints.values().filter(|stint| stint.is_for(goal)).max_by_key(|stint| &stint.updated)?.aim
    }

    /// The least bound that its stints claim to have proved.
    pub(crate) fn bound(&self) -> Option<u32> {
        self.stints.values().filter(|stint| stint.is_of(&self.hunt)).filter_map(|stint| stint.bound).min()
    }

    /// What the hunt is after, given one of its boards.
    pub fn goal(&self, puzzle: &Puzzle, board: &Board) -> Goal {
        self.hunt.goal_on(puzzle, Some(board))
    }

    /// The finds of a merit that the last layers of a beam's finished units let one expect, and the seconds of those.
    pub fn expected_finds(&self, goal: &Goal, merit: u32) -> Yield {
        let tally = self.tallies().pooled();
        Yield { finds: tally.expected_finds(merit, Scale::of(goal)), work: tally.core_seconds() }
    }

    /// The latest aim, or else the merit at which a comparison of this beam sees most. It is `None` if no unit of a beam
    /// has finished.
    pub fn telling_merit(&self) -> Option<u32> {
        let tallies = self.tallies();
        let tally = tallies.main(true).or_else(|| Some(tallies.pooled())).filter(|tally| tally.units() > 0)?;
        self.aim(self.hunt.goal).or(Some(tally.telling_merit()))
    }

    /// The nodes of all stints.
    pub fn nodes(&self) -> u64 {
        self.stints.values().fold(0, |sum, stint| stint.nodes.saturating_add(sum))
    }

    /// The nodes at each depth, for each method that has made any.
    pub fn nodes_by_method(&self) -> BTreeMap<&str, Vec<u64>> {
        let mut by_method = BTreeMap::new();
        // Folders from elsewhere may claim more nodes than can be added up, and those are left out.
        let mut room = u64::MAX;
        for stint in self.stints.values().filter(|stint| stint.nodes > 0) {
            let Some(left) = room.checked_sub(stint.nodes) else { continue };
            add_counts(by_method.entry(stint.method.as_str()).or_default(), &stint.nodes_by_depth);
            room = left;
        }
        by_method
    }

    /// The time of all stints by the clock.
    pub fn seconds(&self) -> f64 {
        self.stints.values().fold(0.0, |sum, stint| sum + stint.seconds)
    }

    /// The seconds of all threads of all stints.
    pub fn core_seconds(&self) -> f64 {
        self.stints.values().fold(0.0, |sum, stint| sum + stint.core_seconds)
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        let text = serde_json::to_string(self)? + "\n";
        durable::replace(&path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(())
    }
}
