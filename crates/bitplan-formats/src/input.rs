//! The bytes of one input, and the name that messages call it by.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;
use std::{fmt, fs};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::Error;

/// The detector reads only a few megabytes a second, so it gets this many bytes past the first that
/// is not ASCII.
const SAMPLE: usize = 32 << 10;

/// A file, standard input or a buffer, read whole.
///
/// ```
/// let input = bitplan_formats::Input::new("Names.CSV", b"name\nZo\xeb M\xfcller\n".to_vec());
/// assert_eq!(input.extension(), "csv");
/// assert_eq!(input.text(), "name\nZoë Müller\n");
/// ```
#[derive(Clone)]
pub struct Input {
    name: String,
    bytes: Vec<u8>,
}

impl Input {
    /// Bytes that are in memory already.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), bytes }
    }

    /// Reads a file, or standard input if the path is `-`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (name, bytes) = if path == Path::new("-") {
            let mut bytes = Vec::new();
            ("standard input".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (path.display().to_string(), fs::read(path))
        };
        let bytes =
            bytes.map_err(|error| Error::io(&name, &error, "give the path of a file that can be read"))?;
        Ok(Self { name, bytes })
    }

    /// The name for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name's extension in lower case, or nothing.
    pub fn extension(&self) -> String {
        Path::new(&self.name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The content as text, whatever its encoding.
    pub fn text(&self) -> Cow<'_, str> {
        let sample = Encoding::ascii_valid_up_to(&self.bytes) + SAMPLE;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.bytes[..sample.min(self.bytes.len())], sample >= self.bytes.len());
        detector.guess(None, Utf8Detection::Allow).decode(&self.bytes).0
    }

    /// A fault in this input.
    pub fn error(&self, cause: impl fmt::Display, remedy: impl fmt::Display) -> Error {
        Error::new(&self.name, cause, remedy)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Input({}, {} bytes)", self.name, self.bytes.len())
    }
}
