//! The words of a NEXUS file, between its `[comments]`.

use std::fmt::Display;

use crate::{Error, Input};

/// The marks that are words of their own.
const PUNCTUATION: &str = ";,=/(){}";

/// A word, with underscores as blanks and its quotes off; or a mark of punctuation.
#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    Mark(char),
}

pub struct Scanner<'a> {
    input: &'a Input,
    text: &'a str,
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(input: &'a Input, text: &'a str) -> Self {
        Self { input, text, rest: text }
    }

    /// Skips blanks and comments, which may nest. Returns whether a line ended among the blanks.
    pub fn skip(&mut self) -> Result<bool, Error> {
        let mut line_ended = false;
        loop {
            let next = self.rest.trim_start();
            line_ended |= self.rest[..self.rest.len() - next.len()].contains(['\n', '\r']);
            self.rest = next;
            if !next.starts_with('[') {
                return Ok(line_ended);
            }
            let mut depth = 0;
            let close = next.find(|c| {
                depth += i64::from(c == '[') - i64::from(c == ']');
                depth == 0
            });
            self.rest =
                &next[close.ok_or_else(|| self.error("a comment is not closed", "end it with ]"))? + 1..];
        }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// The next character, wherever it stands.
    pub fn character(&mut self) -> Result<char, Error> {
        let next = self
            .peek()
            .ok_or_else(|| self.error("the file ends inside a command", "export it again, whole"))?;
        self.rest = &self.rest[next.len_utf8()..];
        Ok(next)
    }

    pub fn token(&mut self) -> Result<Token, Error> {
        self.skip()?;
        let start = self.rest;
        match self.character()? {
            mark if PUNCTUATION.contains(mark) => Ok(Token::Mark(mark)),
            quote @ ('\'' | '"') => self.quoted(quote).map(Token::Word),
            _ => {
                let end = start.find(|c: char| c.is_whitespace() || c == '[' || PUNCTUATION.contains(c));
                let word;
                (word, self.rest) = start.split_at(end.unwrap_or(start.len()));
                Ok(Token::Word(word.replace('_', " ").trim().to_owned()))
            }
        }
    }

    /// The rest of a quoted word, in which a doubled quote is one.
    fn quoted(&mut self, quote: char) -> Result<String, Error> {
        let mut word = String::new();
        loop {
            let (part, rest) =
                self.rest.split_once(quote).ok_or_else(|| self.error("a quote is not closed", "close it"))?;
            word.push_str(part);
            self.rest = rest.strip_prefix(quote).unwrap_or(rest);
            if self.rest.len() == rest.len() {
                return Ok(word.trim().to_owned());
            }
            word.push(quote);
        }
    }

    /// The tokens up to the semicolon that ends a command.
    pub fn command(&mut self) -> Result<Vec<Token>, Error> {
        let tokens = std::iter::repeat_with(|| self.token());
        tokens.take_while(|token| !matches!(token, Ok(Token::Mark(';')))).collect()
    }

    /// A fault on the line that has been reached.
    pub fn error(&self, cause: impl Display, remedy: &str) -> Error {
        let read = &self.text[..self.text.len() - self.rest.len()];
        self.input.error(cause, remedy).on_line(1 + read.matches('\n').count())
    }
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        match self {
            Token::Word(word) => Some(word),
            Token::Mark(_) => None,
        }
    }
}
