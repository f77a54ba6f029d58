// Draws the floor for a visitor, with pictures and names and no figures. A `scene` comes from
// Scene::json.

const FOG = "#5b6472";
const LIGHT = "#fdf8ec";

// What the robot is sure of, or with `world` what is really there.
function thingsOn(point, step, chances, world) {
  const isHere = (other) => String(other) === String(point);
  const [, pit, wumpus, gold] = chances;
  const there = world
    ? { pit: world.pits.some(isHere), wumpus: step.wumpusAlive && isHere(world.wumpus), gold: !step.hasGold && isHere(world.gold) }
    : { pit: pit === 100, wumpus: wumpus === 100, gold: gold === 100 };
  return Object.keys(there).filter((name) => there[name]);
}

function caveTile(point, step, [mark, chances, signals] = ["unknown", [], []], world = null) {
  const isHome = String(point) === "0,0";
  const things = isHome ? ["home"] : thingsOn(point, step, chances, world);
  const isKnown = isHome || mark === "explored";
  const fill = isKnown ? LIGHT : { safe: "#b9dcc0", deadly: "#e9a79a" }[mark];
  // The classic game lets things share a tile.
  const place = (name, i) => placed(22 * (2 * i + 1 - things.length), 0, 0.92 / Math.sqrt(things.length), PICTURES[name]());
  const sign = mark === "safe" ? SYMBOLS.safe() : !world && label("?", 0, 56, { color: "#d5d9e0", "font-weight": 700 });
  return [
    tile(fill ?? FOG),
    things.length ? things.map(place) : !isKnown && sign,
    signals.map((name) => placed(...CORNERS[name].map((side) => side * 31), 0.33, PICTURES[name]())),
  ];
}

function plainRobot(degrees, colour) {
  const body = { d: "M36 0 19-17A25.5 25.5 0 1 0 19 17Z", fill: PAINT[colour], ...EDGE, class: "robot" };
  return svg("g", { transform: `rotate(${-degrees})` }, svg("path", body));
}

const nameTag = (name) => label(name, 38, Math.min(30, 200 / name.length), { class: "name" });

function arrow({ from, to }) {
  const [across, up] = [0, 1].map((axis) => (to[axis] - from[axis]) * TILE);
  const tip = Math.hypot(across, up) - 8;
  const shaft = `M20 0H${tip - 16}M34 0l-11-10M34 0l-11 10M46 0l-11-10M46 0l-11 10`;
  const transform = `rotate(${(Math.atan2(-up, across) * 180) / Math.PI})`;
  return svg("g", { transform, class: "arrow" }, line(shaft, "#fff", 10), line(shaft, "#7a3b00", 5), shape(`M${tip} 0l-22-11v22Z`, "#e5484d"));
}

// `asked` is the tile that a person is being asked about.
function drawScene(scene, step, world, asked) {
  const [width, height] = scene.size;
  const on = (x, y, ...things) => placed(x * TILE, -y * TILE, 1, things);
  const tiles = range(height).flatMap((y) => range(width).map((x) => [x, y]));
  const ground = (point, index) => (scene.isCave ? caveTile(point, step, step.squares?.[index], world) : tile(LIGHT));
  const startOf = (colour) => svg("circle", { r: 31, fill: PAINT[colour], "fill-opacity": 0.35, stroke: INK, "stroke-width": 3, "stroke-dasharray": 7, class: "start" });
  const axis = (x, y, number) => on(x, y, label(number, 0, 24, { class: "axis" }));
  const hero = scene.hasHero && scene.robots[0];
  const isDead = hero && step.ending === "died";
  const carcass = step.wumpusAlive === false && (world?.wumpus ?? (scene.shot?.hasHit && scene.shot.to));
  const margin = (scene.hasRing ? 1.56 : 0.82) * TILE;
  const viewBox = [-margin, -margin - (height - 1) * TILE, 2 * margin + (width - 1) * TILE, 2 * margin + (height - 1) * TILE];
  return svg(
    "svg",
    { viewBox: viewBox.join(" "), role: "img", "aria-label": "The floor" },
    range(width).map((x) => axis(x, -0.64, x)),
    range(height).map((y) => axis(-0.62, y, y)),
    tiles.map((point, index) => on(...point, ground(point, index))),
    carcass && on(...carcass, svg("g", { class: "dead-wumpus" }, tile(LIGHT), placed(0, 0, 0.92, PICTURES.wumpus(false)))),
    asked && on(...asked, svg("rect", { x: -47, y: -47, width: 94, height: 94, fill: "none", stroke: ACCENT, "stroke-width": 8 })),
    scene.shot && on(...scene.shot.from, arrow(scene.shot)),
    scene.goal && on(...scene.goal, PICTURES.star()),
    scene.starts.map(([x, y, colour]) => on(x, y, startOf(colour))),
    step.route.length > 1 && line(`M${step.route.map(([x, y]) => [x * TILE, -y * TILE]).join("L")}`, ACCENT, 8, { "stroke-dasharray": "1 15" }),
    !scene.isCave && step.route.length > 1 && on(...step.route[1], SYMBOLS.landing()),
    scene.robots.slice(isDead ? 1 : 0).map(([x, y, degrees, colour]) => on(x, y, plainRobot(degrees, colour))),
    isDead && on(hero[0], hero[1], placed(0, 0, 0.7, SYMBOLS.dead())),
    hero && step.hasGold && !isDead && on(hero[0], hero[1], placed(0, -3, 0.45, PICTURES.gold())),
    scene.robots.map(([x, y, , , name]) => on(x, y, nameTag(name))),
  );
}

function sceneKey(scene) {
  const entry = ([name, words]) => html("span", {}, svg("svg", { viewBox: "-52 -52 104 104", "aria-hidden": true }, PICTURES[name]()), words ?? name);
  const entries = [["home"], ["gold"], ["pit"], ["wumpus"], ["breeze"], ["stench"], ["glitter"], ["safe"]];
  return scene.isCave ? html("p", { class: "key" }, entries.map(entry)) : "";
}
