//! Shell completions and the man page, made from the same definitions as `--help`.

use anyhow::Result;
use clap::Subcommand;
use clap_complete::Shell;

use crate::output::{self, Answer, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Print the completion script for a shell
    Completions { shell: Shell },
    /// Print the man page of eii, or of one of its commands
    Man { command: Option<String> },
}

impl Command {
    pub fn run(self, mut cli: clap::Command, output: Output) -> Result<Answer> {
        let mut text = Vec::new();
        cli.build();
        match self {
            Command::Completions { shell } => clap_complete::generate(shell, &mut cli, "eii", &mut text),
            Command::Man { command: None } => clap_mangen::Man::new(cli).render(&mut text)?,
            Command::Man { command: Some(name) } => {
                let command =
                    cli.find_subcommand(&name).ok_or_else(|| anyhow::anyhow!("there is no command {name:?}"))?;
                clap_mangen::Man::new(command.clone()).render(&mut text)?;
            }
        }
        match output.json {
            true => output.result(&serde_json::json!({ "text": String::from_utf8_lossy(&text) }), "")?,
            false => output::write_stdout(&text)?,
        }
        Ok(Answer::Yes)
    }
}
