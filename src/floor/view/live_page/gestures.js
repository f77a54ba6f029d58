// Taps and holds. Each makes its request from the state that the person saw when the gesture began.

// Far longer than either press of a double tap.
const HOLD_MS = 800;

// For each button that is being held, the function that gives its hold up.
const holds = new Map();

const isPressKey = (event) => event.key === " " || event.key === "Enter";

function enable(button, isEnabled) {
  button.disabled = !isEnabled;
  if (!isEnabled) holds.get(button)?.();
}

// `makeRequest` takes a state, and gives the request's JSON, or nothing if there is none to send.
function onTap(button, makeRequest) {
  let seen = null;
  button.onpointerdown = () => (seen = shownState);
  button.onkeydown = (event) => {
    if (!isPressKey(event)) return;
    if (event.repeat) event.preventDefault();
    else seen = shownState;
  };
  // A screen reader's click follows no press, and must not use the state of an abandoned one.
  button.onpointercancel = button.onblur = () => (seen = null);
  button.onclick = () => {
    const body = makeRequest(seen ?? shownState);
    if (body) request(button, body);
    seen = null;
  };
}

// The request goes when the press ends, so that sliding off the button takes it back.
function onHold(button, makeRequest) {
  let press = null;
  function giveUp() {
    clearTimeout(press?.timer);
    press = null;
    holds.delete(button);
    button.classList.remove("held", "armed");
  }
  function begin(event) {
    giveUp();
    if (button.disabled || pending.has(button)) return;
    const timer = setTimeout(() => button.classList.add("armed"), HOLD_MS);
    press = { body: makeRequest(shownState), beganAt: event.timeStamp, timer };
    holds.set(button, giveUp);
    button.classList.add("held");
  }
  function end(event) {
    if (!press) return;
    const { body, beganAt } = press;
    giveUp();
    // The events' own times count, since a busy page may handle a short tap's end late.
    if (event.timeStamp - beganAt >= HOLD_MS) request(button, body);
    else showReply(`Hold ${button.textContent} until it says "let go".`);
  }
  button.classList.add("hold");
  button.style.setProperty("--hold-time", `${HOLD_MS}ms`);
  button.onpointerdown = (event) => {
    if (event.button === 0) begin(event);
  };
  // A finger's events go to the button where it came down, wherever it is lifted.
  button.onpointerup = (event) => (document.elementFromPoint(event.clientX, event.clientY) === button ? end(event) : giveUp());
  button.onpointerleave = button.onpointercancel = button.onblur = giveUp;
  button.onkeydown = (event) => {
    if (isPressKey(event) && !event.repeat) begin(event);
  };
  button.onkeyup = (event) => {
    if (isPressKey(event)) end(event);
  };
  // A phone opens its menu on a long press.
  button.oncontextmenu = (event) => event.preventDefault();
}
