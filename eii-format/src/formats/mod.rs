//! The file formats, one to a module. Each converts to the project's one convention at the door.

pub mod bucas;
pub mod eii;
pub mod text;
