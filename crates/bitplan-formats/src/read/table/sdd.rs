//! SDD 1.1 (Structured Descriptive Data), as Xper writes it.

use bitplan_core::Budget;
use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::matrix::{Character, Dependency, Entry, Matrix, afford_text};
use super::{Reason, build};
use crate::{Error, Input};

/// The measures that may stand for the low end of a range, the best first.
const LOW_ENDS: [&str; 5] = ["Min", "UMethLower", "Mean", "UMethUpper", "Max"];

pub fn read(input: &Input, budget: &Budget) -> Result<Matrix, Error> {
    afford_text(input.name(), input.bytes().len(), budget)?;
    let (text, remedy) = (input.text(), "export the data again as SDD");
    let document = Document::parse(&text).map_err(|error| {
        input.error(format_args!("the XML is damaged: {error}"), remedy).on_line(error.pos().row as usize)
    })?;
    let mut datasets = children(document.root_element(), "Dataset");
    let dataset =
        datasets.next().ok_or_else(|| input.error("this XML is not SDD: it has no Dataset", remedy))?;
    let by_id = dataset.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut reader = Reader { input, by_id, characters: FxHashMap::default(), states: FxHashMap::default() };

    let declared = children(dataset, "Characters").flat_map(|list| list.children()).filter(Node::is_element);
    let characters = declared.enumerate().map(|(at, node)| reader.character(at, node)).collect();
    let descriptions: Vec<_> = under(dataset, "CodedDescriptions", "CodedDescription").collect();
    let items = descriptions.iter().map(|&description| reader.name(description)).collect::<Result<_, _>>()?;
    let mut matrix = Matrix::new(input.name(), items, characters, budget)?;
    matrix.account.title = label(dataset);
    matrix.account.note(
        "Datasets after the first, not read",
        datasets.map(|more| label(more).unwrap_or("untitled".into())),
    );

    for (item, description) in descriptions.into_iter().enumerate() {
        let data = children(description, "SummaryData").flat_map(|summary| summary.children());
        for coded in data.filter(|node| matches!(node.tag_name().name(), "Categorical" | "Quantitative")) {
            let at = reader.resolve(&reader.characters, coded)?;
            matrix.characters[at].entries[item] = reader.entry(coded, at, &mut matrix.characters[at])?;
        }
    }
    let mut dependencies = Vec::new();
    for node in dataset.descendants().filter(|node| node.tag_name().name() == "CharNode") {
        reader.dependencies(node, &matrix, &mut dependencies)?;
    }
    matrix.apply(&dependencies);
    Ok(matrix)
}

struct Reader<'a> {
    input: &'a Input,
    by_id: FxHashMap<&'a str, Node<'a, 'a>>,
    characters: FxHashMap<&'a str, usize>,
    /// Each state's character, and its place among that one's states.
    states: FxHashMap<&'a str, (usize, u32)>,
}

impl<'a> Reader<'a> {
    fn character(&mut self, at: usize, node: Node<'a, 'a>) -> Character {
        self.characters.extend(node.attribute("id").map(|id| (id, at)));
        let mut states = Vec::new();
        for state in children(node, "States").flat_map(|list| list.children()).filter(Node::is_element) {
            self.states.extend(state.attribute("id").map(|id| (id, (at, states.len() as u32))));
            states.push(self.label_or_referred(state).unwrap_or_default());
        }
        let mut character = Character::new(at + 1, &label(node).unwrap_or_default(), states);
        character.question.unit = under(node, "MeasurementUnit", "Label").find_map(text);
        character.left_out = match node.tag_name().name() {
            "CategoricalCharacter" => character.question.answers.is_empty().then_some(Reason::NoAnswers),
            "QuantitativeCharacter" => None,
            _ => Some(Reason::Text),
        };
        character
    }

    fn name(&self, description: Node) -> Result<String, Error> {
        let taxon =
            || under(description, "Scope", "TaxonName").find_map(|taxon| self.label_or_referred(taxon));
        label(description)
            .or_else(taxon)
            .ok_or_else(|| self.error(description, "this description has no name"))
    }

