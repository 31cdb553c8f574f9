//! Tests of the real binary. They are one program, as each test program costs a link.

mod files;
mod hunt;
mod legacy;
mod research;
mod solve;
mod support;
