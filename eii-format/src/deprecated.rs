//! The names of release 0.1.0 that have since changed. They are here only so that old callers still compile.

/// The old name of [`Notes`](crate::formats::eii::Notes).
#[deprecated(note = "use `Notes`")]
pub type Origin = crate::formats::eii::Notes;

/// The old name of [`FileProfile`](crate::foreign::FileProfile).
#[deprecated(note = "use `FileProfile`")]
pub type Survey = crate::foreign::FileProfile;
