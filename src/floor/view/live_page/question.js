// The buttons with which a person answers for the robot's senses.

const SIGNALS = ["breeze", "stench", "glitter", "gold"];
// A new question takes no answer for this long, so that a double tap cannot answer two.
const QUESTION_GUARD_MS = 800;

let asked = { text: "", since: 0 };
// The latest game that has had a question, and when that game was last seen under way.
let sensedGame = { episode: null, seenAt: -Infinity };

const signalButton = (name) => byId(`signal-${name}`);
const isSignalOn = (name) => signalButton(name).getAttribute("aria-pressed") === "true";
const sensedNow = () => SIGNALS.filter(isSignalOn).join(" ") || "nothing";

function setSignal(name, isOn) {
  signalButton(name).setAttribute("aria-pressed", isOn);
  byId("send").textContent = `Send: ${sensedNow()}`;
}

function questionInWords(question) {
  if (!question) return "Wait for the next question";
  return question.tile ? `What does the robot sense on (${question.tile})?` : "Did the arrow kill the wumpus?";
}

function drawQuestion(state) {
  const question = state?.question ?? null;
  if (JSON.stringify(question) !== asked.text) {
    asked = { text: JSON.stringify(question), since: performance.now() };
    for (const name of SIGNALS) setSignal(name, false);
    byId("asked").textContent = questionInWords(question);
    byId("question").classList.toggle("asking", Boolean(question));
  }
  if (question || (state?.floor?.phase === "playing" && state.floor.episode === sensedGame.episode)) {
    sensedGame = { episode: state.floor.episode, seenAt: performance.now() };
  }
  // The buttons that start games come back late, so that a double tap on the last answer starts none.
  document.body.classList.toggle("sensing", performance.now() < sensedGame.seenAt + 2 * QUESTION_GUARD_MS);
  const mayAnswer = question && performance.now() >= asked.since + QUESTION_GUARD_MS;
  for (const name of SIGNALS) enable(signalButton(name), question?.tile);
  for (const id of ["send", "dead"]) enable(byId(id), mayAnswer && question.tile);
  for (const id of ["hit", "miss"]) enable(byId(id), mayAnswer && !question.tile);
  // During a question it stays on in any case, so that the manager can say what to do instead.
  enable(byId("take_back"), question || (state && isAllowed(state, "take_back")));
}

function setUpQuestion() {
  for (const name of SIGNALS) {
    byId("signals").append(html("button", { id: `signal-${name}`, "aria-pressed": false }, name));
    signalButton(name).onclick = () => setSignal(name, !isSignalOn(name));
  }
  const answers = { send: sensedNow, dead: () => "dead", hit: () => "yes", miss: () => "no" };
  for (const [id, text] of Object.entries(answers)) {
    onTap(byId(id), (state) => ({ do: "answer", question: state.question.number, text: text() }));
  }
  onTap(byId("take_back"), (state) => floorRequest(state, "take_back"));
  drawQuestion(null);
}
