//! `hunt.json`: what a run folder hunts for, and the work done so far.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use eii_format::Puzzle;
use serde::{Deserialize, Serialize};

use crate::input;
use crate::run::durable;

const FILE: &str = "hunt.json";
const VERSION: u64 = 1;

/// The label of constants that came with the program.
const SHIPPED: &str = "shipped";

/// What must stay the same for a run to go on in a folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hunt {
    pub size: String,
    /// The fingerprint of the pieces.
    pub pieces: String,
    pub pins: String,
    pub method: String,
    pub constants: String,
}

impl Hunt {
    pub fn new(puzzle: &Puzzle, method: &str, constants: &str) -> Hunt {
        let pins: Vec<_> = puzzle.pins().iter().map(|pin| pin.to_text(puzzle.size())).collect();
        Hunt {
            size: puzzle.size().to_string(),
            pieces: eii_constants::fingerprint(puzzle),
            pins: if pins.is_empty() { "none".to_owned() } else { pins.join(" ") },
            method: method.to_owned(),
            constants: constants.to_owned(),
        }
    }

    /// The first way in which `other` is another hunt, in words.
    pub fn difference(&self, other: &Hunt) -> Option<String> {
        // A newer program may ship better constants, and must still go on with an old hunt.
        let both_shipped = self.constants.starts_with(SHIPPED) && other.constants.starts_with(SHIPPED);
        [
            ("size", &self.size, &other.size),
            ("pieces", &self.pieces, &other.pieces),
            ("pins", &self.pins, &other.pins),
            ("method", &self.method, &other.method),
            ("constants", &self.constants, if both_shipped { &self.constants } else { &other.constants }),
        ]
        .into_iter()
        .find(|(_, ours, theirs)| ours != theirs)
        .map(|(what, ours, theirs)| format!("{what} {ours}, not {theirs}"))
    }
}

/// One series of units, run by one person in one folder, over any number of restarts of the program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stint {
    pub finder: Option<String>,
    pub seed: u64,
    /// The flags that decide what the units are, but for the seed.
    pub plan: String,
    /// The units of the series that need not be run again.
    pub units: u64,
    pub nodes: u64,
    pub seconds: f64,
    /// Seconds times threads.
    pub core_seconds: f64,
    /// When it last ran, as RFC 3339 in UTC.
    pub updated: String,
    pub nodes_by_depth: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    version: u64,
    pub hunt: Hunt,
    /// By a random name, so that the work of many folders can be added up with none counted twice.
    pub stints: BTreeMap<String, Stint>,
}

impl Ledger {
    pub fn new(hunt: Hunt) -> Ledger {
        Ledger { version: VERSION, hunt, stints: BTreeMap::new() }
    }

    /// The folder's ledger, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Ledger>> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let damaged = || format!("{} is damaged; move it away to go on with the boards alone", path.display());
        let fields: serde_json::Value = serde_json::from_str(&input::read_text(&path)?).with_context(damaged)?;
        let version = fields["version"].as_u64().with_context(damaged)?;
        ensure!(version <= VERSION, "{} is of version {version}, newer than this program reads", path.display());
        serde_json::from_value(fields).with_context(damaged)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        let text = serde_json::to_string(self)? + "\n";
        durable::replace(&path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(())
    }
}
