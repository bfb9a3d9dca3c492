//! Results go to standard output and notes to standard error. A closed pipe is not an error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use bitplan::{Error, FileError};

/// Writes a result to standard output.
pub fn print(result: impl Display) -> Result<(), Error> {
    stream(|out| write!(out, "{result}"))
}

/// Has `write` give a result to standard output, piece by piece.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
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
