//! `bitplan judge`, through the real binary.

use assert_cmd::cargo::cargo_bin_cmd;

/// The exit status, standard output and standard error.
fn judge(arguments: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let output = cargo_bin_cmd!("bitplan").arg("judge").args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn the_examples_are_answered_in_order_on_any_number_of_threads() {
    for threads in ["1", "3"] {
        let answers =
            |problem| judge(&[problem, &format!("../../examples/{problem}.in"), "--threads", threads], "").1;
        assert_eq!(answers("questions"), "3\n3\n0\n");
        assert_eq!(answers("artillery"), "8\n3\n");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_answers() {
    for map in
        ["2 4\nPHPP\nPPHP", "\u{feff}2 4\r\np h p p \r\n\r\npphp\r\n\x1a", "2\t4\rPHPP\rPPHP\r0 0\rthe end"]
    {
        assert_eq!(judge(&["artillery"], map).1, "3\n", "{map:?}");
    }
    let utf16 = "\u{feff}2 3\n1 0\n0 0\n0 1\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(judge(&["questions"], utf16.collect::<Vec<_>>()).1, "2\n");
}

#[test]
fn sizes_past_the_contest_work() {
    let one_hot = |object| format!("{}1{}\n", "0".repeat(object), "0".repeat(199 - object));
    assert_eq!(
        judge(&["questions"], format!("200 200\n{}", (0..200).map(one_hot).collect::<String>())).1,
        "199\n"
    );
    assert_eq!(
        judge(&["artillery"], format!("3 300\n{}", format!("{}\n", "P".repeat(300)).repeat(3))).1,
        "300\n"
    );
}

#[test]
fn bad_input_names_line_and_cause_and_prints_no_number() {
    for (problem, input, message) in [
        ("questions", "1 1\n0\n3 2\n101\n01\n", "line 5: this row has 2 cells, but the header promises 3"),
        ("questions", "2 2\n01\n012\n", "line 3: '2' is not a cell"),
        ("questions", "2 3\n01\n\n11\n01\n", "line 5: this object is the same as the one on line 2"),
        ("questions", "2 2\n0\u{a0}1\n01\n", "line 3: this object is the same as the one on line 2"),
        ("questions", "2 3\n01\n10\n0 0\n", "line 1: the header promises 3 rows, but there are only 2"),
        ("questions", "3 1\n111\n000\n0 0\n", "line 3: expected two sizes of 1 or more, found `000`"),
        ("artillery", "1 2\r\nPé\r\n", "line 2: 'é' is not a cell"),
        ("artillery", "4000000000 4000000000\nPP\n", "line 2: this row has 2 cells"),
        ("artillery", "99999999999999999999999 1\nP\n", "line 1: expected two sizes"),
        ("artillery", "0 5\n", "line 1: expected two sizes"),
        ("artillery", "\n", "there are no datasets"),
    ] {
        let (status, out, error) = judge(&[problem], input);
        assert_eq!((status, out.as_str()), (2, ""), "{input:?}");
        assert!(error.contains("standard input") && error.contains(message), "{error}");
    }
}

#[test]
fn show_adds_the_plan_or_the_layout() {
    assert_eq!(judge(&["artillery", "--show"], "2 4\nPHHP\nHPHH\n").1, "3\n*HH*\nH*HH\n");
    let (_, shown, _) = judge(&["questions", "--show"], "2 2\n10\n11\n");
    assert!(shown.starts_with("1\n") && shown.contains("feature 2") && shown.contains("11"), "{shown}");
}
