//! Depth-first search: Verhaard's eii, its relatives, and the tools that tune them.
