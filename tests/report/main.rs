//! The reports in a real browser. They need Chromium, so they run only when asked:
//! `cargo test --test report -- --ignored`.

mod browser;

use std::path::PathBuf;
use std::process::Command;

use headless_chrome::browser::tab::ModifierKey;
use serde_json::json;
use tempfile::TempDir;

use self::browser::Browser;

const PHONE: [u32; 2] = [360, 640];
const PHONE_SIDEWAYS: [u32; 2] = [844, 340];
/// Within the usual margins.
const A4: [u32; 2] = [718, 1047];
const SHORT_LAPTOP: [u32; 2] = [1366, 600];
const PROJECTOR: [u32; 2] = [1920, 1080];
/// `rules` shoots the wumpus here, and wins.
const CAVE: &str = "..P./WG../...P/....";
const FLEET: &str = "..R./...B/..BG/....";
const STEP: &str = "byId('slider').valueAsNumber";

struct Reader {
    browser: Browser,
    folder: TempDir,
}

impl Reader {
    /// Runs `womper` in the test's folder with these words, and opens its report.
    fn open(&self, arguments: &str, screen: [u32; 2]) -> PathBuf {
        let page = self.folder.path().join("report.html");
        let mut womper = Command::new(env!("CARGO_BIN_EXE_womper"));
        womper.current_dir(&self.folder).args(arguments.split(' ')).arg("--report").arg(&page);
        let errors = String::from_utf8(womper.output().unwrap().stderr).unwrap();
        assert!(errors.contains("wrote"), "{errors}");
        self.browser.open(&page, screen);
        page
    }

    /// Whether all of the element is in the window.
    fn sees(&self, selector: &str) -> bool {
        self.browser.value(&format!(
            "[document.querySelector('{selector}').getBoundingClientRect()].every((box) =>
                box.height > 0 && box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth)"
        )) == true
    }
}

/// One test, since starting the browser is what takes the time.
#[test]
#[ignore = "needs Chromium"]
fn in_a_browser() {
    let reader = Reader { browser: Browser::start(), folder: tempfile::tempdir().unwrap() };
    let checks = [
        steps_through_a_game,
        fits_a_large_board_to_the_window,
        steps_by_jump_and_keeps_its_place_in_the_address,
        says_where_a_replay_differs,
        keeps_text_as_text,
        charts_policies_in_forced_colours,
        ranks_agents_and_draws_their_blunders,
        ends_a_graded_game_with_its_outcome,
    ];
    for check in checks {
        check(&reader);
        assert_eq!(reader.browser.exceptions(), 0);
    }
}

fn steps_through_a_game(reader: &Reader) {
    let browser = &reader.browser;
    reader.open(&format!("play {CAVE} --policy rules"), PROJECTOR);
    let last = browser.value("byId('steps').children.length - 1").as_u64().unwrap();
    for (key, step) in [("ArrowLeft", 0), ("End", last), ("ArrowLeft", last - 1), ("Home", 0)] {
        browser.press(key);
        assert_eq!(browser.value(STEP), step);
    }
    assert_eq!(browser.text("#headline"), "step 1: move north to (0,1)");
    assert!(browser.text("#help").contains("rules: A few fixed rules"));
    assert!(browser.text("#key").contains("Danger: the chance in % that the robot dies"));
    assert!(!browser.text("#board").contains("W50"));
    browser.click("#forward", 0.5);
    assert!(browser.text("#board").contains("50%W50") && browser.text("#truth").contains("gold"));
    browser.click("#layers :nth-child(4)", 0.5);
    assert!(browser.text("#board").contains("9%P18 G9"));

    browser.click("#slider", 0.999);
    assert_eq!(browser.text("#headline"), "won");
    assert!(browser.text("#truth").contains("dead") && !browser.text("#truth").contains("gold"));
    // The keys mean the same on the slider as on a button.
    browser.press("ArrowLeft");
    assert_eq!(browser.value(STEP), last - 1);
    browser.click("#back", 0.5);
    browser.press(" ");
    browser.wait_for(&format!("{STEP} === {last}"));
    assert_eq!(browser.requests(), 1, "the page loads only itself");
}

