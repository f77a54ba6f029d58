// The emergency stop: sending it, who holds it, and taking it away.

// Cancels the STOP that has had no answer yet, if there is one.
let stopUnderWay = null;
let hasStopFailed = false;

const otherHolders = (state) => state.stopHolders.filter((holder) => !holder.isOwn);

// A further tap replaces a STOP that hangs, so STOP always finds a free connection.
async function sendStop() {
  stopUnderWay?.abort();
  const own = (stopUnderWay = new AbortController());
  setTimeout(() => own.abort(), REQUEST_TIMEOUT_MS);
  byId("stop").setAttribute("aria-busy", true);
  hasStopFailed = false;
  showText("stop-progress", "Sending STOP…");
  const { ok, text } = await post({ do: "stop" }, { signal: own.signal, priority: "high" });
  if (stopUnderWay !== own) return;
  stopUnderWay = null;
  byId("stop").setAttribute("aria-busy", false);
  hasStopFailed = !ok;
  showText("stop-progress", ok ? "" : `STOP failed: ${text}`);
}

function stopInWords(state) {
  if (!state.isStopped && !state.robots.some((member) => member.isStopped)) return "";
  const unstopped = state.robots.filter((member) => member.isOnFloor && !member.isStopped).map((member) => member.name);
  const holders = state.stopHolders.map((holder) => (holder.isOwn ? "this page" : holder.source));
  const heldBy = holders.length ? `, held by ${holders.join(", ")}` : "";
  const unconfirmed = unstopped.length ? ` Not confirmed by ${unstopped.join(", ")}.` : "";
  return `Emergency stop${heldBy}.${unconfirmed} ${state.stopProblem}`.trim();
}

function drawOtherHolders(sources) {
  const list = byId("stop-holder");
  const chosen = list.value;
  const options = sources.map((source) => html("option", { value: source }, source));
  list.replaceChildren(...(sources.length ? options : [html("option", { value: "" }, "No other stop")]));
  if (sources.includes(chosen)) list.value = chosen;
  list.disabled = !sources.length;
}

function drawStop(state) {
  showText("stopped", stopInWords(state));
  const sources = otherHolders(state).map((holder) => holder.source);
  const isOnlyOthers = sources.length > 0 && sources.length === state.stopHolders.length;
  const isHeldHere = state.isStopped && !isOnlyOthers;
  // The node is heard again, so it is now known whether the STOP has arrived.
  if (hasStopFailed) {
    hasStopFailed = false;
    showText("stop-progress", "");
    if (!isHeldHere) showReply("Your STOP did not arrive. Press it again if you still need it.");
  }
  whenChanged("holders", sources, () => drawOtherHolders(sources));
  enable(byId("release"), isHeldHere);
  enable(byId("clear_stop"), sources.length > 0);
}

function setUpStop() {
  byId("stop").onclick = sendStop;
  // Both name the stop that the person saw, so that they cannot undo a later one.
  onHold(byId("release"), (state) => ({ do: "release", stop: state.stopNumber }));
  onHold(byId("clear_stop"), (state) => {
    const { source, number } = otherHolders(state).find((holder) => holder.source === byId("stop-holder").value);
    return { do: "clear_stop", source, number };
  });
}
