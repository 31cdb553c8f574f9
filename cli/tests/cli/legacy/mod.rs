//! `recover` and `decode`. The libraries' own tests cover the layouts; these cover the commands.

mod decode;
#[path = "../../../../recover/tests/recover/program.rs"]
mod program;
mod recover;
