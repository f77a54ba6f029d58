//! From a call of `floor_request` to the game manager's request.

use r2r::womper::msg::GameChoice;
use r2r::womper::srv::FloorRequest;
use womper_core::games::grid::Size;
use womper_core::protocol::UNNUMBERED;
use womper_floor::manager::{GameRequest, Input, Request};

/// `pick_game` turns the choice of a `new_game` into a game. The caller must still
/// [number](Request::number) the request.
pub(super) fn read(
    call: &FloorRequest::Request,
    pick_game: impl FnOnce(&GameChoice) -> anyhow::Result<GameRequest>,
) -> Result<Request, String> {
    let GameChoice { game, policy, width, height, by_hand, .. } = &call.game;
    let game = match call.request.as_str() {
        "new_game" => pick_game(&call.game),
        "sense_game" => {
            let size = Size::new(*width, *height);
            GameRequest::sensed(UNNUMBERED, (game, policy), size, *by_hand)
        }
        "answer" => {
            return Ok(Request::Answer { question: call.question, text: call.answer.clone() });
        }
        name => return Request::named(name, &call.robot, UNNUMBERED),
    };
    game.map(Request::NewGame).map_err(|error| format!("{error:#}"))
}

/// `revision` is 0 for a request that is granted however late it comes.
pub(super) fn input(request: Request, revision: u64) -> Input {
    Input::Request { request, seen: (revision != 0).then_some(revision) }
}
