//! `bitplan ask` and `bitplan play`, as a user runs them on the examples.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

/// A folder with copies of the example tables.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["faces.csv", "trees.xlsx", "faults.csv", "fault-costs.csv"] {
            fs::copy(Path::new("../../examples").join(name), folder.path().join(name)).unwrap();
        }
        Self(folder)
    }

    /// The exit status, standard output and standard error.
    fn run(&self, words: &str, input: impl Into<Vec<u8>>) -> (i32, String, String) {
        let done = cargo_bin_cmd!("bitplan")
            .current_dir(&self.0)
            .args(words.split(' '))
            .write_stdin(input)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (done.status.code().unwrap(), text(done.stdout), text(done.stderr))
    }

    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{words} --format json"), "").1).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn twelve_faces_take_four_questions_from_a_file_or_a_pipe() {
    let desk = Desk::new();
    for (table, input) in [("faces.csv", Vec::new()), ("-", desk.read("faces.csv"))] {
        let (status, summary, _) = desk.run(&format!("ask {table}"), input);
        assert!(status == 0 && summary.contains("optimal: 4 questions at worst (bound 4)"), "{summary}");
        assert_eq!(summary.matches("→ Ada").count(), 1);
    }
    assert!(desk.run("ask -", desk.read("trees.xlsx")).1.contains("Scots pine"));
}

#[test]
fn the_planning_flags_reach_the_engine() {
    let desk = Desk::new();
    let faults = desk.json("ask faults.csv --costs fault-costs.csv --weight cases --objective average");
    assert!(faults["status"] == "optimal" && (faults["value"].as_f64().unwrap() - 9.12).abs() < 1e-9);
    assert_eq!(desk.json("ask faces.csv --first scarf")["nodes"][0]["question"], "Scarf");
    assert_eq!(desk.json("ask trees.xlsx --binary")["value"], 4.0);
    assert_ne!(desk.json("ask trees.xlsx --inapplicable skip")["nodes"][0]["question"], "Leaf form");
    assert_eq!(desk.run("ask faces.csv --max-questions 3", "").0, 1);
    let (status, _, message) = desk.run("ask faces.csv --first Skarf", "");
    assert!(status == 2 && message.contains("did you mean \"Scarf\""), "{message}");
}

#[test]
fn every_output_is_written() {
    let (desk, kinds) = (Desk::new(), ["txt", "md", "html", "svg", "dot", "json"]);
    assert_eq!(
        desk.run(
            &format!("ask trees.xlsx{} -o key.PNG", kinds.map(|kind| format!(" -o key.{kind}")).concat()),
            ""
        )
        .0,
        0
    );
    for kind in kinds {
        assert!(
            String::from_utf8(desk.read(&format!("key.{kind}"))).unwrap().contains("Silver birch"),
            "{kind}"
        );
    }
    assert!(desk.read("key.PNG").starts_with(b"\x89PNG"));
}

#[test]
fn a_bad_output_is_refused_before_any_result() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("costs.txt"), "Hat,2").unwrap();
    for (output, says) in
        [("costs.txt", "is an input"), ("key.pdf", ".html"), ("no/key.txt", "cannot be written")]
    {
        let (status, summary, message) =
            desk.run(&format!("ask faces.csv --costs costs.txt -o {output}"), "");
        assert!(status == 2 && summary.is_empty() && message.contains(says), "{message}");
    }
    assert_eq!(desk.read("costs.txt"), b"Hat,2");
}

#[test]
fn a_saved_plan_is_scored_noted_or_refused() {
    let desk = Desk::new();
    let solved = desk.json("ask faces.csv -o plan.json");
    assert_eq!(desk.json("ask faces.csv --check plan.json")["average"], solved["average"]);
    let (status, summary, _) = desk.run("ask faces.csv --check plan.json --max-questions 2", "");
    assert!(
        status == 0 && summary.contains("past the cap") && summary.contains("sound: 4 questions"),
        "{summary}"
    );

    let table = String::from_utf8(desk.read("faces.csv")).unwrap();
    assert_eq!(desk.run("ask - --check plan.json", table.replace(",yes", ",TRUE").replace(",no", ",0")).0, 0);
    let (status, _, message) = desk.run("ask - --check plan.json", table + "Max,no,no,no,no,no,no,no,no\n");
    assert!(status == 1 && message.contains("Max"), "{message}");
    assert_eq!(desk.run("ask faces.csv --check faces.csv", "").0, 2);
}

#[test]
fn play_undoes_follows_every_lead_and_ends_on_the_cost() {
    let desk = Desk::new();
    let faults = "faults.csv --costs fault-costs.csv --weight cases --objective average";
    desk.run(&format!("ask {faults} -o plan.json"), "");
    for source in ["plan.json", faults] {
        let (status, talk, _) = desk.run(&format!("play {source}"), "green\nu\nmauve\nOFF\nabsent\n");
        assert!(
            status == 0 && talk.ends_with("It is Tripped breaker.\nQuestions answered: 2. Cost: 3.5.\n"),
            "{talk}"
        );
    }
    assert!(
        desk.run("play plan.json", "off\n?\n").1.contains("one of 2: Tripped breaker / Blown control fuse.")
    );
    assert_eq!((desk.run("play plan.json", "1\nq\n").0, desk.run("play plan.json", "1\n").0), (0, 3));
}
