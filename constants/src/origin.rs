//! Records where a table's values came from, so that a run can say which figures are Verhaard's and which are not.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where a table's values came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Origin {
    /// Made public by the author of the method.
    #[display("published ({source})")]
    Published {
        /// Who published them, and where.
        source: String,
    },
    /// Read out of `eii.exe` by someone else, and not checked against it here.
    #[display("reported from the binary ({source})")]
    Reported {
        /// Who reported them, and where.
        source: String,
    },
    /// Read out of a user's own copy by `eii recover`.
    #[display("recovered ({_0})")]
    Recovered(Location),
    /// Deduced from what is published or from real boards.
    #[display("inferred ({reason})")]
    Inferred {
        /// What they were deduced from.
        reason: String,
    },
    /// Made by this project's own tools.
    #[display("made here ({command})")]
    Made {
        /// The command that makes them again, or how they were chosen.
        command: String,
    },
    /// The file does not say.
    #[default]
    #[display("origin not stated")]
    Unstated,
}

/// The bytes that a table was recovered from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Location {
    /// The SHA-256 of the whole program, in hex.
    pub program_sha256: String,
    /// The file that holds the table, if it is not the program: a readme or a `.bat` file.
    pub file: Option<String>,
    /// The name of the program's section that holds the table.
    pub section: Option<String>,
    /// The virtual address, for a table in the program.
    pub address: Option<u64>,
    /// Where the table starts in its file, in bytes.
    pub file_offset: u64,
    /// How the values are laid out, in the words of `eii recover`.
    pub encoding: String,
    /// The SHA-256 of the table's own bytes, in hex.
    pub sha256: String,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "program {:.12}", self.program_sha256)?;
        if let Some(file) = &self.file {
            write!(f, ", {file}")?;
        }
        match self.address {
            Some(address) => write!(f, ", address {address:#x}"),
            None => write!(f, ", offset {:#x}", self.file_offset),
        }
    }
}
