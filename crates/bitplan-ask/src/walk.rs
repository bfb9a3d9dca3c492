//! Using a plan: from what is known of one specimen to the next question and the candidates left.
//!
//! What is known of a question is the set of its answers that are still possible. A lead is open while
//! it holds one of them, so a reply given once settles that question on every branch, and a question
//! with no reply leaves all its leads open.

use rustc_hash::FxHashMap;

use crate::{Answer, Lead, Node, Plan};

/// Answers as a stretch of the number line, above the first end and up to the second. Choice `i` is the
/// stretch that ends at `i`, and `None` is "does not apply".
pub type Stretch = Option<(f64, f64)>;

impl Answer {
    /// The stretch that this answer covers at a node with this threshold.
    pub fn stretch(self, threshold: Option<f64>) -> Stretch {
        match self {
            Answer::Choice(choice) => Some((f64::from(choice) - 1.0, choice.into())),
            Answer::AtMost => Some((f64::MIN, threshold.unwrap_or(f64::MAX))),
            Answer::Above => Some((threshold.unwrap_or(f64::MIN), f64::MAX)),
            Answer::Applies => Some((f64::MIN, f64::MAX)),
            Answer::Inapplicable => None,
        }
    }
}

/// One identification under way.
///
/// ```
/// use bitplan_ask::{Options, Walk, YesNo, solve};
///
/// let table = YesNo::new(2, vec![0b00, 0b01, 0b11])?.to_table();
/// let plan = solve(&table, &Options::default(), &Default::default())?.plan;
/// let mut walk = Walk::new(&plan);
/// while let Some(node) = walk.position().next {
///     walk.reply(node, Some(0));
/// }
/// assert_eq!(walk.position().candidates.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    plan: &'a Plan,
    replies: Vec<Reply>,
}

#[derive(Clone, Debug)]
struct Reply {
    question: u32,
    threshold: Option<f64>,
    /// `None` for "I can't tell".
    possible: Option<Vec<Stretch>>,
}

/// Where a [`Walk`] stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    /// The node to put next, unless nothing more would help.
    pub next: Option<usize>,
    /// The objects that fit the replies: indices into [`Plan::objects`], ascending.
    pub candidates: Vec<u32>,
    /// How many questions have been answered.
    pub answered: usize,
    /// What they cost.
    pub cost: f64,
}

impl<'a> Walk<'a> {
    /// A walk at the start of a well-formed plan.
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, replies: Vec::new() }
    }

    /// Takes a lead of a node that asks or, with `None`, every lead: "I can't tell".
    pub fn reply(&mut self, node: usize, lead: Option<usize>) {
        if let Node::Ask { question, threshold, ref leads } = self.plan.nodes[node] {
            let possible = lead.map(|lead| stretches(&leads[lead], threshold).collect());
            self.replies.push(Reply { question, threshold, possible });
        }
    }

    /// Gives the possible answers to a question, wherever the plan asks it.
    pub fn tell(&mut self, question: u32, possible: Vec<Stretch>) {
        self.replies.push(Reply { question, threshold: None, possible: Some(possible) });
    }

    /// Takes back the last reply. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        self.replies.pop().is_some()
    }

    /// Follows every open lead from the start.
    pub fn position(&self) -> Position {
        let mut position = Position { next: None, candidates: Vec::new(), answered: 0, cost: 0.0 };
        let mut known: FxHashMap<u32, Vec<Stretch>> = FxHashMap::default();
        for Reply { question, possible, .. } in &self.replies {
            let Some(possible) = possible else { continue };
            let earlier = known.entry(*question).or_insert_with(|| possible.clone());
            *earlier =
                earlier.iter().flat_map(|&a| possible.iter().filter_map(move |&b| overlap(a, b))).collect();
            position.answered += 1;
            position.cost += self.plan.questions[*question as usize].cost;
        }

        let (mut seen, mut pending) = (vec![false; self.plan.nodes.len()], vec![0]);
        while let Some(node) = pending.pop() {
            match &self.plan.nodes[node] {
                _ if std::mem::replace(&mut seen[node], true) => {}
                Node::End(objects) => position.candidates.extend(objects),
                Node::Ask { question, threshold, leads } => {
                    let fits = |a| {
                        known.get(question).is_none_or(|known| known.iter().any(|&b| overlap(a, b).is_some()))
                    };
                    let before = pending.len();
                    let open = leads.iter().rev().filter(|lead| stretches(lead, *threshold).any(fits));
                    pending.extend(open.map(|lead| lead.next));
                    let was_put = |reply: &Reply| {
                        (reply.question, reply.threshold, &reply.possible) == (*question, *threshold, &None)
                    };
                    if position.next.is_none()
                        && pending.len() > before + 1
                        && !self.replies.iter().any(was_put)
                    {
                        position.next = Some(node);
                    }
                }
            }
        }
        position.candidates.sort_unstable();
        position.candidates.dedup();
        position.next = position.next.filter(|_| position.candidates.len() > 1);
        position
    }
}

fn stretches(lead: &Lead, threshold: Option<f64>) -> impl Iterator<Item = Stretch> {
    lead.answers.iter().map(move |answer| answer.stretch(threshold))
}

fn overlap(a: Stretch, b: Stretch) -> Option<Stretch> {
    match (a, b) {
        (Some(a), Some(b)) => Some((a.0.max(b.0), a.1.min(b.1))).filter(|(low, high)| low < high).map(Some),
        _ => (a == b).then_some(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Question;

    /// Size at most 5? On either side, a hat?
    fn plan() -> Plan {
        let lead = |answer, next| Lead { answers: vec![answer], next };
        let hat = |next| Node::Ask {
            question: 1,
            threshold: None,
            leads: vec![lead(Answer::Choice(0), next), lead(Answer::Choice(1), next + 1)],
        };
        let leads = vec![lead(Answer::AtMost, 1), lead(Answer::Above, 2)];
        let size = Node::Ask { question: 0, threshold: Some(5.0), leads };
        Plan {
            questions: vec![
                Question::new("size", vec![]),
                Question::new("hat", vec!["yes".into(), "no".into()]),
            ],
            objects: ["a", "b", "c", "d"].map(String::from).into(),
            nodes: [size, hat(3), hat(5)]
                .into_iter()
                .chain((0..4).map(|object| Node::End(vec![object])))
                .collect(),
        }
    }

    #[test]
    fn not_telling_follows_every_lead_and_asks_nothing_twice() {
        let plan = plan();
        let mut walk = Walk::new(&plan);
        walk.reply(0, None);
        assert_eq!(walk.position().next, Some(1));
        walk.reply(1, Some(1));
        assert_eq!(walk.position(), Position { next: None, candidates: vec![1, 3], answered: 1, cost: 1.0 });
        assert!(walk.undo() && walk.undo() && !walk.undo());
        assert_eq!(walk.position().next, Some(0));
    }

    #[test]
    fn a_measurement_on_the_threshold_is_at_most_it() {
        let plan = plan();
        let mut walk = Walk::new(&plan);
        walk.tell(0, vec![Some((5f64.next_down(), 5.0))]);
        assert_eq!(walk.position().candidates, [0, 1]);
    }
}