fn fits_a_large_board_to_the_window(reader: &Reader) {
    let browser = &reader.browser;
    let page = reader.open("play --size 12 --seed 3 --pits 10 --winnable --policy rules", PHONE);
    for screen in [PHONE, SHORT_LAPTOP, PROJECTOR] {
        browser.open(&page, screen);
        browser.press("End");
        for part in ["#board", "#transport", "#reason"] {
            assert!(reader.sees(part), "{part} at {screen:?}");
        }
        for part in ["#truth", "#key", "#steps [aria-current]"] {
            assert!(screen == PHONE || reader.sees(part), "{part} at {screen:?}");
        }
        let smallest = browser.value(
            "Math.min(...[...document.querySelectorAll('#board text')]
                .map((text) => text.getAttribute('font-size') * text.getScreenCTM().a))",
        );
        assert!(smallest.as_f64().unwrap() >= 10.0, "{smallest} px at {screen:?}");
        assert_eq!(browser.value("document.documentElement.scrollWidth > innerWidth"), false);
    }
}

fn steps_by_jump_and_keeps_its_place_in_the_address(reader: &Reader) {
    let browser = &reader.browser;
    let boards = format!("{FLEET}\n{}", ".GR./..../..../....\n".repeat(202));
    std::fs::write(reader.folder.path().join("boards.txt"), boards).unwrap();
    reader.open("solve boards.txt", SHORT_LAPTOP);
    assert!(browser.text("#left-out").contains("leaves out 3 more games"));
    assert_eq!(browser.value("document.querySelectorAll('#board .robot').length"), 4);
    browser.click("#far-forward", 0.5);
    browser.tab.press_key_with_modifiers("ArrowRight", Some(&[ModifierKey::Shift])).unwrap();
    assert_eq!(browser.text("#situation"), "2 of 3 jumps done");
    assert!(browser.text("#steps [aria-current]").starts_with("Jump 3: red from"));
    let step = browser.value(STEP);

    browser.value("byId('game').focus()");
    browser.press("ArrowDown");
    browser.press("ArrowRight");
    assert_eq!(browser.value("location.hash"), "#game=2&step=2");
    assert_eq!(browser.text("#title"), "Hot Spot .GR./..../..../....");
    browser.value("history.back()");
    browser.wait_for(&format!("byId('title').textContent === 'Hot Spot {FLEET}'"));
    assert_eq!(browser.value(&format!("[byId('game').selectedIndex, {STEP}]")), json!([0, step]));
    browser.value("location.hash = '#game=1&step=5'");
    browser.wait_for("byId('headline').textContent.startsWith('step 5:')");
}

fn says_where_a_replay_differs(reader: &Reader) {
    let browser = &reader.browser;
    reader.open(&format!("play {CAVE} --policy rules --record bag"), PHONE);
    reader.open("replay bag --policy safe", PHONE);
    browser.click("#remark", 0.5);
    assert!(browser.text("#headline").starts_with("differs from the recording at step"));
    let reason = browser.text("#reason");
    assert!(reason.contains("Recorded: robot, ") && reason.contains("Now: robot, "), "{reason}");
    assert_eq!(browser.value("byId('words').scrollHeight > byId('words').clientHeight"), false);
}

/// Real games have no such text, so it is put into a real page, escaped as `womper` escapes it.
fn keeps_text_as_text(reader: &Reader) {
    const MARKUP: &str = "</script><img src=x onerror='window.ran=1'>&amp;";
    let browser = &reader.browser;
    let page = reader.open(&format!("play {CAVE}"), PHONE);
    let text = MARKUP.replace('<', "\\u003c");
    let mut html = std::fs::read_to_string(&page).unwrap();
    for field in ["reason", "title", "headline"] {
        html = html.replace(&format!("\"{field}\":\""), &format!("\"{field}\":\"{text}"));
    }
    std::fs::write(&page, html).unwrap();
    browser.open(&page, PHONE);
    for place in ["#reason", "#title", "#steps", "#game"] {
        assert!(browser.text(place).contains(MARKUP), "{place}");
    }
    assert_eq!(browser.value("[document.images.length, 'ran' in window]"), json!([0, false]));
}

