//! Answers people's requests, and carries out those that are allowed.

use womper_core::control_request::{ControlRequest, UnderWay};
use womper_core::protocol::reasons::ABORTED_BY_PERSON;

use super::game::Game;
use super::io::Output;
use super::permissions::Permissions;
use super::request::{GameRequest, Request};
use super::{GameManager, person};
use crate::operator;

impl GameManager {
    /// `seen` is the revision that the sender saw.
    pub(super) fn answer(&mut self, request: Request, seen: Option<u64>) -> Output {
        let granted = self.check(&request, seen).and_then(|()| self.grant(request));
        granted.unwrap_or_else(|why| Output::Reply(Err(why)))
    }

    pub(super) fn permissions(&self) -> Permissions<'_> {
        Permissions {
            now: self.now,
            phase: self.phase(),
            under_way: self.under_way(),
            robots: &self.robots,
            has_robots: !self.options.acknowledge,
            is_scheduled: self.is_scheduled,
            is_anchoring: self.is_anchoring,
            usual_policy: self.usual_policy.as_deref(),
            agent_episode: self.agent_episode,
            game: self.game.as_ref(),
        }
    }

    fn under_way(&self) -> UnderWay {
        let own = self.game.as_ref().filter(|_| self.is_under_way());
        let busy = || self.robots.fresh_reports(self.now).filter(|report| report.step != 0);
        // An earlier referee's game can leave a fleet's robot holding a command, which bars anchoring.
        let is_a_robot_stuck = self.robots.has_fleet() && busy().any(|it| !it.hold.is_empty());
        let mut episodes = Vec::from_iter(own.map(|game| game.episode));
        if own.is_some() || is_a_robot_stuck {
            // An abort ends the pause too, which may be holding somebody else's game.
            episodes.extend(busy().map(|report| report.episode).chain(self.agent_episode));
        }
        let uptime = self.now.saturating_sub(self.started.unwrap_or_default());
        UnderWay { uptime, next_step: own.and_then(Game::next_step), episodes }
    }

    fn check(&mut self, request: &Request, seen: Option<u64>) -> Result<(), String> {
        if let Request::NewGame(_) = request {
            // Of two games asked for at once, the second is told that one is under way.
            self.check_free()?;
        }
        seen.map_or(Ok(()), |seen| self.revision.check(request, seen))?;
        match request {
            Request::NewGame(game) if game.needs_robots(false) => {
                // A game that is refused says nothing about which robots there are.
                let before = self.robots.clone();
                self.robots.expect_robots_of(&game.puzzle);
                self.permissions().check(request).inspect_err(|_| self.robots = before)
            }
            _ => self.permissions().check(request),
        }
    }

    fn grant(&mut self, request: Request) -> Result<Output, String> {
        let reply = match request {
            Request::NewGame(request) => {
                self.start_game(request);
                String::new()
            }
            Request::GoHome(episode) => {
                self.start(Game::drive_home(self.now, episode));
                "the robots are going home".into()
            }
            Request::Control(request) => {
                let under_way = self.under_way();
                let reply = request.grant(&mut self.control, &under_way)?;
                if request == ControlRequest::Abort {
                    self.abort(ABORTED_BY_PERSON.into());
                }
                reply
            }
            Request::Anchor(robot) => {
                self.is_anchoring = true;
                let all = || self.permissions().robots_to_anchor();
                return Ok(Output::Anchor(robot.map_or_else(all, |name| vec![name])));
            }
            Request::SetDuty(name, duty) => {
                self.robots.set_duty(&name, duty);
                self.robot_changes += 1;
                let lost = self.robots.why_lost(&name, self.now);
                lost.unwrap_or_else(|| format!("{name} is {duty}"))
            }
            Request::CheckMotion => {
                let robots = self.robots.healths(self.now).cloned().collect();
                self.events.push_back(Output::CheckMotion(robots));
                self.robot_changes += 1;
                "each robot in turn now turns and drives a little".into()
            }
            Request::ShowWorld(is_shown) => {
                self.with_game(|game, _| game.is_world_shown = is_shown);
                String::new()
            }
            Request::Answer { text, .. } => {
                if let Some(operator) = self.game.as_mut().and_then(|game| game.operator.as_mut()) {
                    person::answer(operator, &text)?;
                }
                self.with_game(|game, cx| game.feed_operator(operator::Input::Tick, cx));
                String::new()
            }
            Request::TakeBack(episode) => {
                self.take_back(episode);
                "taken back: put the robot where the board now shows it".into()
            }
        };
        Ok(Output::Reply(Ok(reply)))
    }

    fn take_back(&mut self, episode: u32) {
        // The old game is dropped with no ending, since to the person it goes on.
        if let Some(Game { played: Some((request, _)), operator: Some(old), .. }) = self.game.take()
        {
            self.start_game(GameRequest { episode, ..request });
            self.with_game(|game, _| game.operator = old.without_last_answer(episode));
        }
    }
}
