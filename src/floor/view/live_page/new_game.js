// The form that starts a game.

// A tap puts the next of these on a tile.
const TAP_ORDER = { board: ".GBR", world: ".PWG" };
const NAMES = { board: { R: "red", G: "green", B: "blue" }, world: { P: "pit", W: "wumpus", G: "gold" } };
// What a puzzle has exactly one of.
const UNIQUE = { board: { R: "red robot" }, world: { W: "wumpus", G: "bar of gold" } };
const SIDES = [2, 3, 4, 5, 6, 7, 8];
const HOT_SPOT_SIDE = 4;

// What has been tapped out: a letter for each "x,y".
const tapped = { board: {}, world: {} };
const SAVED_CHOICES = ["kind", "width", "height"];
const START_BUTTONS = ["random-1", "random-2", "random-3", "play-tapped", "from-camera"];

function saveForm() {
  const choices = Object.fromEntries(SAVED_CHOICES.map((id) => [id, byId(id).value]));
  try {
    localStorage.setItem("form", JSON.stringify({ tapped, choices }));
  } catch {
    // Storage is turned off, so the form lasts until a reload.
  }
}

function restoreForm() {
  try {
    const saved = JSON.parse(localStorage.getItem("form"));
    for (const kind of Object.keys(tapped)) Object.assign(tapped[kind], saved.tapped[kind]);
    for (const id of SAVED_CHOICES) {
      if ([...byId(id).options].some((option) => option.value === saved.choices[id])) byId(id).value = saved.choices[id];
    }
  } catch {
    // Nothing readable was saved, so the form starts empty.
  }
}

// A refusal was of the form as it stood before.
function formChanged() {
  saveForm();
  showReply("");
  drawNewGame();
}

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
  const name = NAMES[kind][letter];
  const thing = name && (kind === "board" ? robot({}, 90, name, letter) : SYMBOLS[name]());
  const picture = svg("svg", { viewBox: "-50 -50 100 100" }, isGoal && SYMBOLS.goal(), isStart ? SYMBOLS.robot() : thing);
  const words = isStart ? "start" : (name ?? "empty");
  const button = html("button", { id: `tile-${x}-${y}`, "aria-label": `(${x},${y}): ${words}` }, picture);
  button.disabled = isStart;
  button.onclick = () => {
    const order = TAP_ORDER[kind];
    tapped[kind][[x, y]] = order[(order.indexOf(letter) + 1) % order.length];
    formChanged();
    byId(button.id).focus({ preventScroll: true });
  };
  return button;
}

function drawNewGame() {
  const isBoard = puzzleKind() === "board";
  for (const id of ["policy", "width", "height", "by-hand"]) byId(id).disabled = isBoard;
  enableNewGame(shownState);
  byId("policy-note").replaceChildren(...policyNotes(isBoard ? [] : [byId("policy").value]));
  byId("tap-hint").textContent = `Tap a tile again and again: ${isBoard ? "green, blue, red" : "pit, wumpus, gold"}, empty.`;
  const [width, height] = tappedSize();
  byId("editor").style.gridTemplateColumns = `repeat(${width}, ${100 / Math.max(width, height)}%)`;
  byId("editor").replaceChildren(...tappedRows(tileButton).flat());
}

function enableNewGame(state) {
  // With no manager the buttons stay on, so that the node can say what is missing.
  const isFree = !state?.floor || isAllowed(state, "new_game");
  for (const id of START_BUTTONS) enable(byId(id), isFree);
  enable(byId("sense"), isFree && puzzleKind() === "world");
  // A fleet's robots cannot leave their floor, but a game by hand may have any size.
  for (const id of ["width", "height"]) {
    const largest = (!byId("by-hand").checked && state?.floor?.[id]) || Infinity;
    for (const option of byId(id).options) option.disabled = Number(option.value) > largest;
    if (Number(byId(id).value) > largest) {
      byId(id).value = largest;
      drawNewGame();
    }
  }
}

// Refuses in the form's own words, since the node's are about a text file.
function tappedPuzzle() {
  const rows = tappedRows((letter) => letter);
  for (const [letter, name] of Object.entries(UNIQUE[puzzleKind()])) {
    const count = rows.flat().filter((other) => other === letter).length;
    if (count === 0) return showReply(`This ${puzzleKind()} has no ${name}. Tap a tile until it shows one.`);
    if (count > 1) return showReply(`This ${puzzleKind()} has a second ${name}. Tap that tile until it is empty.`);
  }
  return { rows: rows.map((row) => row.join("")) };
}

function startsGame(id, what, details) {
  onTap(byId(id), (state) => {
    const policy = puzzleKind() === "world" ? byId("policy").value : "";
    const chosen = details();
    return chosen && { do: what, game: byId("kind").value, policy, revision: state?.floor?.revision ?? 0, ...chosen };
  });
}

function setUpNewGame() {
  byId("policy").append(...Object.keys(POLICIES).map((name) => html("option", { value: name }, `Policy ${name}`)));
  for (const [id, word] of [["width", "wide"], ["height", "high"]]) {
    byId(id).append(...SIDES.map((side) => html("option", { value: side }, `${side} ${word}`)));
    byId(id).value = 4;
  }
  restoreForm();
  for (const id of ["kind", "policy", "width", "height"]) byId(id).onchange = formChanged;
  byId("clear-tapped").onclick = () => {
    tapped[puzzleKind()] = {};
    formChanged();
  };
  for (const difficulty of [1, 2, 3]) {
    startsGame(`random-${difficulty}`, "new_game", () => ({ seed: Math.floor(Math.random() * 1e6), difficulty }));
  }
  startsGame("play-tapped", "new_game", tappedPuzzle);
  startsGame("from-camera", "new_game", () => ({ from_camera: true }));
  startsGame("sense", "sense_game", () => ({ size: tappedSize(), by_hand: byId("by-hand").checked }));
  drawNewGame();
}
