const RULES = [
  "Bring the red robot (R) to the goal in the top left corner, in as few jumps as you can. " +
    "Any robot may jump along its row or column, over one or two robots that stand directly next to it, " +
    "onto the empty tile just past them. No robot leaves the board.",
  "The red robot and the blue ones (B) may not land next to a red or a blue robot: above, below, left or right of it. " +
    "The green ones (G) may land anywhere.",
  "Write one jump a line, as “(2,3) -> (0,3)” or “R left”. A tile is (column, row), by the numbers on the board's edges.",
];

function puzzleCard({ board, rows, lines, jumps }, index) {
  const view = boardView();
  view.show(board);
  const fewest = jumps && `: ${jumps.length} ${jumps.length === 1 ? "jump" : "jumps"}`;
  const answer = jumps
    ? html("ol", {}, jumps.map((jump) => html("li", {}, jump)))
    : html("div", { class: "lines" }, range(lines).map(() => html("span", {})));
  const words = html("div", {}, html("h2", {}, `Puzzle ${index + 1}`, fewest), html("p", { class: "note" }, rows), answer);
  return html("section", { class: "puzzle" }, view.element, words);
}

document.title = `Hot Spot, set ${data.set}${data.isKey ? ": the key" : ""}`;
const notes = data.isKey ? ["Other solutions may be as short. womper check marks any list of jumps."] : RULES;
fill(byId("main"), {}, [
  html("header", {}, html("h1", {}, document.title), !data.isKey && html("p", {}, "Name: ", html("span", { class: "blank" }))),
  notes.map((note) => html("p", {}, note)),
  data.puzzles.map(puzzleCard),
]);
