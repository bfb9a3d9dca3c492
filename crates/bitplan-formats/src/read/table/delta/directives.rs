//! The directives of a DELTA data set, gathered from its files.
//!
//! A directive is a star, a phrase in capitals, and data up to the next directive. Only the first three
//! letters of each word of the phrase count.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use crate::{Error, Input};

/// Files may name files that name files, this deep.
const DEEPEST: usize = 8;

/// The files of a data set, and their directives in the order of reading.
#[derive(Default)]
pub struct Directives {
    files: Vec<(String, String)>,
    /// A file, and the part of its text after a star.
    found: Vec<(usize, Range<usize>)>,
    pub paths: Vec<PathBuf>,
}

/// A piece of one of the files, which knows where it stands.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub text: &'a str,
    file: &'a (String, String),
}

impl Directives {
    /// Adds the directives of the file in `folder` that has this name, in any case and with or without `.txt`.
    pub fn open(&mut self, folder: &Path, name: &str, depth: usize) -> Result<(), Error> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let wanted = folder.join(name.replace('\\', "/"));
        let is_wanted = |path: &PathBuf| {
            let found = path.file_name().unwrap_or_default();
            path.is_file()
                && (found.eq_ignore_ascii_case(name) || found.eq_ignore_ascii_case(format!("{name}.txt")))
        };
        let listed = || folder.read_dir().ok()?.flatten().map(|entry| entry.path()).find(is_wanted);
        let Some(path) = wanted.is_file().then(|| wanted.clone()).or_else(listed) else {
            let remedy =
                "a DELTA folder holds specs, chars and items, and the files that its directives name";
            return Err(Error::new(&wanted.display().to_string(), "there is no such file", remedy));
        };
        if depth > DEEPEST || self.paths.contains(&path) {
            return Err(Error::new(
                &path.display().to_string(),
                "INPUT FILE directives go round in a circle",
                "name each file once",
            ));
        }
        let input = Input::open(&path)?;
        self.paths.push(path);
        self.add(&input, Some(folder), depth)
    }

    /// Adds the directives of `input`, and of the files that it names.
    pub fn add(&mut self, input: &Input, folder: Option<&Path>, depth: usize) -> Result<(), Error> {
        let (file, text) = (self.files.len(), input.text().trim_end_matches('\u{1a}').to_owned());
        let after_blank = |at: usize| at == 0 || text[..at].ends_with(char::is_whitespace);
        let stars =
            text.match_indices('*').map(|(at, _)| at).filter(|&at| after_blank(at) && opens(&text[at..]));
        let bounds: Vec<_> = stars.chain([text.len()]).collect();
        self.files.push((input.name().to_owned(), text));
        for pair in bounds.windows(2) {
            self.found.push((file, pair[0] + 1..pair[1]));
            let last = self.text(self.found.len() - 1);
            if let Some(name) = last.after("INPUT FILE").or_else(|| last.after("INPUT DELTA FILE")) {
                let folder = folder.ok_or_else(|| {
                    name.error(
                        "the file that this names cannot be found",
                        "give the directives by their path",
                    )
                })?;
                let name = name.text.trim().to_owned();
                self.open(folder, &name, depth + 1)?;
            }
        }
        Ok(())
    }

    /// The size of all the files.
    pub fn bytes(&self) -> usize {
        self.files.iter().map(|(_, text)| text.len()).sum()
    }

    fn text(&self, directive: usize) -> Text<'_> {
        let (file, range) = self.found[directive].clone();
        Text { text: &self.files[file].1[range], file: &self.files[file] }
    }

    /// The data of each directive with this phrase.
    pub fn data<'a>(&'a self, phrase: &'a str) -> impl Iterator<Item = Text<'a>> {
        (0..self.found.len()).filter_map(move |directive| self.text(directive).after(phrase))
    }

    /// The words of that data.
    pub fn words<'a>(&'a self, phrase: &'a str) -> impl Iterator<Item = Text<'a>> {
        self.data(phrase).flat_map(|data| data.text.split_whitespace().map(move |word| data.part(word)))
    }

    /// From words such as `3-5,x`: each of the `count` characters that is named, from 0, with its `x`.
    pub fn settings<'a>(&'a self, phrase: &'a str, count: usize) -> Result<Vec<Option<Text<'a>>>, Error> {
        let mut settings = vec![None; count];
        for word in self.words(phrase) {
            let (characters, setting) = word.split(',');
            settings[characters.range(count)?].fill(Some(setting));
        }
        Ok(settings)
    }

    /// For each of `count` characters or items, whether `INCLUDE kind` or `EXCLUDE kind` leaves it out.
    pub fn excluded(&self, kind: &str, count: usize) -> Result<Vec<bool>, Error> {
        let (include, exclude) = (format!("INCLUDE {kind}"), format!("EXCLUDE {kind}"));
        let (included, excluded) = (self.settings(&include, count)?, self.settings(&exclude, count)?);
        let only_some = included.iter().any(Option::is_some);
        Ok((0..count).map(|at| excluded[at].is_some() || (only_some && included[at].is_none())).collect())
    }
}

