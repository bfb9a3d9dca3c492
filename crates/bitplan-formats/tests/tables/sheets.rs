//! The rules for cells and columns.

use bitplan_formats::Input;
use bitplan_formats::read::sheet::Sheet;
use bitplan_formats::read::table::{Reading, Reason};

use crate::{columns, fixture, read};

fn csv(text: &str, flags: &str) -> Result<Reading, String> {
    read(Input::new("t.csv", text.into()), flags)
}

/// A table whose one question, `q`, has these cells.
fn one_column(cells: &[impl AsRef<str>], flags: &str) -> Result<Reading, String> {
    let mut sheet = Sheet::new("t");
    sheet.push_row(["name", "q"]).unwrap();
    cells
        .iter()
        .enumerate()
        .for_each(|(row, cell)| sheet.push_row([&*format!("o{row}"), cell.as_ref()]).unwrap());
    read(sheet, flags)
}

#[track_caller]
fn reads_as(cells: &[&str], flags: &str, expected: &str) {
    assert_eq!(columns(&one_column(cells, flags).unwrap()), [format!("q = {expected}")]);
}

#[track_caller]
fn refused(reading: Result<Reading, String>, says: &str) {
    let message = reading.unwrap_err();
    assert!(message.contains(says), "{message}");
}

#[test]
fn spellings_of_one_answer_are_merged_and_named() {
    reads_as(&["Red", " RED ", "red.", "pâle", "pa\u{302}le"], "", "Red, Red, Red, pâle, pâle");
    reads_as(&["N", "TRUE", "0.0", "+", "negative", "?"], "", "N, TRUE, N, TRUE, N, ?");
    reads_as(&["y", "yes", "maybe"], "", "y, yes, maybe");
    assert_eq!(
        one_column(&["Red", "RED", "blue"], "").unwrap().account.notes,
        ["Spellings merged: Red = RED"]
    );
}

#[test]
fn soft_separators_split_only_beside_a_whole_part() {
    reads_as(&["a|b", "b; c"], "", "a|b, b|c");
    reads_as(&["a", "a/b", "b, c or a", "a,d", "a or n/a"], "", "a, a|b, a|b|c, a|d, a|n/a");
    reads_as(&["black/white", "long, thin", "grey"], "", "black/white, long, thin, grey");
    reads_as(&["Y", "N", "yes/no"], "", "Y, N, Y|N");
}

#[test]
fn unknown_and_inapplicable_have_their_words() {
    reads_as(
        &["NA", "Na", "", "Unknown", "variable", "N/A", "not applicable"],
        "",
        "?, Na, ?, ?, ?, n/a, n/a",
    );
    refused(one_column(&["red", "#N/A"], ""), "cell B3");
}

#[test]
fn a_blank_among_ticks_is_no_unless_other_blanks_make_it_doubtful() {
    reads_as(&["x", "", "X"], "", "yes, no, yes");
    reads_as(&["✓", ""], "--blank unknown", "yes, ?");
    let table = "name,hat,hair\na,x,red\nb,,\n";
    refused(csv(table, ""), "--blank no");
    assert_eq!(columns(&csv(table, "--blank no").unwrap()), ["hat = yes, no", "hair = red, ?"]);
    assert_eq!(columns(&csv(table, "--ignore hair").unwrap()), ["hat = yes, no"]);
}

#[test]
fn numbers_are_measured_with_a_range_a_fraction_or_many_values() {
    reads_as(&["2", "4", "2|6", "many"], "", "2, 4, 2|6, many");
    reads_as(&["3-5", "[6–7]", "-4--2", "1|9", "n/a", "?"], "", "3..5, 6..7, -4..-2, 1..9, n/a, ?");
    reads_as(&["1", "1,5", "2,5-3,25", "1e-2"], "", "1..1, 1.5..1.5, 2.5..3.25, 0.01..0.01");
    reads_as(&["4.5 mm", "6-7mm"], "", "4.5..4.5, 6..7");
    let nine = ["9", "8", "7", "6", "5", "4", "3", "2", "1"];
    let is_measured = |cells| one_column(cells, "").unwrap().table.columns[0].question.is_measurement();
    assert!(is_measured(&nine) && !is_measured(&nine[1..]));
}

#[test]
fn what_is_doubtful_among_numbers_names_its_cell() {
    refused(one_column(&["1.5", "2", "big"], ""), "cell B4: \"big\"");
    refused(one_column(&["1-2", "5-3"], ""), "backwards");
    refused(one_column(&["2024-03-05", "2024-04-06", "14-20"], ""), "a date");
    refused(one_column(&["1,250", "900"], ""), "thousands");
    refused(one_column(&["1", "2", "1,2"], ""), "two answers");
    refused(one_column(&["red", "blue"], "--numeric q"), "cell B2");
}

