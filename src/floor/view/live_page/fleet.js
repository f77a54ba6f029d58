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
  const words = html("span", {});
  const group = html("div", { class: "buttons", role: "group", "aria-label": name }, buttons.map(([, button]) => button));
  byId("fleet").append(html("p", { id: `service-${name}` }, html("b", {}, name), ": ", words), group);
  fleetRows.set(name, { words, buttons });
}

function serviceInWords(member) {
  if (!member) return "the referee does not report it.";
  let service = member.in_service ? "in service" : "out of service";
  if (member.benched) service = member.on_floor ? "benched" : "taken off the floor";
  const problem = member.problem && !member.benched ? ` (${member.problem})` : "";
  return `${service}${problem}. To anchor it, stand it on (${member.home_x},${member.home_y}), facing north.`;
}

function drawFleet(state) {
  const members = state.floor?.robots.filter((member) => member.has_home) ?? [];
  for (const { name } of members) if (!fleetRows.has(name)) addFleetRow(name);
  for (const [name, { words, buttons }] of fleetRows) {
    const member = members.find((other) => other.name === name);
    if (words.textContent !== serviceInWords(member)) words.textContent = serviceInWords(member);
    for (const [what, button] of buttons) enable(button, member && isAllowed(state, what) && ROBOT_REQUESTS[what][1](member));
  }
}
