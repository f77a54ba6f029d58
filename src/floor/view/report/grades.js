// The table of a class, and each agent's mistakes.

const BOARDS = JSON.parse(byId("boards").textContent);
const fixed = (value) => value.toFixed(value !== 0 && Math.abs(value) < 0.1 ? 2 : 1);

function figure(estimate, scale = 1, unit = "") {
  const error = estimate.standard_error * scale;
  return [fixed(estimate.mean * scale), unit, error > 0 && html("small", {}, ` ± ${fixed(error)}`)];
}

function figures(headings, rows) {
  const line = ([name, ...cells]) =>
    html("tr", {}, html("th", { scope: "row" }, name), cells.map((cell, at) => html("td", { "data-heading": headings[at + 1] }, cell)));
  const head = html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)));
  const table = html("table", { class: "figures" }, html("thead", {}, head), html("tbody", {}, rows.map(line)));
  return html("div", { class: "scrolls", tabindex: 0 }, table);
}

const markText = ({ value, out_of }) => (out_of ? `${value} out of ${out_of}` : fixed(value));

function markCard({ mark }) {
  const verdict = mark.passed === null ? "" : `: ${mark.passed ? "passed" : "not passed"}`;
  const needed = mark.passed !== null && ` The pass mark is ${mark.pass_mark}.`;
  return html("section", { class: "card", id: "mark" }, html("h2", {}, `Mark ${markText(mark)}${verdict}`), html("p", {}, mark.rule, needed));
}

function classTable() {
  const isExact = "optimum" in data;
  const hasLead = data.policies.every((row) => row.lead);
  const hasMarks = data.policies.every((row) => row.mark);
  const merit = (row) => (row.grade ?? row.score).mean;
  const ranked = [...data.policies].sort((a, b) => (hasMarks && b.mark.value - a.mark.value) || merit(b) - merit(a));
  const cells = (row) => [
    row.mistakes ? html("a", { href: `#agent-${data.policies.indexOf(row)}` }, row.policy) : row.policy,
    ...(hasMarks ? [markText(row.mark)] : []),
    ...(isExact ? [figure(row.grade), figure(row.regret)] : []),
    figure(row.score),
    ...(hasLead ? [figure(row.lead)] : []),
    figure(row.win_rate, 100, "%"),
    figure(row.death_rate, 100, "%"),
    row.forfeits,
  ];
  const headings = ["Agent", ...(hasMarks ? ["Mark"] : []), ...(isExact ? ["Grade", "Regret"] : []), "Score", ...(hasLead ? ["Lead"] : []), "Won", "Died", "Forfeits"];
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
    ...(blunder.signals ? [["Signals", blunder.signals]] : []),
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

const forfeitCard = ({ game, count, cause, stderr, watch }) =>
  html(
    "div",
    { class: "warning forfeit" },
    html("p", {}, `Forfeited ${count === 1 ? "" : `${count} games, first `}game ${game}: ${cause}`),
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

// Where no mistake has a price, this still shows where the points went.
function leadTable(parts) {
  const cells = ({ ending, count, points }) => [ending.replace("_", " "), count.toLocaleString("en"), fixed(points)];
  return figures(["How its games ended", "Games", "Share of the lead"], parts.map(cells));
}

function remember() {
  const cards = [...document.querySelectorAll("details")];
  history.replaceState(Object.fromEntries(cards.map((card) => [card.id, card.open])), "");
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
    row.spare_answers && html("p", { class: "warning" }, `Mend this first: it wrote more answers than it had percepts, which shifted the rest.`),
    row.lead_by_ending && leadTable(row.lead_by_ending),
    row.losses ? figures(headings, row.losses.map(cells)) : row.mistakes && html("p", {}, "No single action was plainly wrong."),
    (row.forfeited ?? []).map(forfeitCard),
    blunderCards(row, BOARDS[index]),
  );
  card.open = history.state?.[card.id] ?? card.open;
  card.ontoggle = remember;
  return card;
}

function openCard(hash) {
  const card = byId(hash.slice(1));
  if (card?.tagName !== "DETAILS") return;
  card.open = true;
  remember();
  card.scrollIntoView();
}

const agentCards = () =>
  data.policies.map((row, index) => (row.mistakes || row.forfeits > 0) && agentCard(row, index));
