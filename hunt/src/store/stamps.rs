//! The times, seeds and names by which runs are told apart.

use anyhow::anyhow;

use crate::error::Result;

/// The time, as run folders record it.
pub fn now() -> impl std::fmt::Display {
    humantime::format_rfc3339_millis(std::time::SystemTime::now())
}

/// A seed for a user who gave none. It has at most nine digits, so that it is easy to quote.
pub fn random_seed() -> Result<u64> {
    Ok(random()? % 1_000_000_000)
}

/// A name for a stint that no other folder will have.
pub fn random_name() -> Result<String> {
    Ok(format!("{:016x}", random()?))
}

fn random() -> anyhow::Result<u64> {
    getrandom::u64().map_err(|error| anyhow!("the system gives no random numbers: {error}"))
}
