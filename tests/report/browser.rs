//! Headless Chromium, with what the tests ask of a page.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use headless_chrome::browser::tab::point::Point;
use headless_chrome::protocol::cdp::types::Event;
use headless_chrome::protocol::cdp::{Emulation, Network};
use headless_chrome::{LaunchOptions, Tab};
use serde_json::{Value, from_value, json};

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(120);
/// They keep the browser off the network. The crate adds `--headless` and a new, empty profile.
const FLAGS: &str = "--disable-gpu --disable-quic --no-first-run --disable-sync \
                     --disable-background-networking --disable-component-update";

pub struct Browser {
    _process: headless_chrome::Browser,
    pub tab: Arc<Tab>,
    exceptions: Arc<AtomicUsize>,
    requests: Arc<AtomicUsize>,
}

impl Browser {
    /// Finds the program in `$CHROME`, or on the path.
    pub fn start() -> Self {
        let options = LaunchOptions {
            args: FLAGS.split(' ').map(OsStr::new).collect(),
            // Chromium's sandbox refuses to start as root.
            sandbox: !rustix::process::geteuid().is_root(),
            ignore_certificate_errors: false,
            idle_browser_timeout: TIMEOUT,
            ..LaunchOptions::default()
        };
        let process = headless_chrome::Browser::new(options).expect("these tests need chromium");
        let tab = process.new_tab().unwrap();
        tab.set_default_timeout(TIMEOUT).enable_runtime().unwrap();
        tab.call_method(from_value::<Network::Enable>(json!({})).unwrap()).unwrap();
        let (exceptions, requests) = (Arc::<AtomicUsize>::default(), Arc::<AtomicUsize>::default());
        let counts = (exceptions.clone(), requests.clone());
        let count = move |event: &Event| match event {
            Event::RuntimeExceptionThrown(_) => _ = counts.0.fetch_add(1, Ordering::SeqCst),
            Event::NetworkRequestWillBeSent(_) => _ = counts.1.fetch_add(1, Ordering::SeqCst),
            _ => {}
        };
        tab.add_event_listener(Arc::new(count)).unwrap();
        Self { _process: process, tab, exceptions, requests }
    }

    pub fn open(&self, page: &Path, [width, height]: [u32; 2]) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let screen = from_value::<Emulation::SetDeviceMetricsOverride>(screen).unwrap();
        self.tab.call_method(screen).unwrap();
        self.requests.store(0, Ordering::SeqCst);
        self.value("window.isOld = true");
        self.tab.navigate_to(&format!("file://{}", page.display())).unwrap();
        self.wait_for("!window.isOld && document.readyState === 'complete'");
        // A board is drawn again once it knows its size.
        self.value("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
    }

    pub fn force_colours(&self) {
        let media = json!({"features": [{"name": "forced-colors", "value": "active"}]});
        self.tab.call_method(from_value::<Emulation::SetEmulatedMedia>(media).unwrap()).unwrap();
    }

    pub fn emulate_media(&self, media: &str) {
        let media = from_value::<Emulation::SetEmulatedMedia>(json!({"media": media})).unwrap();
        self.tab.call_method(media).unwrap();
    }

    pub fn exceptions(&self) -> usize {
        self.exceptions.load(Ordering::SeqCst)
    }

    /// Since the page was opened, and counting the page itself.
    pub fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }

    pub fn value(&self, expression: &str) -> Value {
        self.try_value(expression).unwrap_or_else(|| panic!("the page cannot tell {expression}"))
    }

    pub fn wait_for(&self, condition: &str) {
        let deadline = Instant::now() + TIMEOUT;
        while self.try_value(condition) != Some(json!(true)) {
            assert!(Instant::now() < deadline, "timed out waiting for {condition}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn text(&self, selector: &str) -> String {
        let text = self.value(&format!("document.querySelector('{selector}').textContent"));
        text.as_str().unwrap().to_owned()
    }

    pub fn press(&self, key: &str) {
        self.tab.press_key(key).unwrap();
    }

    /// With the mouse, `along` of the way from the element's left edge to its right.
    pub fn click(&self, selector: &str, along: f64) {
        let point = self.value(&format!(
            "[document.querySelector('{selector}').getBoundingClientRect()]
                .flatMap((box) => [box.x + box.width * {along}, box.y + box.height / 2])"
        ));
        let (x, y) = from_value(point).unwrap();
        self.tab.click_point(Point { x, y }).unwrap();
    }

    fn try_value(&self, expression: &str) -> Option<Value> {
        let as_json =
            format!("Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))");
        serde_json::from_str(self.tab.evaluate(&as_json, true).ok()?.value?.as_str()?).ok()
    }
}
