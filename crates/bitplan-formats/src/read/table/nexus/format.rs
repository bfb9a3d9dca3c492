//! What the commands before a matrix say of it: its size, its symbols and its labels.

use rustc_hash::FxHashMap;

use super::scanner::Token;

/// The symbols of a file that declares none.
const STANDARD: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const PROTEIN: &str = "ACDEFGHIKLMNPQRSTVWY*";

/// The codes that stand for any of several bases or amino acids.
const BASE_CODES: &str = "U=T R=AG Y=CT M=AC K=GT S=CG W=AT H=ACT B=CGT V=ACG D=AGT N=ACGT X=ACGT";
const PROTEIN_CODES: &str = "B=DN Z=EQ X=ACDEFGHIKLMNPQRSTVWY";

/// The `KEY` and `KEY=value` settings of DIMENSIONS and FORMAT, and the labels.
#[derive(Default)]
pub struct Header {
    settings: FxHashMap<String, String>,
    /// By the character's number, from 1.
    pub names: FxHashMap<usize, String>,
    pub states: FxHashMap<usize, Vec<String>>,
}

/// How a matrix is written.
pub struct Format {
    pub symbols: Vec<char>,
    pub missing: char,
    pub gap: char,
    /// Stands for the first taxon's entry.
    pub same: Option<char>,
    /// Symbols that stand for several others.
    pub codes: FxHashMap<char, String>,
    pub respects_case: bool,
}

impl Header {
    /// Takes in a command, given its name in capitals. Those that say nothing of a matrix are passed over.
    pub fn take(&mut self, command: &str, tokens: &[Token]) {
        let words =
            |tokens: &[Token]| tokens.iter().filter_map(Token::word).map(String::from).collect::<Vec<_>>();
        match command {
            "DIMENSIONS" | "FORMAT" => {
                for (at, key) in tokens.iter().enumerate().filter_map(|(at, token)| Some((at, token.word()?)))
                {
                    let value = tokens
                        .get(at + 2)
                        .filter(|_| tokens[at + 1] == Token::Mark('='))
                        .and_then(Token::word);
                    self.settings.insert(key.to_uppercase(), value.unwrap_or_default().to_owned());
                }
            }
            "CHARLABELS" => self.names.extend((1..).zip(words(tokens))),
            "CHARSTATELABELS" | "STATELABELS" => {
                for labels in tokens.split(|token| *token == Token::Mark(',')) {
                    let Some(number) = labels.first().and_then(|number| number.word()?.parse().ok()) else {
                        continue;
                    };
                    let slash =
                        labels.iter().position(|token| *token == Token::Mark('/')).unwrap_or(labels.len());
                    let (name, states) =
                        labels[1..].split_at(if command == "STATELABELS" { 0 } else { slash - 1 });
                    self.names.extend((!name.is_empty()).then(|| (number, words(name).join(" "))));
                    self.states.insert(number, words(states));
                }
            }
            _ => {}
        }
    }

    pub fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str)
    }

    /// Whether a switch is given, and not as `KEY=NO`.
    pub fn is_on(&self, key: &str) -> bool {
        self.setting(key).is_some_and(|value| !value.eq_ignore_ascii_case("no"))
    }

    pub fn data_type(&self) -> String {
        self.setting("DATATYPE").unwrap_or_default().to_uppercase()
    }

    pub fn format(&self) -> Format {
        let given = self.setting("SYMBOLS").unwrap_or_default();
        let (symbols, codes) = match &*self.data_type() {
            "DNA" | "RNA" | "NUCLEOTIDE" => (format!("ACGT{given}"), BASE_CODES),
            "PROTEIN" => (format!("{PROTEIN}{given}"), PROTEIN_CODES),
            _ => (if given.is_empty() { STANDARD } else { given }.to_owned(), ""),
        };
        let respects_case = self.is_on("RESPECTCASE");
        let cased = |text: String| if respects_case { text } else { text.to_ascii_uppercase() };
        let symbol = |key| cased(self.setting(key)?.to_owned()).chars().next();
        let equated = cased(format!("{codes} {}", self.setting("EQUATE").unwrap_or_default()));
        Format {
            symbols: expand(&cased(symbols)),
            missing: symbol("MISSING").unwrap_or('?'),
            gap: symbol("GAP").unwrap_or('-'),
            same: symbol("MATCHCHAR"),
            codes: codes_of(&equated),
            respects_case,
        }
    }
}

/// The symbols of `0 1 2` or `0~5`.
fn expand(list: &str) -> Vec<char> {
    let mut symbols: Vec<char> = Vec::new();
    let mut listed = list.chars().filter(|c| !c.is_whitespace());
    while let Some(symbol) = listed.next() {
        match (symbol, symbols.last()) {
            ('~', Some(&from)) => {
                symbols.extend((from..=listed.next().filter(char::is_ascii).unwrap_or(from)).skip(1))
            }
            _ => symbols.push(symbol),
        }
    }
    symbols
}

/// The meanings of `R=AG S={0 1}`: each runs from its `=` to the symbol before the next.
fn codes_of(list: &str) -> FxHashMap<char, String> {
    let bare: String = list.chars().filter(|&c| !c.is_whitespace() && !"(){}".contains(c)).collect();
    // One more character at the end lets the last meaning be cut as the others are.
    let bare = bare + " ";
    let parts: Vec<_> = bare.split('=').collect();
    let code = |pair: &[&str]| {
        let mut meaning = pair[1].to_owned();
        meaning.pop();
        Some((pair[0].chars().next_back()?, meaning))
    };
    parts.windows(2).filter_map(code).collect()
}
