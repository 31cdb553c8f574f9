//! The error that says why a constant file is refused, and the checks that the tables share.

/// Why a constant file is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key}: {reason}")]
pub struct ConstantsError {
    /// The key at fault, as in `slip_array.opens`, or the line if the text is not TOML.
    pub key: String,
    /// What is wrong with it, in words.
    pub reason: String,
}

impl ConstantsError {
    /// An error about that key.
    pub fn new(key: impl Into<String>, reason: impl Into<String>) -> ConstantsError {
        ConstantsError { key: key.into(), reason: reason.into() }
    }

    /// The same fault, seen from the table that holds the key.
    pub(crate) fn within(self, table: &str) -> ConstantsError {
        ConstantsError { key: format!("{table}.{}", self.key), ..self }
    }
}

pub(crate) type Checked = Result<(), ConstantsError>;

pub(crate) fn require(holds: bool, key: &str, reason: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(ConstantsError::new(key, reason())) }
}

/// Refuses values that fall, or that count more pieces than any board has.
pub(crate) fn require_rising_counts(key: &str, values: impl IntoIterator<Item = usize>) -> Checked {
    let mut last = 0;
    for value in values {
        require_count(key, value)?;
        require(value >= last, key, || format!("falls from {last} to {value}"))?;
        last = value;
    }
    Ok(())
}

pub(crate) fn require_count(key: &str, value: usize) -> Checked {
    let limit = eii_format::MAX_PIECES;
    require(value <= limit, key, || format!("{value} is past the limit of {limit}"))
}
