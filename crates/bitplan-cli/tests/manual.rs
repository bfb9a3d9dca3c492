//! Help, completions and man pages, through the real binary.

use assert_cmd::cargo::cargo_bin_cmd;

fn printed(arguments: &[&str]) -> String {
    String::from_utf8(cargo_bin_cmd!("bitplan").args(arguments).unwrap().stdout).unwrap()
}

#[test]
fn each_command_says_what_the_list_says_of_it_and_gives_examples() {
    for command in ["ask", "play", "place", "judge"] {
        let help = printed(&[command, "--help"]);
        assert!(printed(&["--help"]).contains(help.lines().next().unwrap()), "{help}");
        assert!(help.contains(&format!("  bitplan {command} ")), "{help}");
    }
}

#[test]
fn completions_and_man_pages_have_the_flags() {
    assert!(printed(&["completions", "bash"]).contains("--max-questions"));
    let folder = tempfile::tempdir().unwrap();
    printed(&["man", folder.path().to_str().unwrap()]);
    assert!(std::fs::read_to_string(folder.path().join("bitplan-place.1")).unwrap().contains("subdivide"));
}
