// Talks to page_node. The page asks again and again, so the node keeps nothing for it, and a
// connection that was lost needs no mending.

const STATE_PERIOD_MS = 100;
const PICTURE_PERIOD_MS = 200;
const RETRY_MS = 500;
// With no answer for this long, the page says that it is cut off.
const LOST_AFTER_MS = 1500;

// The link brings the token after its "#", which no browser sends. It is taken out of the address,
// where an audience could read it.
function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token")?.replace(/\W/g, "");
  if (given) history.replaceState(null, "", location.pathname);
  try {
    if (given) localStorage.setItem("token", given);
    return localStorage.getItem("token");
  } catch {
    return given; // Storage is turned off.
  }
}

let token = takeToken();
addEventListener("hashchange", () => (token = takeToken() ?? token));

const wait = (ms) => new Promise((done) => setTimeout(done, ms));
const call = (path, timeout, more = {}) =>
  fetch(path, {
    signal: AbortSignal.timeout(timeout),
    ...more,
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
  });

// Calls `onState` with each state, and `onLost` whenever none could be had.
async function followState(onState, onLost) {
  for (;;) {
    const answer = await call("state", LOST_AFTER_MS)
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    // In a task of its own, so that a fault in drawing cannot end this loop.
    setTimeout(answer ? () => onState(answer.state, answer.mayControl) : onLost);
    await wait(answer ? STATE_PERIOD_MS : RETRY_MS);
  }
}

// Calls `onPicture` with each picture, or null. The camera draws none while no page wants it.
async function followPictures(isWanted, onPicture) {
  for (;;) {
    const picture = await (isWanted() ? call("picture", 5000) : Promise.reject())
      .then((response) => (response.status === 200 ? response.blob() : null))
      .catch(() => null);
    onPicture(picture);
    await wait(picture ? PICTURE_PERIOD_MS : RETRY_MS);
  }
}
