// The buttons for a game that is under way.

const SIGNALS = ["breeze", "stench", "glitter", "gold"];
const SECOND_TAP_MS = 4000;

// The question that the buttons are for, so that they are built once for each.
let asked = null;

function drawQuestion(question) {
  byId("question").hidden = !question;
  if (JSON.stringify(question) === asked) return;
  asked = JSON.stringify(question);
  if (!question) return;
  const answer = (id, words, text) =>
    Object.assign(html("button", { id }, words), {
      onclick: () => request("answer", { question: question.number, text: text() }),
    });
  const isOn = (name) => byId(`signal-${name}`).getAttribute("aria-pressed") === "true";
  const toggle = (name) =>
    Object.assign(html("button", { id: `signal-${name}`, "aria-pressed": false }, name), {
      onclick: ({ target }) => {
        target.setAttribute("aria-pressed", !isOn(name));
        byId("send").textContent = `Send: ${sensedNow()}`;
      },
    });
  const sensedNow = () => SIGNALS.filter(isOn).join(" ") || "nothing";
  const [words, toggles, answers] = question.tile
    ? [
        `What does the robot sense on (${question.tile})?`,
        SIGNALS.map(toggle),
        [answer("send", "Send: nothing", sensedNow), answer("dead", "It is dead", () => "dead")],
      ]
    : ["Did the arrow kill the wumpus?", [], [answer("hit", "Yes", () => "yes"), answer("miss", "No", () => "no")]];
  byId("asked").textContent = words;
  byId("signals").replaceChildren(...toggles);
  byId("answers").replaceChildren(...answers);
}

function drawControls(state) {
  drawQuestion(state.question);
  byId("pause").setAttribute("aria-pressed", state.activity === "paused");
  byId("reveal").hidden = !state.step.squares;
  byId("reveal").textContent = `${state.isRevealed ? "Hide" : "Show"} the hidden world`;
  byId("reveal").onclick = () => request(state.isRevealed ? "hide_world" : "show_world");
  // It names the stop that this page shows, so that it cannot undo a later one.
  byId("release").onclick = () => request("release", { stop: state.stopNumber });
}

// A dialog would ask the same, but would lie in the way of STOP.
function needSecondTap(id, question) {
  const button = byId(id);
  const words = button.textContent;
  let timer = null;
  const disarm = () => {
    clearTimeout(timer);
    [timer, button.textContent] = [null, words];
  };
  button.onclick = () => {
    if (timer) {
      disarm();
      request(id);
    } else {
      [timer, button.textContent] = [setTimeout(disarm, SECOND_TAP_MS), question];
    }
  };
}

function setUpControls() {
  for (const id of ["stop", "pause", "step", "resume", "roll_call"]) byId(id).onclick = () => request(id);
  needSecondTap("abort", "Sure?");
  needSecondTap("anchor_all", "All on their homes?");
  byId("reply").onclick = () => (byId("reply").hidden = true);
}