    fn label_or_referred(&self, node: Node) -> Option<String> {
        label(node).or_else(|| label(*self.by_id.get(node.attribute("ref")?)?))
    }

    fn entry(&self, coded: Node, at: usize, character: &mut Character) -> Result<Entry, Error> {
        let has_status =
            |code| children(coded, "Status").any(|status| status.attribute("code") == Some(code));
        let state = |node| match self.resolve(&self.states, node)? {
            (owner, state) if owner == at => Ok(state),
            _ => Err(self.error(node, "this state belongs to another character")),
        };
        let states = children(coded, "State").map(state).collect::<Result<Vec<_>, _>>()?;
        let measure = |kind: &&str| {
            let measure =
                children(coded, "Measure").find(|measure| measure.attribute("type") == Some(kind))?;
            measure.attribute("value")?.trim().parse().ok().filter(|value: &f64| value.is_finite())
        };
        let value = if has_status("DataUnavailable") {
            None
        } else if character.question.is_measurement() {
            let ends = [LOW_ENDS.iter().find_map(measure), LOW_ENDS.iter().rev().find_map(measure)];
            build::span(ends.into_iter().flatten().map(|end| (end, end)))
        } else {
            build::any_of(states)
        };
        Ok(character.entry(value, has_status("NotApplicable")))
    }

    /// Adds the rules of one node of a character tree.
    fn dependencies(
        &self,
        node: Node,
        matrix: &Matrix,
        dependencies: &mut Vec<Dependency>,
    ) -> Result<(), Error> {
        let Some(dependent) = children(node, "Character").next() else { return Ok(()) };
        for (rule, disables) in [("InapplicableIf", true), ("OnlyApplicableIf", false)] {
            let named = under(node, "DependencyRules", rule).flat_map(|rule| children(rule, "State"));
            let mut named =
                named.map(|state| self.resolve(&self.states, state)).collect::<Result<Vec<_>, _>>()?;
            named.sort_unstable();
            for states in named.chunk_by(|a, b| a.0 == b.0) {
                let controller = states[0].0;
                let question = &matrix.characters[controller].question;
                let all = 0..question.answers.len() as u32;
                let disabling: Vec<_> =
                    all.filter(|&state| states.contains(&(controller, state)) == disables).collect();
                let words: Vec<_> =
                    disabling.iter().map(|&state| &*question.answers[state as usize]).collect();
                let cause = format!("{}: {}", question.wording(), words.join(" or "));
                let dependent = self.resolve(&self.characters, dependent)?;
                dependencies.push(Dependency { controller, disabling, dependent, cause });
            }
        }
        Ok(())
    }

    fn resolve<T: Copy>(&self, declared: &FxHashMap<&str, T>, node: Node) -> Result<T, Error> {
        let id = node.attribute("ref").unwrap_or_default();
        declared.get(id).copied().ok_or_else(|| self.error(node, &format!("\"{id}\" is not declared")))
    }

    fn error(&self, node: Node, cause: &str) -> Error {
        let line = node.document().text_pos_at(node.range().start).row as usize;
        self.input.error(cause, "mend the file, or export the data again").on_line(line)
    }
}

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn under<'a, 'i>(
    node: Node<'a, 'i>,
    list: &'static str,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    children(node, list).flat_map(move |list| children(list, name))
}

fn label(node: Node) -> Option<String> {
    under(node, "Representation", "Label").find_map(text)
}

/// An element's text without the HTML that Xper allows in it. Xper writes `_` for no text.
fn text(node: Node) -> Option<String> {
    let mut text = node.text()?.to_owned();
    if text.contains('<') {
        for tag in ["i", "b", "u", "em", "strong", "sub", "sup"] {
            text = text.replace(&format!("<{tag}>"), "").replace(&format!("</{tag}>"), "");
        }
        text = text.replace("<br>", " ");
    }
    Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !matches!(&**text, "" | "_"))
}