#[test]
fn options_overrule_the_kind_of_a_column() {
    reads_as(&["2", "4"], "--numeric Q", "2..2, 4..4");
    reads_as(&["1.5", "big", "3-5"], "--categorical q", "1.5, big, 3-5");
    reads_as(&["Aa", "aa", "1-0", "NA", "a|b"], "--verbatim", "Aa, aa, 1-0, NA, a|b");
    reads_as(&["100-110", "-10"], "--tolerance 10", "90..121, -11..-9");
    refused(one_column(&["2.5"], "--tolerance -1"), "--tolerance");
}

#[test]
fn notes_and_row_numbers_are_left_out() {
    let reasons = |cells: Vec<String>, flags| {
        one_column(&cells, flags)
            .unwrap()
            .account
            .left_out
            .iter()
            .map(|column| column.reason)
            .collect::<Vec<_>>()
    };
    let notes = |answers, rows| (0..rows).map(|row| format!("note {}", row % answers)).collect();
    assert_eq!(reasons(notes(13, 25), ""), [Reason::Notes]);
    assert!(reasons(notes(13, 26), "").is_empty() && reasons(notes(12, 12), "").is_empty());
    assert!(reasons(notes(13, 13), "--categorical q").is_empty());
    assert_eq!(reasons((1..6).map(|row| row.to_string()).collect(), "--omit o2"), [Reason::RowNumbers]);
}

#[test]
fn rows_of_one_name_are_variants_and_have_weights() {
    let reading =
        csv("hat,often,kind\ny,2,a\nn,0.5,b\nn,1,a\ny,x,c\n", "--name KIND --weight often --omit C").unwrap();
    assert_eq!(reading.table.objects, ["a", "b"]);
    let rows: Vec<_> = reading.table.rows.iter().map(|row| (row.object, row.weight)).collect();
    assert_eq!(rows, [(0, 2.0), (1, 0.5), (0, 1.0)]);
    refused(csv("name,w,hat\na,-1,y\n", "--weight w"), "cell B2");
    refused(csv("name,w,hat\na,0,y\n", "--weight w"), "every weight is 0");
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = columns(&csv("name,hat,size\nZoë,yes,1.5\nBo,no,2-3\n", "").unwrap());
    for (text, flags) in [
        ("\u{feff}Our club;;\r\n;;\r\nname;hat;size;\r\nZoë;yes;1,5;\r\n\r\nBo; no ;2-3;\r\n;;\r\n", ""),
        ("name\tZoë\tBo\nhat\tyes\tno\nsize\t1.5\t2–3", "--transpose"),
        (",name,hat,size\n0,Zoë,yes,1.5\n1,Bo,no,2-3\n", "--name name"),
    ] {
        assert_eq!(columns(&csv(text, flags).unwrap()), clean, "{text}");
    }
    for workbook in ["club.xlsx", "club.xls", "club.ods"] {
        let reading = read(fixture(workbook), "--sheet members").unwrap();
        assert_eq!((columns(&reading), &*reading.table.objects[0]), (clean.clone(), "Zoë"), "{workbook}");
        refused(read(fixture(workbook), "--sheet members --weight hat"), "cell C4");
        refused(read(fixture(workbook), "--sheet member"), "did you mean \"Members\"");
    }
}

#[test]
fn a_sheet_that_is_no_table_says_why() {
    refused(csv("name,hat\na,y\n,n\n", ""), "cell A3: this row has no name");
    refused(csv("name,hat,hat\na,y,n\n", ""), "cell C1: a second column");
    refused(csv("name,,hat\na,y,n\n", ""), "no heading");
    refused(csv("name,size\na,1.5\nb,2\nTotal,3.5\n", ""), "--omit \"Total\"");
    refused(csv("name,hat\na,y\n", "--ignore hta"), "\"hat\"");
    refused(csv("name,hat\na,y\n", "--omit a"), "no object is left");
}

#[test]
fn costs_are_matched_in_any_case_with_or_without_a_header() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("costs.csv");
    let priced = |costs: &str| {
        std::fs::write(&path, costs).unwrap();
        csv("name,Hat,Hair,Age\na,y,red,2\n", &format!("--ignore age --costs {}", path.display()))
    };
    for costs in ["hat,2.5\nage,9\n", "Prices\n\ntest;minutes\nHAT;2,5\n"] {
        let table = priced(costs).unwrap().table;
        assert_eq!(table.columns.iter().map(|column| column.question.cost).collect::<Vec<_>>(), [2.5, 1.0]);
    }
    refused(priced("Hatt,2\n"), "did you mean \"Hat\"");
    refused(priced("Hat,-2\n"), "cannot cost -2");
    refused(priced("Hat,1,5\nHair,2\n"), "line 1");
    refused(priced("Hat,1\nhat,2\n"), "another cost");
}

#[test]
fn the_account_counts_questions_and_cells() {
    let reading = csv("name,hat,hair,size\na,y,red|dark,1.5\na,n,n/a,2-3\nb,?,?,?\n", "").unwrap();
    let expected = "Read t.csv: 2 objects in 3 rows, 3 questions (1 yes/no, 1 multiple-choice, 1 measured)\n\
                    Cells: 3 unknown, 2 variable, 1 not applicable\nNearly all unknown: b";
    assert_eq!(reading.account.to_string(), expected);
}
