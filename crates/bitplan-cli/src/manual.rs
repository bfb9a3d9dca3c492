//! Shell completions and man pages, from the definitions that give `--help`.

use std::path::PathBuf;

use bitplan::{Error, FileError};
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::{Cli, terminal};

#[derive(Args)]
#[command(after_help = "Example:\n  source <(bitplan completions bash)")]
pub struct Completions {
    /// The shell that is to read them
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "Example:\n  bitplan man ~/.local/share/man/man1")]
pub struct Man {
    /// The folder, which is made if need be
    folder: PathBuf,
}

impl Completions {
    pub fn run(self) -> Result<(), Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bitplan", &mut script);
        terminal::stream(|out| out.write_all(&script))
    }
}

impl Man {
    pub fn run(self) -> Result<(), Error> {
        let name = self.folder.display().to_string();
        std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &self.folder))
            .map_err(|error| FileError::io(&name, &error, "choose a folder that you may write to").into())
    }
}
