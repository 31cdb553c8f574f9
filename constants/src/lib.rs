//! The versioned constant files, and the typed schema that loads and checks them.
