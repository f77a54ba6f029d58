// Draws a board. A `step` comes from drawing::step, and a `world` from drawing::world.

const TILE = 100;
// A tile of fewer pixels has room for one large figure, and no words.
const ROOMY_TILE_PX = 76;
const LEAST_AXIS_PX = 11;
const INK = "#1c2430";
const ACCENT = "#0b5cad";
const PAINT = { red: "#c4420a", green: "#a5e3c6", blue: "#12408f", spare: "#e4e7ec" };
const EDGE = { stroke: INK, "stroke-width": 2.5, "stroke-linejoin": "round" };

// In the order of a square's chances.
const LAYERS = [
  { name: "Danger", hue: 25, meaning: "that the robot dies if it enters the tile" },
  { name: "Pit", hue: 25, meaning: "of a pit on the tile" },
  { name: "Wumpus", hue: 25, meaning: "of the live wumpus on the tile" },
  { name: "Gold", hue: 85, meaning: "of the gold on the tile" },
];

// Each ramp runs from light to dark, so it reads the same with no colour at all.
const heat = (percent, layer) =>
  percent === 0 ? "#fff" : `oklch(${95 - 0.6 * percent}% ${0.03 + 0.0011 * percent} ${LAYERS[layer].hue})`;

const label = (text, y, size, more = {}) => svg("text", { y, "font-size": size, ...more }, text);
const placed = (x, y, scale, ...things) =>
  svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, things);
const line = (d, stroke, width, more = {}) =>
  svg("path", { d, fill: "none", stroke, "stroke-width": width, "stroke-linecap": "round", ...more });
const tile = (fill) =>
  svg("rect", { x: -TILE / 2, y: -TILE / 2, width: TILE, height: TILE, fill, class: "tile" });

// Each fills a tile. They differ in shape, so that they can be told apart when small.
const SYMBOLS = {
  breeze: () => line("M-42-20q21-24 42 0t42 0M-42 20q21-24 42 0t42 0", ACCENT, 16),
  stench: () => svg("path", { d: "M0-46 48 40H-48Z", fill: "#2c6b1f" }),
  glitter: () => svg("path", { d: "M0-50 16-16 50 0 16 16 0 50-16 16-50 0-16-16Z", fill: "#f5c518", ...EDGE, "stroke-width": 7 }),
  pit: () => svg("circle", { r: 42, fill: INK }),
  wumpus: (isAlive = true) =>
    svg("path", { d: "M-40 34V-38L-20-22H20L40-38V34L27 23 13 34 0 23-13 34-27 23Z", fill: isAlive ? "#e9a3c9" : "#eee", ...EDGE, "stroke-dasharray": isAlive ? 0 : 6 }),
  gold: () => svg("path", { d: "M-42 20-30-20H30L42 20Z", fill: "#f5c518", ...EDGE }),
  explored: () => svg("rect", { x: -47, y: -47, width: 94, height: 94, rx: 6, fill: "#dfeaf7", stroke: "#7f9dbd", "stroke-width": 4 }),
  safe: () => line("M-22 2-6 20 24-20", INK, 9),
  route: () => svg("path", { d: "M42 0-30-42V42Z", fill: ACCENT, stroke: "#fff", "stroke-width": 10 }),
  robot: (hasGold) => svg("path", { d: "M32 0-22-24-10 0-22 24Z", fill: hasGold ? "#f5c518" : "#56b4e9", ...EDGE, class: "robot" }),
  dead: () => [svg("circle", { r: 30, fill: "#fff", ...EDGE, class: "robot" }), line("M-16-16 16 16M-16 16 16-16", INK, 8)],
  landing: () => svg("circle", { r: 26, fill: "none", stroke: ACCENT, "stroke-width": 4, "stroke-dasharray": 7 }),
  goal: () => tile("#fde3d3"),
};
// Each signal has a corner of its own.
const CORNERS = { breeze: [-1, -1], stench: [1, -1], glitter: [-1, 1], gold: [1, 1] };

// Hot Spot's robots have a colour, and the Wumpus robot has none.
function robot(step, degrees, colour, name) {
  const turned = (shape) => svg("g", { transform: `rotate(${-degrees})` }, shape);
  if (!colour) return step.ending === "died" ? SYMBOLS.dead() : turned(SYMBOLS.robot(step.hasGold));
  const body = { d: "M33 0 18-15A23.5 23.5 0 1 0 18 15Z", fill: PAINT[colour], ...EDGE, class: "robot" };
  const color = colour === "red" || colour === "blue" ? "#fff" : INK;
  return [turned(svg("path", body)), label(name, 0, Math.min(20, 66 / name.length), { color, "font-weight": 700 })];
}

