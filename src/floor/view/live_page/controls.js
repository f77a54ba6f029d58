// The buttons for the game that is under way, and for the whole fleet.

function drawControls(state) {
  // The agent takes these requests for a game that no manager runs.
  const isForAgent = !state.floor || (!state.isManaged && state.activity !== "idle");
  for (const id of ["pause", "step", "resume", "abort"]) enable(byId(id), isForAgent || isAllowed(state, id));
  enable(byId("go_home"), isAllowed(state, "go_home"));
  enable(byId("anchor_all"), isAllowed(state, "anchor"));
  enable(byId("check_motion"), isAllowed(state, "check_motion"));
  showText("checks", state.checks.join("\n") || "No driver is heard.");
  enable(byId("reveal"), state.step.squares);
  byId("pause").setAttribute("aria-pressed", state.isPaused);
  showText("reveal", `${state.isRevealed ? "Hide" : "Show"} the hidden world`);
}

function setUpControls() {
  for (const id of ["pause", "step", "resume", "go_home"]) onTap(byId(id), (state) => floorRequest(state, id));
  onHold(byId("abort"), (state) => floorRequest(state, "abort"));
  onHold(byId("anchor_all"), (state) => floorRequest(state, "anchor"));
  onHold(byId("check_motion"), (state) => floorRequest(state, "check_motion"));
  onTap(byId("roll_call"), () => ({ do: "roll_call" }));
  onTap(byId("reveal"), (state) => floorRequest(state, state.isRevealed ? "hide_world" : "show_world"));
  byId("reply").onclick = () => showReply("");
}
