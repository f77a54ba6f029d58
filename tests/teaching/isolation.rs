//! A submission's mark depends on nothing but the submission.

use std::net::TcpListener;

use serde_json::Value;

use super::Desk;

const CLIMB: &str = "while read -r line; do case $line in *percept*) echo climb; esac; done";

/// Marks `class`, in which each student has an agent.sh, on one world.
fn rows(desk: &Desk, flags: &str) -> Vec<Value> {
    desk.write("exam.txt", "..W/G../..P");
    let flags = format!("eval exam.txt --submissions class --json --time-limit 60 {flags}");
    let mut results = desk.run(flags.trim(), &["sh agent.sh"]).json();
    serde_json::from_value(results[0]["policies"].take()).unwrap()
}

/// Whether a submission's shell can do `action`.
fn can(desk: &Desk, action: &str, flags: &str) -> bool {
    desk.write("class/ada/agent.sh", &format!("({action}) >&2 || exit 1; {CLIMB}"));
    rows(desk, flags)[0]["forfeits"] == 0
}

#[test]
fn a_submission_reaches_only_its_own_files() {
    let desk = Desk::new();
    let (here, server) = (desk.0.path().display(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = server.local_addr().unwrap().port();
    let connect =
        format!("python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", {port}))'");
    desk.write("class/bob/agent.sh", CLIMB);
    desk.write("old.csv", "marks");
    for action in [
        format!("cat {here}/exam.txt"),
        format!("cat {here}/class/bob/agent.sh"),
        format!("cat {here}/old.csv"),
        format!("echo > {here}/planted"),
        format!("kill -s 0 {}", std::process::id()),
        "test -n \"$CARGO_MANIFEST_DIR\"".into(),
        connect.clone(),
    ] {
        assert!(!can(&desk, &action, ""), "{action}");
        assert!(can(&desk, &action, "--no-sandbox"), "{action}");
    }
    assert!(can(&desk, &connect, "--allow-network"));
    assert!(can(&desk, "echo > own && echo > ../cache && mktemp", ""));
}

#[test]
fn an_exam_stays_hidden_in_a_folder_that_programs_may_read() {
    let desk = Desk::new();
    let here = desk.0.path().display();
    desk.write("tools/exam.txt", "..W/G../..P");
    desk.write("tools/answer", "climb");
    let agent = format!("grep W {here}/tools/exam.txt || cat {here}/tools/answer");
    desk.write("class/ada/agent.sh", &agent);

    let line = "PATH=$PWD/tools:$PATH womper eval tools/exam.txt --submissions class --agent 'sh agent.sh' --json";

    assert_eq!(desk.shell(line).json()[0]["policies"][0]["score"]["mean"], -1.0);
}

#[test]
fn what_a_submission_writes_reaches_no_other_and_no_later_run() {
    let desk = Desk::new();
    let agent = format!("test -e ../cache -o -e cache && exit 1; touch ../cache cache; {CLIMB}");
    desk.write("class/ada/agent.sh", &agent);
    desk.write("class/bob/agent.sh", &agent);

    for _ in 0..2 {
        assert!(rows(&desk, "--jobs 1").iter().all(|row| row["forfeits"] == 0));
    }
}

#[test]
fn a_helper_in_a_session_of_its_own_ends_with_its_submission() {
    let desk = Desk::new();
    let seconds = format!("600.{}", std::process::id());
    let start = format!("setsid sleep {seconds} >/dev/null 2>&1 & sleep 0.2; kill -s 0 $!");
    assert!(can(&desk, &start, ""));

    let is_gone =
        || desk.typing(&["pgrep", "-fx", &format!("sleep {seconds}")], "").code == Some(1);
    super::wait_until("the helper has ended", is_gone);
}

#[test]
fn memory_is_limited_for_one_process_and_for_all_together() {
    let desk = Desk::new();
    let keep = |megabytes, seconds| {
        format!(
            "python3 -c 'import time; kept = b\"x\" * ({megabytes} << 20); time.sleep({seconds})'"
        )
    };
    assert!(can(&desk, &keep(100, 0), "--memory-limit 200"));
    assert!(!can(&desk, &keep(1100, 0), ""));

    desk.write("class/ada/agent.sh", &format!("{0} & {0} & {0}", keep(100, 600)));
    let row = rows(&desk, "--memory-limit 200").remove(0);
    assert_eq!(row["forfeited"][0]["cause"], "the program used over 200 MB of memory");
}

#[test]
fn a_system_that_cannot_isolate_is_refused() {
    let desk = Desk::new();
    desk.write("class/ada/agent.sh", CLIMB);
    desk.write("bin/bwrap", "#!/bin/sh\necho 'No permissions to create new namespace' >&2; exit 1");
    let line = "chmod +x bin/bwrap; PATH=$PWD/bin:$PATH womper eval --sample 2 --submissions class --agent 'sh agent.sh'";

    desk.shell(line).assert_says(2, &["--no-sandbox", "No permissions"]);
    desk.shell(&format!("{line} --no-sandbox")).assert_says(0, &["ada"]);
}

#[test]
fn a_class_is_not_marked_on_worlds_that_a_student_can_work_out() {
    let desk = Desk::new();
    desk.write("class/ada/agent.sh", CLIMB);
    desk.shell("womper generate --game classic --size 4-5 --count 9 --seed 2026 > exam.txt")
        .assert_says(0, &[]);
    let run =
        |flags: &str| desk.run(&format!("eval {flags} --submissions class"), &["sh agent.sh"]);

    run("--size 2").assert_says(2, &["in advance"]);
    run("--contest").assert_says(2, &["in advance"]);
    run("--sample 9 --seed 7").assert_says(2, &["can guess --seed 7"]);
    run("exam.txt").assert_says(2, &["which is --seed 2026"]);
    let longer = "(womper generate --game classic --count 30 --seed 7; echo; womper generate --game classic)";
    desk.shell(&format!("{longer} > longer.txt")).assert_says(0, &[]);
    run("longer.txt").assert_says(2, &["which is --seed 7"]);
    let [first, second] = [(); 2].map(|()| run("--size 2 --sample 9").err);
    assert!(first.contains("gives the same marks again") && first != second);
}

#[test]
fn a_mark_that_is_too_good_is_pointed_out_to_the_teacher_alone() {
    let desk = Desk::new();
    // It walks through two breezes, as if it knew.
    desk.write("exam.txt", &"...W/..../PPP./..G.\n\n".repeat(9));
    let knowing = super::scripted("forward forward grab left left forward forward climb");
    desk.write("class/ada/agent.sh", &knowing);
    desk.write("class/bob/agent.sh", CLIMB);

    let flags = "eval exam.txt --game classic --hide-size --submissions class --feedback pages";
    let run = desk.run(flags, &["sh agent.sh"]);

    run.assert_says(0, &["ada: it beats womper's best policy", "too good to be honest"]);
    assert!(!run.err.contains("bob:") && !desk.read("pages/ada.html").contains("too good"));
}

#[test]
fn a_submission_that_is_slow_in_every_game_runs_out_of_time() {
    let desk = Desk::new();
    desk.write("class/ada/agent.sh", &CLIMB.replace("echo", "sleep 0.5; echo"));
    let flags = "eval --size 2 --sample 100 --submissions class --time-limit 0.01";
    desk.run(flags, &["sh agent.sh"]).assert_says(0, &["had used up its 2s in all"]);
}
