//! Logs to the console and to `/rosout`, safely and at a bounded rate.

use std::fmt::Display;
use std::panic::Location;
use std::time::{Duration, Instant, SystemTime};

use r2r::rcl_interfaces::msg::Log as Entry;
use r2r::{LogSeverity, QosProfile};

use crate::protocol::printable;

const ROSOUT: QosProfile =
    QosProfile::default().keep_last(1000).transient_local().lifespan(Duration::from_secs(10));
/// For each level, so that a flood of bad input can neither fill a disk nor hide an error.
const LINES_A_SECOND: u32 = 200;

pub(in crate::ros) struct Log {
    name: String,
    rosout: Option<r2r::Publisher<Entry>>,
    second_began: Instant,
    lines_this_second: [u32; 3],
}

impl Log {
    pub(super) fn new(node: &mut r2r::Node) -> r2r::Result<Self> {
        // Up to Humble rcl fills /rosout itself. Since then it is the client library's job.
        let is_our_job = r2r::ROS_DISTRO != "humble";
        Ok(Self {
            name: node.logger().into(),
            rosout: is_our_job.then(|| node.create_publisher("/rosout", ROSOUT)).transpose()?,
            second_began: Instant::now(),
            lines_this_second: [0; 3],
        })
    }

    #[track_caller]
    pub fn info(&mut self, text: impl Display) {
        self.write(0, LogSeverity::Info, Entry::INFO as u8, text);
    }

    #[track_caller]
    pub fn warn(&mut self, text: impl Display) {
        self.write(1, LogSeverity::Warn, Entry::WARN as u8, text);
    }

    #[track_caller]
    pub fn error(&mut self, text: impl Display) {
        self.write(2, LogSeverity::Error, Entry::ERROR as u8, text);
    }

    #[track_caller]
    fn write(&mut self, counter: usize, severity: LogSeverity, level: u8, text: impl Display) {
        if self.second_began.elapsed() >= Duration::from_secs(1) {
            (self.second_began, self.lines_this_second) = (Instant::now(), [0; 3]);
        }
        self.lines_this_second[counter] += 1;
        let msg = match self.lines_this_second[counter] {
            ..LINES_A_SECOND => printable(&text.to_string()),
            LINES_A_SECOND => "too much to log: skipping the rest of this second".into(),
            _ => return,
        };
        let (file, line) = (Location::caller().file(), Location::caller().line());
        r2r::log(&msg, &self.name, file, line, severity);
        if let Some(rosout) = &self.rosout {
            let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            let stamp = r2r::Clock::to_builtin_time(&since_epoch);
            let (name, file) = (self.name.clone(), file.into());
            // The console has the line, and there is nowhere else to report a failure.
            let _ =
                rosout.publish(&Entry { stamp, level, name, msg, file, line, ..Entry::default() });
        }
    }
}
