//! The plan as a tree that grows to the right, with a band of its own for every end.
//!
//! Bands never overlap, so no two texts do, whatever their number and length.

use std::fmt::{Display, Write};

use askama::Template;
use textwrap::core::display_width;

use super::steps::{Steps, To};
use super::{Key, wording};

/// A deeper step starts a tree of its own, so that the picture stays narrow.
const DEEPEST: usize = 12;

/// Texts are wrapped at this many columns: an answer, a question, the names at an end, and the caption.
const ANSWER_COLUMNS: usize = 22;
const QUESTION_COLUMNS: usize = 24;
const NAME_COLUMNS: usize = 44;
const CAPTION_COLUMNS: usize = 110;

/// The shape of a text that is too long for a few such lines.
const COLUMNS_PER_LINE: usize = 8;

const FONT: f64 = 13.0;
const TITLE_FONT: f64 = 18.0;
const LINE: f64 = 16.0;
const MARGIN: f64 = 20.0;
/// The room around a text in its box, between boxes, and at both ends of an answer.
const GAP: f64 = 6.0;

#[derive(Template, Default)]
#[template(path = "key.svg")]
struct Picture {
    title: String,
    width: f64,
    height: f64,
    /// All leads, as one path.
    lines: String,
    labels: Vec<Label>,
}

/// Wrapped text, and the corner and size of the box that it is centred in from top to bottom.
struct Label {
    style: Style,
    lines: Vec<String>,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Question,
    End,
    Jump,
    Plain,
}

pub fn svg(key: &Key) -> impl Display + use<> {
    let steps = Steps::new(&key.plan);
    let title = key.title();
    let width = MARGIN + text_width(&title) * TITLE_FONT / FONT;
    let mut picture = Picture { title, width, height: MARGIN + TITLE_FONT + GAP, ..Picture::default() };
    picture.stack(Label::new(Style::Plain, &key.caption(), CAPTION_COLUMNS), MARGIN - GAP);
    picture.height += LINE;
    if let Some(objects) = &steps.at_once {
        picture.stack(Label::new(Style::End, objects, NAME_COLUMNS), MARGIN);
    }
    let roots = steps.roots(DEEPEST);
    for &root in &roots {
        if root > 1 {
            picture.height += LINE;
            picture.stack(Label::new(Style::Jump, &format!("Step {root}"), NAME_COLUMNS), MARGIN);
        }
        picture.tree(&steps, &roots, root, MARGIN, 0.0);
    }
    picture.width = (picture.width + MARGIN).ceil();
    picture.height = (picture.height + MARGIN).ceil();
    picture
}

impl Picture {
    /// Draws a step at `x`, and all below it, in new bands. Returns the height at which its lead comes
    /// in, which is at least `headroom` below what was there before.
    fn tree(&mut self, steps: &Steps, roots: &[usize], number: usize, x: f64, headroom: f64) -> f64 {
        let step = steps.get(number);
        let question = Label::new(Style::Question, &wording::question(step.question), QUESTION_COLUMNS);
        let answers: Vec<_> =
            step.ways.iter().map(|way| Label::new(Style::Plain, &way.answers, ANSWER_COLUMNS)).collect();
        let fork = x + question.width + 2.0 * GAP;
        let onward = fork + answers.iter().map(|answer| answer.width).fold(0.0, f64::max);
        let highest = self.height + headroom.max(question.height / 2.0);
        let mut levels = Vec::new();
        for (way, answer) in step.ways.iter().zip(answers) {
            // An answer stands on its line.
            let headroom = answer.height - GAP / 2.0;
            let level = match way.to {
                To::Step(next) if roots.binary_search(&next).is_err() => {
                    self.tree(steps, roots, next, onward, headroom)
                }
                To::Step(next) => self.end(
                    Label::new(Style::Jump, &format!("go to step {next}"), NAME_COLUMNS),
                    onward,
                    headroom,
                ),
                To::End(_, ref names) => {
                    self.end(Label::new(Style::End, names, NAME_COLUMNS), onward, headroom)
                }
            };
            _ = write!(self.lines, "M{fork} {level}H{onward}");
            self.place(Label { x: fork, y: level - headroom, ..answer });
            levels.push(level);
        }
        let (first, last) = (*levels.first().unwrap_or(&highest), *levels.last().unwrap_or(&highest));
        let level = ((first + last) / 2.0).round().max(highest);
        _ = write!(self.lines, "M{x} {level}H{fork}M{fork} {first}V{}", last.max(level));
        self.place(Label { x, y: level - question.height / 2.0, ..question });
        level
    }

    /// Draws an end in a new band, and returns the height of its middle.
    fn end(&mut self, label: Label, x: f64, headroom: f64) -> f64 {
        let half = label.height / 2.0;
        self.height += (headroom - half).max(0.0);
        let level = self.height + half;
        self.stack(label, x);
        level
    }

    /// Puts a label below all others.
    fn stack(&mut self, label: Label, x: f64) {
        self.place(Label { x, y: self.height, ..label });
    }

    fn place(&mut self, label: Label) {
        self.width = self.width.max(label.x + label.width);
        self.height = self.height.max(label.y + label.height + GAP);
        self.labels.push(label);
    }
}

impl Label {
    fn new(style: Style, text: &str, columns: usize) -> Self {
        // A long text grows both ways, and not into a tower.
        let columns = columns.max((COLUMNS_PER_LINE * text.len()).isqrt());
        let lines: Vec<_> = textwrap::wrap(text, columns).into_iter().map(String::from).collect();
        let width = lines.iter().map(|line| text_width(line)).fold(0.0, f64::max).ceil() + 2.0 * GAP;
        Self { style, x: 0.0, y: 0.0, width, height: lines.len() as f64 * LINE + GAP, lines }
    }

    /// Each line with the height of its baseline.
    fn baselines(&self) -> impl Iterator<Item = (&String, f64)> {
        self.lines.iter().zip((0..).map(|line| self.y + GAP / 2.0 + FONT - 1.0 + f64::from(line) * LINE))
    }
}

/// About the most that a line takes in DejaVu Sans or Verdana. Each letter's share is in ems.
fn text_width(line: &str) -> f64 {
    let ems = |letter: char| match letter {
        ' ' | 'i' | 'j' | 'l' | '.' | ',' | '\'' => 0.34,
        'f' | 'r' | 't' | 'I' | '(' | ')' | '[' | ']' | '-' | ':' | '/' => 0.42,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 1.0,
        'a'..='z' | '0'..='9' | '?' => 0.63,
        _ if display_width(letter.encode_utf8(&mut [0; 4])) > 1 => 1.1,
        _ => 0.78,
    };
    line.chars().map(ems).sum::<f64>() * FONT
}
