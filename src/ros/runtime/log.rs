//! Logs to the console and to `/rosout`, safely and at a bounded rate.

use std::fmt::Display;
use std::panic::Location;
use std::time::{Duration, Instant, SystemTime};

use r2r::rcl_interfaces::msg::Log as Entry;
use r2r::{LogSeverity, QosProfile};
use womper_core::protocol::printable;

const ROSOUT: QosProfile =
    QosProfile::default().keep_last(1000).transient_local().lifespan(Duration::from_secs(10));
/// For each level, so that a flood of bad input can neither fill a disk nor hide an error.
const LINES_A_SECOND: u32 = 200;

/// What `--ros-args` said. rcl applies it to the console, and leaves `/rosout` to us.
#[derive(Default)]
pub(super) struct LogOptions {
    /// Each is `LEVEL` or `LOGGER:=LEVEL`.
    pub levels: Vec<String>,
    pub rosout_is_off: bool,
}

impl LogOptions {
    /// The lowest level that `logger` writes. The setting for its nearest parent wins, as in
    /// rcutils, where `a` is the parent of `a.b`.
    fn threshold(&self, logger: &str) -> u8 {
        let settings = self.levels.iter().map(|text| text.split_once(":=").unwrap_or(("", text)));
        let applies = |name: &str| {
            name.is_empty() || name == logger || logger.starts_with(&format!("{name}."))
        };
        let nearest = settings.filter(|(name, _)| applies(name)).max_by_key(|(name, _)| name.len());
        match nearest.map(|(_, level)| level.to_lowercase()).as_deref() {
            Some("warn") => Entry::WARN as u8,
            Some("error") => Entry::ERROR as u8,
            Some("fatal") => Entry::FATAL as u8,
            _ => Entry::INFO as u8,
        }
    }
}

pub(crate) struct Log {
    name: String,
    rosout: Option<r2r::Publisher<Entry>>,
    threshold: u8,
    second_began: Instant,
    lines_this_second: [u32; 3],
}

impl Log {
    pub(super) fn new(node: &mut r2r::Node, options: &LogOptions) -> r2r::Result<Self> {
        // Up to Iron rcl fills /rosout itself. Since then it is the client library's job.
        let is_our_job = !["humble", "iron"].contains(&r2r::ROS_DISTRO) && !options.rosout_is_off;
        Ok(Self {
            name: node.logger().into(),
            rosout: is_our_job.then(|| node.create_publisher("/rosout", ROSOUT)).transpose()?,
            threshold: options.threshold(node.logger()),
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
            self.second_began = Instant::now();
            self.lines_this_second = [0; 3];
        }
        self.lines_this_second[counter] += 1;
        let msg = match self.lines_this_second[counter] {
            ..LINES_A_SECOND => printable(&text.to_string()),
            LINES_A_SECOND => "too much to log: skipping the rest of this second".into(),
            _ => return,
        };
        let (file, line) = (Location::caller().file(), Location::caller().line());
        r2r::log(&msg, &self.name, file, line, severity);
        if let Some(rosout) = self.rosout.as_ref().filter(|_| level >= self.threshold) {
            let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            let stamp = r2r::Clock::to_builtin_time(&since_epoch);
            let (name, file) = (self.name.clone(), file.into());
            // The console has the line, and there is nowhere else to report a failure.
            let _ =
                rosout.publish(&Entry { stamp, level, name, msg, file, line, ..Entry::default() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_level_given_for_the_nearest_logger_applies() {
        for (levels, expected) in [
            ("debug", 20),
            ("error WARN", 30),
            ("lab:=error warn", 40),
            ("lab.agent:=info lab:=fatal", 20),
            ("la:=error lab.agent.x:=error", 20),
        ] {
            let levels = levels.split(' ').map(Into::into).collect();
            let options = LogOptions { levels, rosout_is_off: false };
            assert_eq!(options.threshold("lab.agent"), expected, "{:?}", options.levels);
        }
    }
}
