//! Every writer, and the saved plan's way back.

use bitplan_ask::{Answer, Lead, Node, Options, Plan, Question};
use bitplan_core::Budget;
use bitplan_formats::Input;
use bitplan_formats::read::plan::SavedPlan;
use bitplan_formats::write::plan::{Key, KeyFormat};

use crate::{fixture, read};

const TEXT_FORMATS: [KeyFormat; 6] =
    [KeyFormat::Text, KeyFormat::Markdown, KeyFormat::Html, KeyFormat::Svg, KeyFormat::Dot, KeyFormat::Json];

fn saved() -> Key {
    Key::load(&Input::open(&fixture("plan-format-1.json")).unwrap()).unwrap()
}

fn text(key: &Key, format: KeyFormat) -> String {
    String::from_utf8(key.render(format).unwrap()).unwrap()
}

fn reloaded(key: &Key) -> Key {
    Key::load(&Input::new("plan.json", key.render(KeyFormat::Json).unwrap())).unwrap()
}

/// A chain of yes/no steps. `no` goes on; `yes` ends or, if `shared`, skips a step.
fn chain(steps: usize, shared: bool) -> Key {
    let lead = |choice, next| Lead { answers: vec![Answer::Choice(choice)], next };
    let step = |at: usize| Node::Ask {
        question: at as u32,
        threshold: None,
        leads: vec![lead(0, if shared { at + 2 } else { steps + at + 1 }), lead(1, at + 1)],
    };
    let plan = Plan {
        questions: (0..steps)
            .map(|at| Question::new(format!("q{at}"), vec!["yes".into(), "no".into()]))
            .collect(),
        objects: (0..=steps).map(|at| format!("o{at}")).collect(),
        nodes: (0..steps).map(step).chain((0..=steps as u32).map(|object| Node::End(vec![object]))).collect(),
    };
    Key { plan, ..saved() }
}

#[test]
fn a_plan_of_format_1_opens_whole() {
    let key = saved();
    let expected = "\
Horn [1]?
├─ present → go to step 3
└─ absent → Colour?
   ├─ red or black → Beta / Zeta
   └─ blue → go to step 3

Step 3: Horn length [2]?
├─ at most 5.5 mm → Alpha
├─ over 5.5 mm → Gamma
└─ horn absent (does not apply) → Delta

Read beetles.csv: 5 objects in 6 rows, 3 questions (2 multiple-choice, 1 measured)
Cells: 1 unknown, 2 variable, 3 not applicable
Left out as notes (--categorical keeps one): \"Remarks\"
Spellings merged: red = Red
Cannot be told apart: Beta, Zeta
feasible: cost 3.25 on average (bound 3, gap 7.7%), 4.5 at worst
";
    assert_eq!(key.to_string(), expected);
    let json = |bytes: &[u8]| serde_json::from_slice::<serde_json::Value>(bytes).unwrap();
    assert_eq!(
        json(&key.render(KeyFormat::Json).unwrap()),
        json(&std::fs::read(fixture("plan-format-1.json")).unwrap())
    );
}

#[test]
fn the_numbered_key_refers_forward_and_back() {
    let key = text(&saved(), KeyFormat::Text);
    let lines: Vec<_> = key.lines().map(|line| line.replace("..", "").replace(" . ", "  ")).collect();
    assert_eq!(lines[0], "Invented beetles");
    assert_eq!(lines[2..4], ["1.       Horn [1]: present  3", "         Horn [1]: absent  2"]);
    assert_eq!(lines[8], "3(1, 2). Horn length [2]: at most 5.5 mm  Alpha");
    assert!(
        text(&saved(), KeyFormat::Markdown).contains("| **2(1)** | Colour: red or black | **Beta / Zeta** |")
    );
}

#[test]
fn a_solved_key_comes_back_from_json_unchanged() {
    for (table, flags) in
        [("cells.csv", ""), ("cells.csv", "--verbatim"), ("beetles", ""), ("beetles/tokey", "")]
    {
        let reading = read(fixture(table), flags).unwrap();
        for binary in [false, true] {
            let solved = bitplan_ask::solve(
                &reading.table,
                &Options { binary, ..Options::default() },
                &Budget::default(),
            );
            let key = Key::new(solved.unwrap(), reading.account.clone(), Vec::new());
            assert_eq!(reloaded(&key), key);
        }
    }
}

#[test]
fn answers_identify_and_missing_ones_follow_every_lead() {
    let key = saved();
    assert_eq!(key.identify([("1", "Present"), ("horn length", "5.5 mm")]).unwrap(), ["Alpha"]);
    assert_eq!(
        key.identify([("Colour", "red|blue"), ("2", "n/a"), ("Horn", "?")]).unwrap(),
        ["Beta", "Delta", "Zeta"]
    );
    assert!(key.identify([("Colour", "blu")]).unwrap_err().remedy.contains("\"blue\""));
    assert!(key.identify([("Horn length", "long")]).unwrap_err().cause.contains("not a number"));
}

#[test]
fn users_texts_stay_text() {
    let (mut key, name) = (saved(), "</script><b a=\"'\">\u{1b}[2J&amp; \\N|*");
    key.plan.objects[0] = name.into();
    key.plan.questions[2].name = name.into();
    key.account.title = Some(name.into());
    for format in [KeyFormat::Markdown, KeyFormat::Html, KeyFormat::Svg] {
        assert!(!text(&key, format).contains("<b a"), "{format:?}");
    }
    let svg = text(&key, KeyFormat::Svg);
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(picture.descendants().any(|node| node.text() == Some(&name.replace('\u{1b}', " "))));
    assert!(
        text(&key, KeyFormat::Dot).contains(r#"a=\"'\">"#) && text(&key, KeyFormat::Dot).contains(r"\\N")
    );
    assert!(!(key.to_string() + &text(&key, KeyFormat::Text)).contains('\u{1b}'));
    assert!(key.render(KeyFormat::Png).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn deep_and_heavily_shared_plans_are_written_in_linear_space() {
    for key in [chain(5000, false), chain(5000, true), chain(0, false)] {
        for size in
            TEXT_FORMATS.map(|format| text(&key, format).len()).into_iter().chain([key.to_string().len()])
        {
            assert!(size < 10_000 + 500 * key.plan.nodes.len());
        }
        assert_eq!(reloaded(&key), key);
        assert!(key.identify([("q", "yes"); 0]).unwrap().contains(&"o0"));
    }
}

#[test]
fn bare_nodes_are_a_plan_if_they_are_well_formed() {
    let plan = |next: usize| {
        let leads = format!(r#"[{{"answers": ["<="], "next": 1}}, {{"answers": [">"], "next": {next}}}]"#);
        let json = format!(
            r#"{{"nodes": [{{"question": "q", "threshold": 2, "leads": {leads}}}, {{"objects": ["a"]}}]}}"#
        );
        SavedPlan::read(&Input::new("p.json", json.into()))?.plan()
    };
    assert!(plan(1).unwrap().questions[0].is_measurement());
    assert!(plan(0).unwrap_err().cause.contains("loop") && plan(2).unwrap_err().cause.contains("nowhere"));
    let later = SavedPlan::read(&Input::new("p.json", br#"{"format": 2}"#.into()));
    assert!(later.unwrap_err().remedy.contains("later release"));
}
