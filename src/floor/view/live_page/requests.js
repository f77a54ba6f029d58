// Sends a person's requests, and shows that they are pending and what became of them.

// The node gives up on a service sooner than this.
const REQUEST_TIMEOUT_MS = 30000;
// A browser opens six connections to a host. The state, the picture, Pause and STOP each keep one.
const MAX_PENDING = 2;
// A reply stays this long even if it no longer applies, so that it can be read.
const READING_TIME_MS = 4000;
// When one of these is done, the page shows it anyway.
const SELF_EVIDENT = ["pause", "resume", "step", "abort", "go_home"];

// The state that the page shows, or null before the first.
let shownState = null;
// The label of each button whose request has had no answer yet.
const pending = new Map();
let reply = { shownAt: 0, situation: "" };

const isAllowed = (state, name) => Boolean(state.floor?.allowed.includes(name));
// The manager refuses this if things have changed since `state` in a way that matters to it.
const floorRequest = (state, name, robot = "") => ({ do: "floor", request: name, robot, revision: state?.floor?.revision ?? 0 });

// All that a refusal can depend on.
const situationOf = (state) =>
  JSON.stringify([
    state?.episode,
    state?.hasAgent,
    state?.isStopped,
    state?.question,
    state?.floor?.revision,
    state?.floor?.robots.map((member) => member.problem !== ""),
  ]);

function showReply(text) {
  reply = { shownAt: performance.now(), situation: situationOf(shownState) };
  showText("reply", text);
}

function dropOutdatedReply(state) {
  if (situationOf(state) !== reply.situation && performance.now() > reply.shownAt + READING_TIME_MS) showReply("");
}

// Gives whether the request was granted, and the node's words.
async function post(body, more = {}) {
  try {
    const response = await call("request", REQUEST_TIMEOUT_MS, { method: "POST", body: JSON.stringify(body), ...more });
    return { ok: response.ok, text: await response.text() };
  } catch {
    return { ok: false, text: "no answer came, so it may not have been done." };
  }
}

function drawPending(button) {
  for (const name of ["aria-busy", "aria-disabled"]) button.setAttribute(name, pending.has(button));
  showText("pending", pending.size ? `Sending: ${[...pending.values()].join(", ")}…` : "");
}

// A request is never queued, since it would then reach the node later than the person meant.
async function request(button, body) {
  if (pending.has(button)) return;
  const others = [...pending.keys()].filter((other) => other.id !== "pause");
  if (button.id !== "pause" && others.length >= MAX_PENDING) {
    return showReply(`${button.textContent} was not sent: earlier requests have had no answer yet.`);
  }
  showReply("");
  pending.set(button, button.textContent);
  drawPending(button);
  const { ok, text } = await post(body);
  pending.delete(button);
  drawPending(button);
  // A tapped board travels as text, but the person has seen no lines or columns.
  const words = body.rows ? text.replace(/line \d+, column \d+: /, "") : text;
  if (words && !(ok && SELF_EVIDENT.includes(body.request))) showReply(words);
}
