//! Encodes the values of a constant file again, and compares them with the program's bytes.

use std::fmt;

use eii_constants::{Constants, Location, Origin, sha256};
use serde::Serialize;

use crate::Recovery;
use crate::candidate::{Candidate, Value};

/// How a constant file compares with a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    /// Whether the file has recovered tables, and each is the program's byte for byte.
    pub matches: bool,
    pub checked: Vec<CheckedTable>,
    /// The tables that do not claim to be recovered.
    pub skipped: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CheckedTable {
    pub table: String,
    /// The first difference, if there is one.
    pub problem: Option<String>,
}

/// The file's tables by key, as values that recovery could have found.
fn values(file: &Constants) -> Vec<(String, Value)> {
    let known = [
        file.groups.clone().map(|groups| ("groups", Value::Groups { id_base: groups.id_base, list: groups.list })),
        file.quota.clone().map(|quota| ("quota", Value::Quota(quota.points))),
        file.slip_array.clone().map(|slips| {
            (
                "slip_array",
                slips.allowed.map_or(Value::SlipDepths(slips.opens.unwrap_or_default()), Value::SlipsByDepth),
            )
        }),
        file.fill_order
            .clone()
            .map(|order| ("fill_order", Value::Order { cell_base: order.cell_base, cells: order.cells })),
    ];
    let other = file.other.iter().map(|(key, table)| {
        (format!("other.{key}"), Value::Numbers(table.values.iter().map(|&value| value as usize).collect()))
    });
    known.into_iter().flatten().map(|(key, value)| (key.to_owned(), value)).chain(other).collect()
}

impl Recovery<'_> {
    pub fn check(&self, file: &Constants) -> Check {
        let values = values(file);
        let known = file.origins().into_iter().map(|(key, origin)| (key.to_owned(), origin));
        let (mut checked, mut skipped) = (Vec::new(), Vec::new());
        for (table, origin) in
            known.chain(file.other.iter().map(|(key, other)| (format!("other.{key}"), &other.origin)))
        {
            match origin {
                Origin::Recovered(claimed) => {
                    let value = values.iter().find(|(key, _)| *key == table).map(|(_, value)| value);
                    checked.push(CheckedTable { problem: self.compare(&table, value, claimed).err(), table });
                }
                _ => skipped.push(table),
            }
        }
        Check { matches: !checked.is_empty() && checked.iter().all(|table| table.problem.is_none()), checked, skipped }
    }

    fn stored(&self, key: &str) -> Option<&Candidate> {
        match key.strip_prefix("other.") {
            Some(key) => self.thresholds.iter().find(|(name, _)| *name == key).map(|(_, numbers)| numbers),
            None => self.tables().into_iter().find(|(name, _)| *name == key)?.1.found(),
        }
    }

    fn compare(&self, key: &str, value: Option<&Value>, claimed: &Location) -> Result<(), String> {
        if claimed.program_sha256 != self.program_sha256 {
            return Err(format!("it was recovered from another program ({:.12})", claimed.program_sha256));
        }
        let Some((stored, value)) = self.stored(key).zip(value) else {
            return Err(match &claimed.file {
                Some(file) => format!("it is not found here; it came from {file}, so give the zip or the folder"),
                None => "it is not found in this program".to_owned(),
            });
        };
        let numbers = value.numbers();
        if numbers.len() != stored.spans.len() {
            return Err(format!("it has {} numbers, and the program {}", numbers.len(), stored.spans.len()));
        }
        let mut encoded = Vec::new();
        for (nth, (&number, span)) in numbers.iter().zip(&stored.spans).enumerate() {
            let bytes = stored.spelling.encode(number, span.len());
            if bytes != self.file_of(stored)[span.clone()] {
                return Err(format!(
                    "number {} is {number}, which is not what offset {:#x} holds",
                    nth + 1,
                    span.start
                ));
            }
            encoded.extend(bytes);
        }
        let faults = [
            (*value != stored.value, "its numbers are right, but they are divided or counted differently"),
            (claimed.sha256 != sha256(&encoded), "its recorded hash is not that of its bytes"),
            (*claimed != self.location(stored), "its recorded place or encoding is not the program's"),
        ];
        faults.into_iter().find(|&(holds, _)| holds).map_or(Ok(()), |(_, fault)| Err(fault.to_owned()))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for CheckedTable { table, problem } in &self.checked {
            match problem {
                Some(problem) => writeln!(f, "{table}: DIFFERS: {problem}")?,
                None => writeln!(f, "{table}: matches byte for byte")?,
            }
        }
        self.skipped.iter().try_for_each(|table| writeln!(f, "{table}: skipped, as it is not marked as recovered"))?;
        if self.checked.is_empty() {
            writeln!(f, "the file has no recovered table")?;
        }
        Ok(())
    }
}
