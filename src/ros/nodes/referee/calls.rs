//! From a service call to the game manager's request.

use std::process::ExitCode;

use anyhow::{Context, anyhow};
use r2r::womper::msg::GameChoice;
use r2r::womper::srv::{FloorRequest, NewGame};
use womper_core::games::grid::Size;
use womper_core::protocol::UNNUMBERED;
use womper_core::referee::Referee;
use womper_floor::manager::{GameRequest, Input, Request};
use womper_floor::operator;

use super::RefereeNode;
use super::services::{Caller, TriggerName};
use crate::runtime::Node;

impl RefereeNode {
    /// Returns the exit code if the node is done.
    pub(super) fn serve(
        &mut self,
        node: &mut Node,
        caller: Caller,
    ) -> anyhow::Result<Option<ExitCode>> {
        let mut seen = None;
        let request = match &caller {
            Caller::Trigger(TriggerName::RollCall, _) => {
                caller.answer(node, self.manager.roll_call(node.clock.uptime()), 0);
                return Ok(None);
            }
            Caller::Trigger(TriggerName::ShowWorld, _) => {
                caller.answer(node, self.hidden_world(), 0);
                return Ok(None);
            }
            Caller::Trigger(TriggerName::AnchorAll, _) => Ok(Request::Anchor(None)),
            Caller::Floor(call) => {
                seen = Some(call.message.revision).filter(|&revision| revision != 0);
                self.floor_request(node, &call.message)
            }
            Caller::NewGame(call) => self.new_game(node, &game_choice(call.message.clone())),
            Caller::Goal(goal) => self.new_game(node, &goal.choice()),
        };
        match request {
            Ok(mut request) => {
                let episode = request.number(&mut self.numbers);
                let episode = episode.filter(|_| !matches!(request, Request::GoHome(_)));
                self.feed(node, Input::Request { request, seen });
                self.pass_on(node, Some((caller, episode)))
            }
            Err(refusal) => {
                caller.answer(node, Err(format!("{refusal:#}")), 0);
                Ok(None)
            }
        }
    }

    fn floor_request(
        &mut self,
        node: &Node,
        call: &FloorRequest::Request,
    ) -> anyhow::Result<Request> {
        match call.request.as_str() {
            "new_game" => self.new_game(node, &call.game),
            "sense_game" => sensed_game(&call.game).map(Request::NewGame),
            "answer" => Ok(Request::Answer { question: call.question, text: call.answer.clone() }),
            name => Request::named(name, &call.robot).map_err(|why| anyhow!(why)),
        }
    }

    fn new_game(&mut self, node: &Node, choice: &GameChoice) -> anyhow::Result<Request> {
        self.manager.check_free().map_err(|why| anyhow!(why))?;
        self.count_robots_in_service(node);
        self.picker.asked(choice, &mut self.floor_views).map(Request::NewGame)
    }

    fn hidden_world(&self) -> Result<String, String> {
        let arena = self.manager.referee().and_then(Referee::arena);
        Ok(arena.ok_or("no Wumpus world is in play")?.world().rows().join("/"))
    }
}

/// Only the person knows this game's world, so `world` can say no more than "pits 2".
fn sensed_game(choice: &GameChoice) -> anyhow::Result<GameRequest> {
    let GameChoice { game, world, policy, width, height, by_hand, .. } = choice;
    let count = (!world.is_empty()).then(|| world.trim_start_matches("pits ").parse()).transpose();
    let pits = count.context("world must be empty, or such as \"pits 2\"")?;
    let setup = operator::setup(game.parse()?, Size::new(*width, *height), pits)?;
    GameRequest::sensed(UNNUMBERED, setup, *by_hand).with_policy(policy)
}

fn game_choice(call: NewGame::Request) -> GameChoice {
    let NewGame::Request { game, world, board, seed, difficulty, from_camera, policy } = call;
    GameChoice { game, world, board, seed, difficulty, from_camera, policy, ..Default::default() }
}
