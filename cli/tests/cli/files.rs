//! `verify`, `check`, `convert`, `show` and `generate`.
