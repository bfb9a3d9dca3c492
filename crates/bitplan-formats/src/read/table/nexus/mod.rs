//! NEXUS (Maddison, Swofford and Maddison): the first CHARACTERS or DATA block of a file.

mod format;
mod rows;
mod scanner;

use bitplan_core::Budget;
use format::Header;
use rows::Rows;
use scanner::{Scanner, Token};

use super::matrix::{Matrix, afford_text};
use crate::{Error, Input};

pub fn read(input: &Input, budget: &Budget) -> Result<Matrix, Error> {
    afford_text(input.name(), input.bytes().len(), budget)?;
    let text = input.text();
    let mut scanner = Scanner::new(input, &text);
    let (mut header, mut block) = (Header::default(), String::new());
    loop {
        scanner.skip()?;
        if scanner.peek().is_none() {
            return Err(input.error(
                "it has no MATRIX in a CHARACTERS or DATA block",
                "give a NEXUS file of characters, not of trees",
            ));
        }
        let Token::Word(command) = scanner.token()? else { continue };
        match (&*command.to_uppercase(), &*block) {
            ("#NEXUS", _) => {}
            ("BEGIN", _) => {
                block = scanner.command()?.first().and_then(Token::word).unwrap_or_default().to_uppercase()
            }
            ("MATRIX", "CHARACTERS" | "DATA") => break,
            // A block of characters may leave out some of the taxa, so their number is not taken from here.
            (command, "CHARACTERS" | "DATA") => header.take(command, &scanner.command()?),
            _ => drop(scanner.command()?),
        }
    }
    let mut matrix = Rows::read(&mut scanner, &header)?.into_matrix(input.name(), &header, budget)?;
    if text.lines().filter(|line| line.trim().eq_ignore_ascii_case("MATRIX")).count() > 1 {
        matrix.account.notes.push("Only the first matrix is read".into());
    }
    Ok(matrix)
}
