//! Draws on a thread of its own, so that neither a pause nor a stalled terminal holds up a node.

use std::collections::VecDeque;
use std::io::{self, Stdout, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::screen::{Screen, pause_for};
use crate::view::frame::Frame;

/// Past this many waiting, frames are dropped.
const MAX_WAITING: usize = 2048;

enum Slide {
    Frame(Box<Frame>),
    Text(String),
}

pub struct RenderThread {
    slides: Option<SyncSender<Slide>>,
    thread: JoinHandle<io::Result<()>>,
}

impl RenderThread {
    /// A frame that will be drawn over stays for `pace`, or less when many are waiting.
    pub fn start(screen: Screen<Stdout>, pace: Duration) -> Self {
        let (slides, waiting) = mpsc::sync_channel(MAX_WAITING);
        let thread = thread::spawn(move || project(screen, pace, &waiting));
        Self { slides: Some(slides), thread }
    }

    pub fn show(&self, frame: Frame) {
        self.send(Slide::Frame(frame.into()));
    }

    /// Writes `text` as it is, after the frames so far.
    pub fn write(&self, text: impl Into<String>) {
        self.send(Slide::Text(text.into()));
    }

    /// Takes no more, and stops once the rest is shown.
    pub fn close(&mut self) {
        self.slides = None;
    }

    /// After [`close`](Self::close), or because nobody reads standard output any more.
    pub fn has_stopped(&self) -> bool {
        self.thread.is_finished()
    }

    fn send(&self, slide: Slide) {
        if let Some(slides) = &self.slides {
            // It fails only when the terminal is gone or far behind.
            let _ = slides.try_send(slide);
        }
    }
}

fn project(mut screen: Screen<Stdout>, pace: Duration, slides: &Receiver<Slide>) -> io::Result<()> {
    for first in slides {
        let mut waiting = VecDeque::from([first]);
        let mut most_waiting = 0;
        while let Some(slide) = waiting.pop_front() {
            match slide {
                Slide::Frame(frame) => screen.show(*frame)?,
                Slide::Text(text) => write!(io::stdout(), "{text}").and(io::stdout().flush())?,
            }
            waiting.extend(slides.try_iter().take(MAX_WAITING - waiting.len()));
            most_waiting = most_waiting.max(waiting.len());
            if screen.is_live() {
                thread::sleep(pause_for(most_waiting, pace));
            }
        }
    }
    screen.finish()
}
