//! Results go to standard output and notes to standard error. A closed pipe is not an error.

use std::fmt::Display;
use std::io::{self, Write};

use bitplan::{Error, FileError};

/// Writes a result to standard output.
pub fn print(result: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    match out.write_all(result.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(FileError::io("standard output", &error, "send it somewhere that has room").into())
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn note(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}
