//! `bitplan place`, as a user runs it on the examples.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

/// The exit status, standard output and standard error of a run in a folder.
fn place(folder: &Path, words: &str) -> (i32, String, String) {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let word = |word: &str| word.strip_prefix("examples/").map_or(word.into(), |name| examples.join(name));
    let mut command = Command::new(env!("CARGO_BIN_EXE_bitplan"));
    let done = command.current_dir(folder).arg("place").args(words.split(' ').map(word)).output().unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

#[test]
fn the_field_is_drawn_and_proved() {
    let (status, summary, _) = place(Path::new("."), "examples/field.txt --rule cross:2");
    let (_, json, _) = place(Path::new("."), "examples/field.txt --rule cross:2 --format json");
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!((status, &json["status"], &json["value"]), (0, &"optimal".into(), &json["bound"]));
    assert!(summary.ends_with(&format!("{} units: optimal\n", json["value"])));
    assert_eq!(json["value"], summary.split("\n\n").next().unwrap().matches('O').count());
}

#[test]
fn a_saved_layout_is_sound_at_its_spacing_and_faulty_at_a_wider_one() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words| place(folder.path(), &format!("examples/hall.csv --time-limit 0.2 {words}"));
    assert_eq!(run("--spacing 1.5 -o seats.csv -o seats.svg").0, 0);
    assert!(fs::read_to_string(folder.path().join("seats.svg")).unwrap().starts_with("<svg"));
    assert_eq!(run("--spacing 1.5 --check seats.csv").0, 0);
    let (status, summary, _) = run("--spacing 3 --check seats.csv");
    assert!(status == 1 && summary.contains("pairs"), "{summary}");
    assert_eq!(run("--units 999 --spread").0, 1);
}

#[test]
fn a_bad_output_is_refused_before_any_result() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map.txt"), "..").unwrap();
    for (output, says) in [("map.txt", "is an input"), ("a.shp", ".geojson"), ("a.geojson", "--crs")] {
        let (status, summary, message) = place(folder.path(), &format!("map.txt --rule king -o {output}"));
        assert!(status == 2 && summary.is_empty() && message.contains(says), "{message}");
    }
}
