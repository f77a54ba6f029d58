// The table of a class, and each agent's mistakes.

const BOARDS = JSON.parse(byId("boards").textContent);
const fixed = (value) => value.toFixed(value !== 0 && Math.abs(value) < 0.1 ? 2 : 1);

function figure(estimate, scale = 1, unit = "") {
  const error = estimate.standard_error * scale;
  return [fixed(estimate.mean * scale), unit, error > 0 && html("small", {}, ` ± ${fixed(error)}`)];
}

function figures(headings, rows) {
  const line = ([name, ...cells]) =>
    html("tr", {}, html("th", { scope: "row" }, name), cells.map((cell) => html("td", {}, cell)));
  const head = html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)));
  const table = html("table", { class: "figures" }, html("thead", {}, head), html("tbody", {}, rows.map(line)));
  return html("div", { class: "scrolls", tabindex: 0 }, table);
}

function classTable() {
  const isExact = "optimum" in data;
  const merit = (row) => (row.grade ?? row.score).mean;
  const ranked = [...data.policies].sort((a, b) => merit(b) - merit(a));
  const cells = (row) => [
    row.mistakes ? html("a", { href: `#agent-${data.policies.indexOf(row)}` }, row.policy) : row.policy,
    ...(isExact ? [figure(row.grade), figure(row.regret)] : []),
    figure(row.score),
    figure(row.win_rate, 100, "%"),
    figure(row.death_rate, 100, "%"),
    row.forfeits,
  ];
  const headings = ["Agent", ...(isExact ? ["Grade", "Regret"] : []), "Score", "Won", "Died", "Forfeits"];
  const note = isExact
    ? `Perfect play averages ${fixed(data.optimum)} points. Regret is what an agent's choices cost it in an ` +
      "average game, judged by what it could know. The grade is perfect play less the regret: like the score, but it neither rewards a lucky gamble nor punishes a wise one."
    : "This game is not solved, so there is no regret. Any mistakes below are plain ones, and the list is not exact.";
  return html(
    "section",
    { class: "card", id: "class" },
    html("h2", {}, "Ranking"),
    figures(headings, ranked.map(cells)),
    html("p", { class: "note" }, note),
  );
}

function blunderCard(blunder, step) {
  const view = boardView();
  view.show(step);
  const cost = blunder.cost === null ? "" : `: ${fixed(blunder.cost)} points`;
  const facts = [
    ["It knew", `${step.situation}; the board shows the rest`],
    ["It did", blunder.did],
    [blunder.cost === null ? "Better" : "Best", html("b", {}, blunder.best)],
    ["Why", blunder.why],
  ];
  return html(
    "article",
    { class: "blunder" },
    view.element,
    html(
      "div",
      {},
      html("h3", { class: "sentence" }, blunder.kind, cost),
      html("p", { class: "note" }, `Game ${blunder.game}, step ${blunder.step}`),
      html("dl", {}, facts.map(([name, words]) => [html("dt", {}, name), html("dd", {}, words)])),
      html("p", { class: "note" }, "To watch this game:"),
      html("code", {}, blunder.watch),
    ),
  );
}

const forfeitCard = ({ game, cause, stderr, watch }) =>
  html(
    "div",
    { class: "warning forfeit" },
    html("p", {}, `Forfeited game ${game}: ${cause}`),
    stderr.length > 0 && html("pre", {}, stderr.join("\n")),
    html("code", {}, watch),
  );

function agentCard(row, index) {
  const [mistakes, blunders] = [row.mistakes ?? [], row.blunders ?? []];
  const kind = ({ kind, count, cost }) => [kind, count.toLocaleString("en"), ...(cost === null ? [] : [fixed(cost)])];
  const headings = ["Mistake", "Times", ...("optimum" in data ? ["Points lost a game"] : [])];
  const card = html(
    "details",
    { class: "card", id: `agent-${index}`, ...(data.policies.length <= 3 && { open: "" }) },
    html("summary", {}, html("h2", {}, `Mistakes of ${row.policy}`)),
    mistakes.length > 0 ? figures(headings, mistakes.map(kind)) : row.mistakes && html("p", {}, "None were found."),
    (row.forfeited ?? []).map(forfeitCard),
    blunders.map((blunder, at) => blunderCard(blunder, BOARDS[index][at])),
    blunders.length > 0 && [boardKey(BOARDS[index][0]), html("p", { class: "note" }, "The route is the better way.")],
  );
  addEventListener("hashchange", () => (card.open ||= location.hash === `#${card.id}`));
  return card;
}

const agentCards = () =>
  data.policies.map((row, index) => (row.mistakes || row.forfeits > 0) && agentCard(row, index));
