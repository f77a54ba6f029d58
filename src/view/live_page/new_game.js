// The form that starts a game.

// A tap puts the next of these on a tile.
const TAP_ORDER = { board: ".GBR", world: ".PWG" };
const SIDES = [2, 3, 4, 5, 6, 7, 8];
const HOT_SPOT_SIDE = 4;

// What has been tapped out: a letter for each "x,y".
const tapped = { board: {}, world: {} };

const puzzleKind = () => (byId("kind").value === "hot_spot" ? "board" : "world");
const tappedSize = () =>
  ["width", "height"].map((id) => (puzzleKind() === "board" ? HOT_SPOT_SIDE : Number(byId(id).value)));

// The top row comes first.
function tappedRows(cell) {
  const [width, height] = tappedSize();
  const rows = range(height).reverse();
  return rows.map((y) => range(width).map((x) => cell(tapped[puzzleKind()][[x, y]] ?? ".", x, y)));
}

function tileButton(letter, x, y) {
  const kind = puzzleKind();
  const isStart = kind === "world" && x === 0 && y === 0;
  const isGoal = kind === "board" && x === 0 && y === HOT_SPOT_SIDE - 1;
  const name = { board: { R: "red", G: "green", B: "blue" }, world: { P: "pit", W: "wumpus", G: "gold" } }[kind][letter];
  const thing = name && (kind === "board" ? robot({}, 90, name, letter) : SYMBOLS[name]());
  const picture = svg("svg", { viewBox: "-50 -50 100 100" }, isGoal && SYMBOLS.goal(), isStart ? SYMBOLS.robot() : thing);
  const words = isStart ? "start" : (name ?? "empty");
  const button = html("button", { id: `tile-${x}-${y}`, "aria-label": `(${x},${y}): ${words}` }, picture);
  button.disabled = isStart;
  button.onclick = () => {
    const order = TAP_ORDER[kind];
    tapped[kind][[x, y]] = order[(order.indexOf(letter) + 1) % order.length];
    drawNewGame();
    byId(button.id).focus();
  };
  return button;
}

function drawNewGame() {
  const isBoard = puzzleKind() === "board";
  for (const id of ["policy", "policy-note", "width", "height", "sense", "by-hand-label"]) byId(id).hidden = isBoard;
  byId("policy-note").replaceChildren(...policyNotes([byId("policy").value]));
  byId("tap-hint").textContent = `Tap a tile again and again: ${isBoard ? "green, blue, red" : "pit, wumpus, gold"}, empty.`;
  byId("editor").style.gridTemplateColumns = `repeat(${tappedSize()[0]}, 1fr)`;
  byId("editor").replaceChildren(...tappedRows(tileButton).flat());
}

async function startGame(what, details) {
  const policy = puzzleKind() === "world" ? byId("policy").value : "";
  if (await request(what, { game: byId("kind").value, policy, ...details })) scrollTo(0, 0);
}

function setUpNewGame() {
  byId("policy").append(...Object.keys(POLICIES).map((name) => html("option", { value: name }, `Policy ${name}`)));
  for (const [id, word] of [["width", "wide"], ["height", "high"]]) {
    byId(id).append(...SIDES.map((side) => html("option", { value: side }, `${side} ${word}`)));
    byId(id).value = 4;
  }
  for (const id of ["kind", "policy", "width", "height"]) byId(id).onchange = drawNewGame;
  for (const difficulty of [1, 2, 3]) {
    byId(`random-${difficulty}`).onclick = () =>
      startGame("new_game", { seed: Math.floor(Math.random() * 1e6), difficulty });
  }
  byId("play-tapped").onclick = () =>
    startGame("new_game", { rows: tappedRows((letter) => letter).map((row) => row.join("")) });
  byId("from-camera").onclick = () => startGame("new_game", { from_camera: true });
  byId("sense").onclick = () => startGame("sense_game", { size: tappedSize(), by_hand: byId("by-hand").checked });
  drawNewGame();
}