function squareInWords([mark, [danger, ...chances], signals]) {
  if (mark === "unknown") return "nothing is known";
  const odds = ["pit", "wumpus", "gold"].flatMap((name, i) => (chances[i] ? `${name} ${chances[i]}%` : []));
  const lead = mark === "explored" || mark === "safe" ? mark : `danger ${danger}%`;
  return [lead, ...odds, ...signals].join(", ");
}

function square([mark, chances], layer, isRoomy) {
  if (mark === "unknown") return [tile("#fff"), label("?", 0, 44)];
  if (mark === "explored") return [tile("#fff"), SYMBOLS.explored()];
  const percent = chances[layer];
  const color = percent > 62 ? "#fff" : "#000";
  const weight = { color, "font-weight": mark === "distant" ? 400 : 700 };
  const ground = tile(heat(percent, layer));
  if (!isRoomy) {
    // What is certain shows as its letter.
    const certain = percent === 100 && [..."PWG"].find((_, i) => chances[i + 1] === 100 && [0, i + 1].includes(layer));
    const figure = percent > 0 && label(certain || percent, 0, percent === 100 && !certain ? 44 : 54, weight);
    return [ground, figure || (mark === "safe" && SYMBOLS.safe())];
  }
  const word = percent > 0 ? `${percent}%` : mark === "safe" ? "safe" : "–";
  const odds = [..."PWG"].flatMap((letter, i) => (chances[i + 1] ? letter + chances[i + 1] : []));
  const lines = odds.length > 2 ? [odds.slice(0, 2).join(" "), odds[2]] : [odds.join(" ")];
  return [
    ground,
    label(word, -16, 24, weight),
    lines.map((text, i) => label(text, (lines.length > 1 ? 9 : 16) + 17 * i, 16, { color })),
  ];
}

function sensed([mark, [, , , gold], signals], isRoomy) {
  const [offset, scale] = isRoomy ? [30, 0.26] : [26, 0.46];
  const names = mark === "explored" && gold > 0 ? [...signals, "gold"] : signals;
  return names.map((name) => placed(...CORNERS[name].map((side) => side * offset), scale, SYMBOLS[name]()));
}

// An arrowhead on each edge that the route crosses, where it covers no figure.
const routeArrows = (route, on) =>
  route.slice(1).map(([x, y], i) => {
    const [fromX, fromY] = route[i];
    const degrees = (Math.atan2(fromY - y, x - fromX) * 180) / Math.PI;
    const arrow = svg("g", { transform: `rotate(${degrees}) scale(0.24)`, class: "route" }, SYMBOLS.route());
    return on((x + fromX) / 2, (y + fromY) / 2, arrow);
  });

function belief(step, layer, { on, tiles, isRoomy }) {
  const each = (draw) => tiles.map((point, index) => on(...point, draw(step.squares[index], point)));
  const tip = (known, point) => svg("title", {}, `(${point}): ${squareInWords(known)}`);
  return [
    [each((known, point) => [tip(known, point), square(known, layer, isRoomy)]), routeArrows(step.route, on)],
    each((known) => sensed(known, isRoomy)).filter((group) => group.firstChild),
  ];
}

function truth(step, { pits, wumpus, gold }, { on, tiles, isRoomy }) {
  const named = (symbol, word, letter, color = INK) => [symbol, label(isRoomy ? word : letter, 0, isRoomy ? 17 : 44, { color })];
  // The classic game lets things share a tile.
  const isOn = (points, point) => points.some((other) => String(other) === String(point));
  const beast = named(SYMBOLS.wumpus(step.wumpusAlive), step.wumpusAlive ? "wumpus" : "dead", "W");
  const bar = named(SYMBOLS.gold(), "gold", "G");
  const ground = [
    tiles.map((point) => on(...point, tile("#fff"))),
    pits.map((point) => on(...point, named(SYMBOLS.pit(), "pit", "P", "#fff"))),
    on(...wumpus, isOn(pits, wumpus) ? placed(-14, -20, 0.7, beast) : beast),
    !step.hasGold && on(...gold, isOn([wumpus, ...pits], gold) ? placed(18, 32, 0.7, bar) : bar),
  ];
  return [ground];
}

function fleet(step, { on, tiles, centre }) {
  const [from, to] = step.route.map((point) => centre(...point));
  const ground = [
    tiles.map((point) => on(...point, tile("#fff"))),
    step.goal && on(...step.goal, SYMBOLS.goal(), label("goal", -39, 16)),
    to && line(`M${from}L${to}`, ACCENT, 5, { "stroke-dasharray": "1 10" }),
    to && on(...step.route[1], SYMBOLS.landing()),
  ];
  return [ground];
}

