// A row for each robot of a fleet: whether it is in service, and the buttons that change that.

// Each request's label, and the robots to which it applies.
const ROBOT_REQUESTS = {
  bench: ["Bench", (member) => !member.benched],
  take_off: ["Taken off", (member) => member.on_floor],
  put_back: ["Put back", (member) => member.benched],
  anchor: ["Anchor", () => true],
};

// By the robot's name. A row outlasts the manager, so that a restart moves no button.
const fleetRows = new Map();

function addFleetRow(name) {
  const buttons = Object.entries(ROBOT_REQUESTS).map(([what, [words]]) => {
    const button = html("button", { id: `${what}-${name}` }, words);
    (what === "anchor" ? onHold : onTap)(button, (state) => floorRequest(state, what, name));
    return [what, button];
  });
  const words = html("span", { id: `words-${name}` });
  const group = html("div", { class: "buttons", role: "group", "aria-label": name }, buttons.map(([, button]) => button));
  byId("fleet").append(html("p", { id: `service-${name}` }, html("b", {}, name), ": ", words), group);
  fleetRows.set(name, { words, buttons });
}

function serviceInWords(member, state) {
  if (!member) return "the referee does not report it.";
  const home = `(${member.home_x},${member.home_y}), facing north`;
  const next = isAllowed(state, "anchor") ? `To anchor it, stand it on ${home}.` : "Its buttons are grey until no game is under way.";
  const back = isAllowed(state, "put_back") ? "" : " It can be put back between games.";
  if (!member.on_floor) return `taken off the floor, so there is nothing to bench or take off. ${next}${back}`;
  if (member.benched) return `benched already, and still on the floor. ${next}${back}`;
  if (!member.problem) return `in service, so there is nothing to put back. ${next}`;
  const problem = member.problem.replace(`${member.name} is `, "");
  return member.in_service ? `${problem}. ${next}` : `out of service (${problem}). ${next}`;
}

function drawFleet(state) {
  const members = state.floor?.robots.filter((member) => member.has_home) ?? [];
  for (const { name } of members) if (!fleetRows.has(name)) addFleetRow(name);
  for (const [name, { words, buttons }] of fleetRows) {
    const member = members.find((other) => other.name === name);
    showText(words.id, serviceInWords(member, state));
    for (const [what, button] of buttons) enable(button, member && isAllowed(state, what) && ROBOT_REQUESTS[what][1](member));
  }
}
