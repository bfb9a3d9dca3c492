//! DELTA, SDD and NEXUS.

use std::fs;

use bitplan_formats::Input;

use crate::{columns, fixture, read};

#[test]
fn a_delta_folder_has_implicit_values_variants_and_dependencies() {
    let reading = read(fixture("beetles"), "").unwrap();
    assert_eq!(reading.table.objects, ["Alpha major", "Alpha major, island form", "Beta minor", "Gamma"]);
    let expected = [
        "1. horn (presence) = present, present, absent, present|absent",
        "2. horn (shape) = forked and/or toothed|straight, forked and/or toothed|straight, n/a, hooked|n/a",
        "3. elytra (sheen) = dull|silky|glossy, dull, silky|glossy, dull|silky|glossy",
        "4. body (length) = 8..20, 8..20, 5..5, n/a",
        "5. (number of) spots = 0..4, ?, 2..2, 1..2",
        "7. horn tip = black|n/a, black|n/a, n/a, red|n/a",
    ];
    assert_eq!(columns(&reading), expected);
    let causes =
        reading.table.columns.iter().filter_map(|column| column.question.inapplicable_when.as_deref());
    assert_eq!(causes.collect::<Vec<_>>(), ["horn absent", "horn straight, or horn absent"]);
    assert_eq!(reading.inputs.len(), 3);
}

#[test]
fn delta_directives_choose_group_and_price() {
    let reading = read(fixture("beetles/tokey"), "--ignore 2 --ignore 1").unwrap();
    let expected = [
        "3. elytra (sheen) = dull or silky|glossy, dull or silky|glossy, dull or silky|glossy",
        "4. body (length) = 5 to 12 mm long, up to 5 mm long|5 to 12 mm long, n/a",
        "5. (number of) spots = 0|4 or more, 1 to 3, 1 to 3",
    ];
    assert_eq!(columns(&reading), expected);
    assert_eq!(reading.account.title.unwrap(), "Invented beetles");
    let costs = |flags| {
        let columns = read(fixture("beetles/tokey"), flags).unwrap().table.columns;
        columns.iter().map(|column| format!("{:.3}", column.question.cost)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(costs(""), "0.510 0.510 1.000 1.000 1.400");
    assert_eq!(costs("--equal-costs"), "1.000 1.000 1.000 1.000 1.000");
}

#[test]
fn applicable_characters_switch_off_under_every_other_state() {
    let text = "*APPLICABLE CHARACTERS 1,1:2 1,2:2\n*CHARACTER LIST\n#1. a/ 1. x/ 2. y/ 3. z/ #2. b/ 1. p/ 2. q/\n\
                *ITEM DESCRIPTIONS\n#one/ 1,1 2,1 #two/ 1,2 #three/ 1,3";
    assert_eq!(columns(&read(Input::new("all", text.into()), "").unwrap())[1], "2. b = p, ?, n/a");
}

#[test]
fn sdd_has_measurements_and_dependencies() {
    let reading = read(fixture("beetles.xml"), "").unwrap();
    assert_eq!(reading.table.objects, ["Alpha major", "Beta minor", "Gamma"]);
    assert_eq!(
        columns(&reading),
        ["1. Horn = present|absent, absent, ?", "2. Horn length = 2..4.5|n/a, n/a, 7..7"]
    );
    let length = &reading.table.columns[1].question;
    assert_eq!(
        (length.unit.as_deref(), length.inapplicable_when.as_deref()),
        (Some("mm"), Some("Horn: absent"))
    );
}

#[test]
fn nexus_has_labels_polymorphisms_and_interleaving() {
    let reading = read(fixture("beetles.nex"), "").unwrap();
    assert_eq!(reading.table.objects, ["Alpha major", "Beta's beetle", "Gamma"]);
    let expected = [
        "1. horn = present, absent, present",
        "2. horn shape = forked|hooked, thin, n/a, ?",
        "3. character = 0, 0|1, 2",
        "4. spots = 1|2, 0, 1|2",
    ];
    assert_eq!(columns(&reading), expected);
    assert_eq!(reading.table.columns[1].question.answers.len(), 3);
}

#[test]
fn nexus_has_bases_and_measurements_too() {
    let first = |format: &str, matrix: &str| {
        let text = format!("#NEXUS begin data; dimensions nchar=1; format {format}; matrix {matrix}; end;");
        columns(&read(Input::new("t", text.into()), "").unwrap()).remove(0)
    };
    assert_eq!(first("datatype=dna", "a t b R"), "1. character = T, A|G");
    assert_eq!(first("datatype=continuous", "a -1.5 b ?"), "1. character = -1.5..-1.5, ?");
}

#[test]
fn faults_are_named_by_their_line() {
    for (file, sound, faulty, says) in [
        ("beetles.nex", "1 -", "1 7", "line 13: \"7\" is not a declared symbol"),
        ("beetles.nex", "nchar=4", "nchar=4000000000", "has 4 entries"),
        ("beetles.xml", "<State ref=\"s1\"/>", "<State ref=\"s9\"/>", "line 22: \"s9\" is not declared"),
    ] {
        let text = fs::read_to_string(fixture(file)).unwrap().replace(sound, faulty);
        let message = read(Input::new(file, text.into()), "").unwrap_err();
        assert!(message.contains(says), "{message}");
    }
    let list = "*CHARACTER LIST\n#1. a/ 1. x/ 2. y/\n*ITEM DESCRIPTIONS\n#one/\n";
    for (rest, says) in
        [("1,3", "line 5: \"1,3\""), ("1,1<open", "not closed"), ("*NUMBER OF CHARACTERS 999999999", "is 1")]
    {
        let message = read(Input::new("all", format!("{list}{rest}").into()), "").unwrap_err();
        assert!(message.contains(says), "{message}");
    }
}
