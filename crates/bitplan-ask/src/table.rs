//! The table as a reader hands it over: every spelling settled, nothing yet prepared for a search.

/// What the smallest allocation takes.
pub(crate) const BLOCK_BYTES: usize = 32;

/// Rows that describe objects, and columns that are questions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The names of the objects, each once.
    pub objects: Vec<String>,
    /// The rows. Several rows of one object are its variants.
    pub rows: Vec<Row>,
    /// The columns, each with one cell per row.
    pub columns: Vec<Column>,
}

/// One description of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    /// An index into [`Table::objects`].
    pub object: u32,
    /// How often the row occurs: finite and not negative.
    pub weight: f64,
}

/// A question, and what each row answers to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// What is asked.
    pub question: Question,
    /// The different cells of this column. Most columns have few, however many rows there are.
    pub cells: Vec<Cell>,
    /// For each row, an index into `cells`.
    pub cell_of_row: Vec<u32>,
}

/// What a person is asked, in the words of the table's author.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The heading, unique in its table.
    pub name: String,
    /// What it costs to ask once: finite and not negative.
    pub cost: f64,
    /// The answers, "does not apply" aside. A measurement has none: it is asked as "at most t?".
    pub answers: Vec<String>,
    /// The number that the author gave it, if any.
    pub number: Option<u32>,
    /// The unit of a measurement, if known.
    pub unit: Option<String>,
    /// Why it may not apply ("awns absent"), if known.
    pub inapplicable_when: Option<String>,
}

/// The answers that one row may give to one question.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// What the row may answer when the question applies. `None` when it never does.
    pub value: Option<Value>,
    /// Whether the row may answer "does not apply". True whenever `value` is `None`.
    pub inapplicable: bool,
}

/// What a row may answer to a question that applies.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Any of the question's answers, "does not apply" included where that is one of them.
    Unknown,
    /// Any of these: indices into [`Question::answers`], ascending, at least one.
    Answers(Vec<u32>),
    /// Any measurement between the two ends, which are finite, in order, and included.
    Range(f64, f64),
}

impl Table {
    /// About the memory that it holds, with the copies of its names that a plan gets.
    pub fn bytes(&self) -> u64 {
        let name = |name: &String| 2 * (size_of::<String>() + BLOCK_BYTES.max(name.len() + BLOCK_BYTES / 2));
        let column = |Column { question, cells, cell_of_row }: &Column| {
            let names: usize = question.answers.iter().chain([&question.name]).map(name).sum();
            let lists = if question.is_measurement() { 0 } else { BLOCK_BYTES * cells.len() };
            2 * size_of::<Column>() + names + size_of_val(&**cells) + lists + size_of_val(&**cell_of_row)
        };
        let objects: usize = self.objects.iter().map(name).sum();
        (objects + size_of_val(&*self.rows) + self.columns.iter().map(column).sum::<usize>()) as u64
    }
}

impl Question {
    /// A question of cost 1. With no answers it is a measurement.
    pub fn new(name: impl Into<String>, answers: Vec<String>) -> Self {
        Self { name: name.into(), cost: 1.0, answers, number: None, unit: None, inapplicable_when: None }
    }

    /// The name without its number: the name of a numbered question is `12. wording`.
    pub fn wording(&self) -> &str {
        self.number.and_then(|number| self.name.strip_prefix(&format!("{number}. "))).unwrap_or(&self.name)
    }

    /// Whether it is asked as "at most t?".
    pub fn is_measurement(&self) -> bool {
        self.answers.is_empty()
    }
}

impl Column {
    /// The cell of a row.
    pub fn cell(&self, row: usize) -> &Cell {
        &self.cells[self.cell_of_row[row] as usize]
    }
}

impl Cell {
    /// A cell that says only "does not apply".
    pub const INAPPLICABLE: Self = Self { value: None, inapplicable: true };
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        Self { value: Some(value), inapplicable: false }
    }
}
