//! Boards as pictures. SVG and PNG are two renderings of one scene, so they cannot differ.

mod glyphs;
mod marks;
mod patterns;
mod render;
mod scene;
mod terminal;

pub use marks::Options;
pub use patterns::pattern;
pub use render::{escaped, png, svg};
pub use terminal::terminal;