/// Whether `text` starts with a directive.
pub fn opens(text: &str) -> bool {
    let phrase = text.trim_start().strip_prefix('*').map(|phrase| phrase.trim_start_matches(' '));
    phrase
        .and_then(|phrase| phrase.get(..3))
        .is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_uppercase()))
}

impl<'a> Text<'a> {
    /// A slice of this text, as a piece of the same file.
    pub fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    /// What stands before and after the first `separator`. Without one, nothing stands after.
    pub fn split(self, separator: char) -> (Self, Self) {
        let (before, after) =
            self.text.split_once(separator).unwrap_or_else(|| self.text.split_at(self.text.len()));
        (self.part(before), self.part(after))
    }

    /// The pieces between `separator`s.
    pub fn pieces(self, separator: char) -> impl Iterator<Item = Self> {
        self.text.split(separator).map(move |piece| self.part(piece))
    }

    fn after(self, phrase: &str) -> Option<Self> {
        let rest = phrase.split(' ').try_fold(self.text, |rest, word| {
            let rest = rest.trim_start_matches([' ', '\t']).strip_prefix(&word[..word.len().min(3)])?;
            Some(rest.trim_start_matches(|c: char| c.is_ascii_uppercase()))
        });
        rest.map(|rest| self.part(rest))
    }

    /// A number from 1 to `count`, as an index from 0.
    pub fn index(self, count: usize) -> Result<usize, Error> {
        let number = self.text.parse::<usize>().ok().filter(|number| (1..=count).contains(number));
        number
            .map(|number| number - 1)
            .ok_or_else(|| self.unexpected(format_args!("a number from 1 to {count}")))
    }

    /// One such number, or a range `3-5` of them.
    pub fn range(self, count: usize) -> Result<RangeInclusive<usize>, Error> {
        let (first, last) = self.split('-');
        let range = first.index(count)?..=if last.text.is_empty() { first } else { last }.index(count)?;
        if range.is_empty() { Err(self.unexpected("a range that runs upward")) } else { Ok(range) }
    }

    /// A fault of not being `expected`.
    pub fn unexpected(self, expected: impl Display) -> Error {
        let shown: String = self.text.chars().take_while(|&c| c != '\n').take(40).collect();
        self.error(
            format_args!("\"{}\" is not {expected}", shown.trim()),
            "correct it, or export the data again",
        )
    }

    /// A fault on the line where this text starts.
    pub fn error(self, cause: impl Display, remedy: &str) -> Error {
        let (name, whole) = self.file;
        let offset = self.text.as_ptr().addr() - whole.as_ptr().addr();
        Error::new(name, cause, remedy).on_line(1 + whole[..offset].matches('\n').count())
    }
}