// A board with its axes, (0,0) bottom left. `draw` gives what lies [under, over] the robots.
function drawBoard(step, name, tilePixels, draw) {
  const [width, height] = step.size;
  const margin = axisMargin(step.size, tilePixels);
  const centre = (x, y) => [(x + 0.5) * TILE, (height - 0.5 - y) * TILE];
  const on = (x, y, ...things) => svg("g", { transform: `translate(${centre(x, y)})` }, things);
  const axis = (x, y, n) => on(x, y, label(n, 0, margin * 0.62, { class: "axis" }));
  const outside = -0.5 - margin / TILE / 2;
  const tiles = range(height).flatMap((y) => range(width).map((x) => [x, y]));
  // There is a tile's room on each side where a robot is parked beside the board.
  const room = (least, isBeyond) => (step.robots.some(isBeyond) ? TILE : least);
  const [left, right] = [room(margin, ([x]) => x < -0.6), room(3, ([x]) => x > width - 0.4)];
  const [top, bottom] = [room(3, ([, y]) => y > height - 0.4), room(margin, ([, y]) => y < -0.6)];
  const viewBox = [-left, -top, width * TILE + left + right, height * TILE + top + bottom].join(" ");
  const [under, over = []] = draw({ on, tiles, centre, isRoomy: tilePixels >= ROOMY_TILE_PX });
  return svg(
    "svg",
    { viewBox, role: "img", "aria-label": name },
    range(width).map((x) => axis(x, outside, x)),
    range(height).map((y) => axis(outside, y, y)),
    under,
    step.robots.map(([x, y, ...rest]) => on(x, y, robot(step, ...rest))),
    svg("g", { "pointer-events": "none" }, over),
  );
}

// The axes' figures are 0.62 of this high. A small board gives them more of its room.
const axisMargin = (size, tilePixels) =>
  Math.max(5.5 * Math.max(...size, 4), Math.min((LEAST_AXIS_PX / 0.62) * (TILE / tilePixels), 1.5 * TILE));

// A board that fills `element`, with as much detail as its size allows. `show` draws a step: the
// belief's `layer`, or the robots, or the true `world` if that is given.
function boardView(element = html("div", {})) {
  let shown = null;
  element.classList.add("board");
  function draw() {
    if (!shown) return;
    const { step, layer = 0, world } = shown;
    const pixels = (length, tiles) =>
      Math.max(1, Math.min(length / (tiles + axisMargin(step.size, Infinity) / TILE), (length - LEAST_AXIS_PX / 0.62 - 3) / tiles));
    const tilePixels = Math.min(pixels(element.clientWidth, step.size[0]), pixels(element.clientHeight, step.size[1]));
    const [name, things] = world
      ? ["The true world", (tools) => truth(step, world, tools)]
      : step.squares
        ? ["The agent's belief", (tools) => belief(step, layer, tools)]
        : ["The robots", (tools) => fleet(step, tools)];
    element.replaceChildren(drawBoard(step, name, tilePixels, things));
  }
  new ResizeObserver(draw).observe(element);
  function show(step, options = {}) {
    shown = { step, ...options };
    draw();
  }
  return { element, show };
}

// What the marks on the board of `step` mean.
function boardKey(step, layer = 0) {
  const icon = (name) => svg("svg", { viewBox: "-52 -52 104 104", "aria-hidden": true }, SYMBOLS[name]());
  const entry = ([name, words]) => html("span", {}, icon(name), words ?? name);
  if (!step.squares) {
    const entries = [["goal", "the red robot's goal"], ["landing", "where this jump lands"]];
    return html("p", { class: "key note" }, entries.map(entry), html("span", {}, "R red, G green, B blue"));
  }
  const ramp = `background: linear-gradient(to right, ${[1, 50, 100].map((percent) => heat(percent, layer))})`;
  const entries = [["robot"], ["route"], ["explored"], ["safe"], ["breeze", "breeze (a pit is near)"], ["stench", "stench (the wumpus)"], ["glitter", "glitter (the gold)"]];
  return html(
    "p",
    { class: "key note" },
    html("span", {}, html("i", { style: ramp }), `${LAYERS[layer].name}: the chance in % ${LAYERS[layer].meaning}`),
    entries.map(entry),
    html("span", {}, "P pit, W wumpus, G gold"),
  );
}
