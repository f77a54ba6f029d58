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
  const hasLead = data.policies.every((row) => row.lead);
  const merit = (row) => (row.grade ?? row.score).mean;
  const ranked = [...data.policies].sort((a, b) => merit(b) - merit(a));
  const cells = (row) => [
    row.mistakes ? html("a", { href: `#agent-${data.policies.indexOf(row)}` }, row.policy) : row.policy,
    ...(isExact ? [figure(row.grade), figure(row.regret)] : []),
    figure(row.score),
    ...(hasLead ? [figure(row.lead)] : []),
    figure(row.win_rate, 100, "%"),
    figure(row.death_rate, 100, "%"),
    row.forfeits,
  ];
  const headings = ["Agent", ...(isExact ? ["Grade", "Regret"] : []), "Score", ...(hasLead ? ["Lead"] : []), "Won", "Died", "Forfeits"];
  const notes = [
    isExact
      ? `Perfect play averages ${fixed(data.optimum)} points over all the worlds that the rules can draw, so an easy ` +
        "set of worlds gives higher scores. Regret is what an agent's choices cost it in an average game, judged by " +
        "what it could know. The grade is perfect play less the regret. It neither rewards a lucky gamble nor punishes a wise one."
      : "Perfect play is not known here, so there is no regret, and any list of mistakes is not exact.",
    hasLead && "The lead is the score minus that of womper's best policy on the same worlds.",
  ];
  return html(
    "section",
    { class: "card", id: "class" },
    html("h2", {}, ranked.length > 1 ? "Ranking" : "Result"),
    figures(headings, ranked.map(cells)),
    notes.map((note) => note && html("p", { class: "note" }, note)),
  );
}

function blunderCard(blunder, step) {
  const view = boardView();
  view.show(step);
  const cost = blunder.cost === null ? "" : `: ${fixed(blunder.cost)} points`;
  const percent = (chance) => `${Math.round(100 * chance)}%`;
  const chance = blunder.win_chance;
  const facts = [
    ["It knew", `${step.situation}; the board shows the rest`],
    ["It did", blunder.did],
    [blunder.cost === null ? "Better" : "Best", html("b", {}, blunder.best)],
    ["Why", blunder.why],
    ...(chance ? [["Wins", `${percent(chance.after_chosen)} after what it did, ${percent(chance.after_best)} after the best`]] : []),
  ];
  return html(
    "article",
    { class: "blunder" },
    html("div", {}, view.element, boardKey(step)),
    html(
      "div",
      {},
      html("h3", { class: "sentence" }, blunder.kind, cost),
      html("p", { class: "note" }, `Game ${blunder.game}, step ${blunder.step}. It counts under ${blunder.skill}. The route is the better way.`),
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

// The worst mistake of each skill comes first, so that a costly habit is never crowded out.
function blunderCards(row, boards) {
  const [worst, examples] = [row.blunders ?? [], (row.losses ?? []).flatMap((loss) => loss.example ?? [])];
  const drawn = [...worst, ...examples].map((blunder, at) => [blunder, boards[at]]);
  const isExample = ({ game, step }) => examples.some((other) => other.game === game && other.step === step);
  const others = drawn.slice(0, worst.length).filter(([blunder]) => !isExample(blunder));
  return [...drawn.slice(worst.length), ...others].map(([blunder, step]) => blunderCard(blunder, step));
}

function agentCard(row, index) {
  const cells = ({ skill, about, count, cost }) => [
    [html("b", {}, skill), html("small", {}, `: ${about}`)],
    count.toLocaleString("en"),
    ...(cost === null ? [] : [fixed(cost)]),
  ];
  const headings = ["Skill", "Mistakes", ...("optimum" in data ? ["Points lost a game"] : [])];
  const card = html(
    "details",
    { class: "card", id: `agent-${index}`, ...(data.policies.length <= 3 && { open: "" }) },
    html("summary", {}, html("h2", {}, `Mistakes of ${row.policy}`)),
    row.losses ? figures(headings, row.losses.map(cells)) : row.mistakes && html("p", {}, "None were found."),
    (row.forfeited ?? []).map(forfeitCard),
    blunderCards(row, BOARDS[index]),
  );
  addEventListener("beforeprint", () => (card.open = true));
  return card;
}

function openAddressedCard() {
  const card = byId(location.hash.slice(1));
  if (card?.tagName !== "DETAILS") return;
  card.open = true;
  card.scrollIntoView();
}

const agentCards = () =>
  data.policies.map((row, index) => (row.mistakes || row.forfeits > 0) && agentCard(row, index));
