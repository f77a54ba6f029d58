// Each chart: its title, its field in a policy's results, that field's scale and unit, and a hint.
const CHARTS = [
  ["Games won", "win_rate", 100, "%", "More is better."],
  ["Deaths", "death_rate", 100, "%", "Fewer is better."],
  ["Actions a game", "actions", 1, "", "Fewer is quicker, though giving up early also saves actions."],
  ["Mean score", "score", 1, "", "More is better."],
];

function chart([title, field, scale, unit, hint]) {
  const bars = data.policies.map((row) => ({
    name: row.policy,
    mean: row[field].mean * scale,
    error: (row[field].standard_error ?? 0) * scale,
  }));
  // Every axis takes in zero, so that lengths compare truly.
  const low = Math.min(0, ...bars.map(({ mean, error }) => mean - error));
  const high = Math.max(unit ? 100 : 0, ...bars.map(({ mean, error }) => mean + error));
  const along = (value) => (100 * (value - low)) / (high - low || 1);
  const span = (kind, from, to) => {
    const [left, right] = [Math.min(from, to), Math.max(from, to)].map(along);
    return html("span", { class: kind, style: `left: ${left}%; width: ${right - left}%` });
  };
  const row = ({ name, mean, error }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      html(
        "td",
        { class: "track" },
        span("bar", 0, mean),
        span("zero", 0, 0),
        error > 0 && span("error", mean - error, mean + error),
      ),
      html("td", {}, mean.toFixed(2), unit, error > 0 && html("small", {}, `± ${error.toFixed(2)}`)),
    );
  return html(
    "section",
    { class: "card", id: field },
    html("h2", {}, title),
    html("table", { class: "chart" }, bars.map(row)),
    html("p", { class: "note" }, hint),
  );
}

const notes = [
  `${data.worlds.toLocaleString("en")} ${data.worlds === 1 ? "world" : "worlds"}`,
  data.weighted && "weighted by the prior",
  data.policies.some((row) => !row.probe_shots) && "no probe shots",
  data.policies.some((row) => row.score.standard_error) && "± is one standard error",
];
const hasAgents = data.policies.some((row) => !Object.hasOwn(POLICIES, row.policy));
const isOneAgent = hasAgents && data.policies.length === 1;
document.title = isOneAgent ? `Feedback for ${data.policies[0].policy}` : hasAgents ? "Agents compared" : "Policies compared";
fill(byId("main"), {}, [
  html("h1", {}, document.title),
  data.policies.length === 1 && data.policies[0].mark && markCard(data.policies[0]),
  html(
    "div",
    { class: "card" },
    html("p", {}, `${data.about} (${notes.filter(Boolean).join("; ")})`),
    policyNotes(data.policies.map((row) => row.policy)),
  ),
  classTable(),
  agentCards(),
  html("div", { class: "pair" }, CHARTS.map(chart)),
]);
addEventListener("hashchange", () => openCard(location.hash));
addEventListener("click", ({ target }) => target.hash && openCard(target.hash));
// After a reload, the cards are as they were left, and the browser knows the place.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") openCard(location.hash);
