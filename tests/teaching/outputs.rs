//! No command loses a file that was there before it.

use super::Desk;

const WORLD: &str = "...W/..../G.../....";

#[test]
fn an_output_that_is_an_input_or_another_output_is_refused() {
    let desk = Desk::new();
    desk.shell("echo > w.html; echo > w.csv; ln -s w.html link.html").assert_says(0, &[]);
    for line in [
        "womper eval w.html --report ./w.html",
        "womper eval w.html --report link.html",
        "womper eval - --csv w.csv < w.csv",
        "womper eval w.html --csv new.csv --gradebook ./new.csv",
        "womper play w.html --report w.html",
        "womper play w.html --record new.html --report ./new.html",
        "ln -s new.csv link.csv; womper eval w.html --csv new.csv --gradebook link.csv",
        "womper generate --sheet w.html --key ./w.html",
    ] {
        desk.write("w.html", WORLD);
        desk.write("w.csv", WORLD);
        desk.shell(line).assert_says(2, &["would overwrite"]);
        assert_eq!([desk.read("w.html"), desk.read("w.csv")], [WORLD; 2], "{line}");
    }
}

#[test]
fn an_interrupted_run_and_a_failed_write_leave_the_old_files() {
    let desk = Desk::new();
    let interrupter = "--agent 'kill $(cat pid); sleep 60'";
    for line in [
        format!("echo $$ > pid; exec womper eval --sample 9 --csv old.csv {interrupter}"),
        // As on a full disk, a file cannot grow beyond its first block.
        "trap '' XFSZ; ulimit -f 1; womper eval --sample 90 --csv old.csv".into(),
        "trap '' XFSZ; ulimit -f 1; womper eval --sample 9 --report old.html".into(),
    ] {
        desk.write("old.csv", "marks");
        desk.write("old.html", "marks");

        assert_ne!(desk.shell(&line).code, Some(0), "{line}");

        assert_eq!([desk.read("old.csv"), desk.read("old.html")], ["marks"; 2], "{line}");
        assert_eq!(desk.shell("ls -A").out, "old.csv\nold.html\npid\n");
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_a_log_its_lines() {
    let line = "echo old > log; touch shared.csv; chmod 664 shared.csv; umask 077; \
        womper eval --sample 2 --csv shared.csv && womper eval --sample 2 --csv /dev/stdout >> log \
        && stat -c %a shared.csv && cat log";
    Desk::new().shell(line).assert_says(0, &["664\nold\nagent,", "won %"]);
}

#[test]
fn a_link_to_a_file_that_is_not_there_yet_is_followed() {
    let desk = Desk::new();
    let line = "mkdir sub; ln -s ../made.csv sub/link.csv; ln -s sub/link.csv first.csv; \
        womper eval --sample 2 --csv first.csv && test -L first.csv && test -L sub/link.csv";
    desk.shell(line).assert_says(0, &[]);
    assert!(desk.read("made.csv").starts_with("agent,"));

    desk.shell("ln -s loop.csv loop.csv; womper eval --sample 2 --csv loop.csv")
        .assert_says(2, &["cannot write loop.csv"]);
}
