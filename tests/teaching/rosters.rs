//! Marks for Canvas, Moodle and Gradescope. The sheets have the forms that their sources write.

use serde_json::{Value, json};

use super::{Desk, Run};

const BEST: &str = "exec womper pipe --policy score";
const CLIMB: &str = "while read -r line; do case $line in *percept*) echo climb; esac; done";
const CANVAS: &str = "\
Student,ID,SIS Login ID,Section,Essay (7),Wumpus (8),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,20.00,(read only)
\"Núñez, José\",11,jn,A,4.00,,80
\"Lee, Sam\",12,sl1,A,3.00,,60
\"Lee, Sam\",13,sl2,A,,9.00,0
\"Roe, Ann\",14,ar,A,,EX,0
\"Student, Test\",99,x,A,,,0
";

fn mark(desk: &Desk, flags: &str) -> Run {
    desk.write("exam.txt", "..W/G../...");
    desk.run(&format!("eval exam.txt --time-limit 60 {flags}"), &["sh agent.sh"])
}

#[test]
fn a_canvas_download_becomes_the_sheet_that_canvas_imports() {
    let desk = Desk::new();
    desk.write("nunezjose_11_501_agent-1.sh", BEST);
    desk.write("leesam_LATE_12_502_agent.sh", CLIMB);
    desk.write("roeann_14_503_agent.sh", BEST);
    desk.write("guest_77_504_agent.sh", BEST);
    desk.shell("python3 -m zipfile -c download.zip *.sh").assert_says(0, &[]);
    desk.write("canvas.csv", CANVAS);
    let flags = "--submissions download.zip --roster canvas.csv --gradebook";

    mark(&desk, &format!("{flags} new.csv")).assert_says(2, &["--column: Essay (7), Wumpus (8)"]);
    mark(&desk, &format!("{flags} canvas.csv --column Wumpus"))
        .assert_says(2, &["would overwrite"]);
    mark(&desk, &format!("{flags} new.csv --column Wumpus --out-of 10"))
        .assert_says(2, &["out of 20"]);
    let run = mark(&desk, &format!("{flags} new.csv --column wumpus"));

    run.assert_says(
        0,
        &["guest has the mark 20", "Lee, Sam is on the roster", "Roe, Ann stays excused"],
    );
    let filled = CANVAS.replace("4.00,,", "4.00,20,").replace("3.00,,", "3.00,0,");
    assert_eq!(desk.read("new.csv"), format!("\u{feff}{filled}"));
    assert!(!run.err.contains("Test"));
}

#[test]
fn moodle_s_worksheet_is_matched_by_id_and_its_gradebook_by_name() {
    let desk = Desk::new();
    desk.write("class/José Núñez_501_assignsubmission_file_/hw/src/agent.sh", BEST);
    desk.write("class/Sam Lee_502_assignsubmission_file/agent.sh", CLIMB);
    desk.write("class/Sam Lee_503_assignsubmission_file/agent.sh", BEST);
    let fill = |sheet: &str, flags: &str| {
        desk.write("moodle.csv", sheet);
        let usual = "--submissions class --roster moodle.csv --gradebook new.csv";
        (mark(&desk, &format!("{usual} {flags}")), desk.read("new.csv"))
    };

    let (_, worksheet) = fill(
        "\u{feff}Identifier,\"Full name\",Grade,\"Maximum Grade\"\r\n\
         \"Participant 503\",\"Sam Lee\",,100.00\r\n\"Participant 502\",\"Sam Lee\",,100.00\r\n",
        "--feedback pages",
    );
    let (run, gradebook) = fill(
        "First name;Last name;Assignment: Wumpus (Real);Course total (Real)\nJose;Nunez;-;-\nSam;Lee;-;-\n",
        "--out-of 7.5",
    );

    assert!(worksheet.ends_with("503,Sam Lee,100,100.00\nParticipant 502,Sam Lee,0,100.00\n"));
    assert!(gradebook.ends_with("\nJose;Nunez;7.5;-\nSam;Lee;-;-\n"), "{gradebook}");
    run.assert_says(0, &["Sam Lee gets no mark, for matching several"]);
    assert_ne!(desk.read("pages/Sam Lee 502.html"), desk.read("pages/Sam Lee 503.html"));
}

#[test]
fn gradescope_gets_a_score_and_the_student_s_errors_as_plain_text() {
    let desk = Desk::new();
    let results = |agent| -> Value {
        desk.write("submission/inner/agent.sh", agent);
        let flags = "--submissions submission --gradescope results.json --out-of 40";
        mark(&desk, flags).assert_says(0, &[]);
        desk.read("results.json").parse().unwrap()
    };

    assert_eq!(results(BEST)["score"], 40.0);
    let test = results("echo '<b>oops' >&2; exit 1")["tests"][0].take();
    let figures = json!([test["score"], test["max_score"], test["output_format"]]);
    assert_eq!(figures, json!([0.0, 40.0, "text"]));
    assert!(test["output"].as_str().unwrap().contains("<b>oops"), "{test}");
}

#[test]
fn a_team_s_id_is_not_taken_for_a_student_s_and_a_worksheet_gets_no_new_column() {
    let desk = Desk::new();
    desk.write("class/Team Red_502_assignsubmission_file/agent.sh", CLIMB);
    let sheet = "Identifier,Full name,Grade,Maximum grade\nParticipant 502,Ed Lee,17,20\n";
    desk.write("moodle.csv", sheet);
    let flags = "--submissions class --roster moodle.csv --gradebook new.csv";

    mark(&desk, flags).assert_says(0, &["Team Red has the mark 0", "Ed Lee is on the roster"]);

    assert_eq!(desk.read("new.csv"), sheet);
    mark(&desk, &format!("{flags} --column Wumpus")).assert_says(2, &["leave out --column"]);
}

#[test]
fn a_zip_of_the_class_s_folder_is_marked_though_one_of_its_files_cannot_be_unpacked() {
    let desk = Desk::new();
    let pack = format!(
        "import zipfile
with zipfile.ZipFile('all.zip', 'w') as z:
    z.writestr('class/ada/agent.sh', '{BEST}')
    z.writestr('class/bob_1_2_agent.sh', 'cat table-1.txt table-2.txt && {BEST}')
    z.writestr('class/Di_9_assignsubmission_file_agent.sh', 'cat table-2.txt && {BEST}')
    z.writestr('class/Di_9_assignsubmission_file_table-2.txt', '')
    z.writestr('class/eve_7_8_agent.sh', 'intact')
    for name in ['bob_1_3_table-1.txt', 'bob_1_4_table-2.txt', 'cleo_5_6_' + 'x' * 250]:
        z.writestr('class/' + name, '')
damaged = open('all.zip', 'rb').read().replace(b'intact', b'broken')
open('all.zip', 'wb').write(damaged)"
    );
    desk.typing(&["python3", "-c", &pack], "").assert_says(0, &[]);

    let run = mark(&desk, "--submissions all.zip --gradebook marks.csv");

    run.assert_says(0, &["cleo_5_6_", "eve_7_8_"]);

    let wins: Vec<_> =
        desk.rows("marks.csv").iter().map(|it| format!("{} {}", it["name"], it["wins"])).collect();
    assert_eq!(wins, ["Di 1", "ada 1", "bob 1"]);
}