fn charts_policies_in_forced_colours(reader: &Reader) {
    let browser = &reader.browser;
    browser.force_colours();
    reader.open("eval --sample 20 --size 3 --policy rules,bold", PHONE);
    assert!(browser.text("#main").contains("bold: The most wins, whatever the risk"));
    let bars = "[...document.querySelectorAll('#win_rate .bar')]";
    assert_eq!(
        browser.value(&format!("{bars}.map((bar) => Math.round(parseFloat(bar.style.width)))")),
        browser.value("data.policies.map((row) => Math.round(100 * row.win_rate.mean))"),
    );
    let colour = |element: &str| browser.value(&format!("getComputedStyle({element}).background"));
    assert_ne!(colour(&format!("{bars}[0]")), colour(&format!("{bars}[0].parentNode")));
}

fn ranks_agents_and_draws_their_blunders(reader: &Reader) {
    let browser = &reader.browser;
    let agent = "echo '<img src=x>' >&2; exit 1";
    std::fs::write(reader.folder.path().join("broken"), agent).unwrap();
    let page = reader
        .open("eval --size 3 --sample 50 --policy rules,score,bold --agent sh\tbroken", PHONE);

    assert_eq!(browser.text("#class tbody th"), "score");
    assert!(browser.text("#agent-0 .blunder").contains("gave up too soon"));
    assert_eq!(
        browser.value("document.querySelectorAll('#agent-0 .blunder:first-of-type .tile').length"),
        9
    );
    assert_eq!(browser.text("#agent-3 pre"), "<img src=x>");
    assert_eq!(browser.value("document.documentElement.scrollWidth > innerWidth"), false);

    browser.value("location.hash = '#agent-3'");
    browser.tab.reload(false, None).unwrap();
    browser.wait_for("document.querySelector('#agent-3')?.open === true");
    browser.value("document.querySelector('#agent-3').open = false");
    browser.value("document.querySelector('a[href$=\"-3\"]').click()");
    browser.wait_for("byId('agent-3').open");
    browser.value("byId('agent-0').open = true");
    browser.wait_for("history.state['agent-0']");
    browser.value("[scrollTo(0, 900), window.isOld = true]");
    browser.tab.reload(false, None).unwrap();
    browser
        .wait_for("!window.isOld && document.querySelector('#agent-0')?.open && scrollY === 900");
    let is_whole = "[...document.querySelectorAll('#class td')].every((it) => it.getBoundingClientRect().right <= innerWidth)";
    assert_eq!(browser.value(is_whole), true);

    browser.open(&page, A4);
    browser.emulate_media("print");
    assert_eq!(browser.value("document.body.scrollHeight < 2 * innerHeight"), true);
    assert!(reader.sees("#class thead th:last-child"), "the last column is cut off");

    reader.open("eval --size 3 --sample 5 --policy score --out-of 20 --pass-mark 10", PHONE);
    assert!(reader.sees("#mark") && browser.text("#mark h2") == "Mark 20 out of 20: passed");
}

fn ends_a_graded_game_with_its_outcome(reader: &Reader) {
    let browser = &reader.browser;
    browser.emulate_media("screen");
    std::fs::write(reader.folder.path().join("crash"), "echo 'KeyError: bump' >&2; exit 1")
        .unwrap();
    reader.open(&format!("play {CAVE} --agent sh\tcrash"), PHONE_SIDEWAYS);
    browser.press("End");
    assert!(browser.text("#headline").starts_with("forfeited, score -1000"));
    assert!(browser.text("#reason").contains("KeyError: bump"));
    assert!(reader.sees("#board") && reader.sees("#key"));
}
