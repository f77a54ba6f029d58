// Steps through the games in `data`. The address holds the game and the step, as #game=2&step=5.

const PLAY_PERIOD_MS = 600;

const state = { game: null, at: 0, layer: 0, showsWorld: false, timer: null };
const [mainBoard, trueBoard] = ["board", "truth"].map((id) => boardView(byId(id)));
const worldButton = html("button", { id: "show-world" }, "True world");
const layerButtons = LAYERS.map(({ name }) => html("button", {}, name));

const lastStep = () => state.game.steps.length - 1;

function drawBoards(step) {
  const { game, layer } = state;
  const isCave = step.squares !== undefined;
  if (isCave) step = { ...step, squares: game.beliefs[step.squares] };
  // A wide window has a second board for the true world, and no button.
  const showsWorld = Boolean(state.showsWorld && game.world && worldButton.offsetParent);
  byId("layers").hidden = !isCave;
  byId("truth-side").hidden = worldButton.hidden = !game.world;
  layerButtons.forEach((button, i) => button.setAttribute("aria-pressed", i === layer && !showsWorld));
  worldButton.setAttribute("aria-pressed", showsWorld);
  byId("situation").textContent = step.situation ?? `${step.jumpsDone} of ${game.jumps.length} jumps done`;
  byId("key").replaceChildren(boardKey(step, layer));
  mainBoard.show(step, { layer, world: showsWorld && game.world });
  if (game.world) trueBoard.show(step, { world: game.world });
}

function draw() {
  const { game, at } = state;
  const step = game.steps[at];
  byId("headline").textContent = step.headline;
  byId("reason").textContent = step.reason;
  byId("boards").hidden = !step.size;
  if (step.size) drawBoards(step);

  byId("slider").value = at;
  byId("slider").ariaValueText = step.headline;
  // A button that is really disabled would swallow the keys while it has the focus.
  for (const id of ["back", "far-back"]) byId(id).setAttribute("aria-disabled", at === 0);
  for (const id of ["forward", "far-forward"]) byId(id).setAttribute("aria-disabled", at === lastStep());

  const list = byId("steps");
  const item = list.children[at];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  item.setAttribute("aria-current", "step");
  list.scrollTop = item.offsetTop - Math.max(0, list.clientHeight - item.offsetHeight) / 2;
}

function listSteps({ steps, jumps }) {
  const items = steps.map((step, at) => {
    const jump = step.isNews && !step.isRemark && jumps?.[step.jumpsDone];
    const heading = jump && html("h3", {}, `Jump ${step.jumpsDone + 1}: ${jump}`);
    const item = html("li", {}, heading, html("b", { class: "sentence" }, step.headline), step.reason);
    item.onclick = () => seek(at);
    return item;
  });
  byId("steps").replaceChildren(...items);
}

function choose(game) {
  state.game = game;
  document.title = byId("title").textContent = game.title;
  byId("game").selectedIndex = data.indexOf(game);
  byId("slider").max = lastStep();
  const last = game.steps.at(-1);
  byId("remark").hidden = !last.isRemark;
  byId("remark").textContent = last.headline;
  const stride = last.goal ? "jump" : "discovery";
  byId("far-back").ariaLabel = byId("far-back").title = `Previous ${stride}`;
  byId("far-forward").ariaLabel = byId("far-forward").title = `Next ${stride}`;
  const keys = `← and → step. With Shift, or « and », they go by ${stride}. Home and End go to the ends. Space plays.`;
  byId("help").replaceChildren(...policyNotes([game.policy]), html("p", { class: "note" }, keys));
  listSteps(game);
}

const address = (index, at) => `#game=${index + 1}&step=${at + 1}`;

function followAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const whole = (name) => parseInt(given.get(name), 10) || 0;
  const game = data[whole("game") - 1] ?? data[0];
  if (game !== state.game) choose(game);
  seek(whole("step") - 1);
}

function goTo(at) {
  state.at = Math.max(0, Math.min(at, lastStep()));
  draw();
  try {
    history.replaceState(null, "", address(data.indexOf(state.game), state.at));
  } catch {
    // Safari limits how often the address may change. A later step will set it.
  }
}

function pause() {
  clearInterval(state.timer);
  state.timer = null;
  byId("play").textContent = "Play";
}

function seek(at) {
  pause();
  goTo(at);
}

// To the next step in this direction that starts a jump, or at which the belief has changed.
function seekNews(direction) {
  let at = state.at + direction;
  while (state.game.steps[at] && !state.game.steps[at].isNews) at += direction;
  seek(at);
}

function playOrPause() {
  if (state.timer) return pause();
  if (state.at === lastStep()) goTo(0);
  byId("play").textContent = "Pause";
  state.timer = setInterval(() => (state.at === lastStep() ? pause() : goTo(state.at + 1)), PLAY_PERIOD_MS);
}

// These keys do the same whatever has the focus. Enter presses a button, and ↑ and ↓ pick a game.
function onKey(event) {
  const move = (direction) => (event.shiftKey ? seekNews(direction) : seek(state.at + direction));
  const act = {
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    Home: () => seek(0),
    End: () => seek(Infinity),
    " ": playOrPause,
  }[event.key];
  if (!act || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (event.type === "keydown") act();
}

function start() {
  const look = (change) => () => {
    Object.assign(state, change);
    draw();
  };
  layerButtons.forEach((button, layer) => (button.onclick = look({ layer, showsWorld: false })));
  worldButton.onclick = look({ showsWorld: true });
  byId("layers").append(...layerButtons, worldButton);
  // A finger cannot hover, so a tap shows what the mouse would.
  byId("board").onclick = ({ target }) => {
    const tip = target.closest("g:has(> title)")?.querySelector("title");
    if (tip) byId("situation").textContent = tip.textContent;
  };
  data.forEach(({ title, steps }, index) => {
    byId("game").append(html("option", {}, `${index + 1}. ${title}: ${steps.at(-1).headline}`));
  });
  byId("game").hidden = data.length < 2;
  byId("game").onchange = ({ target }) => {
    history.pushState(null, "", address(target.selectedIndex, 0));
    followAddress();
  };
  byId("slider").oninput = ({ target }) => seek(target.valueAsNumber);
  byId("back").onclick = () => seek(state.at - 1);
  byId("forward").onclick = () => seek(state.at + 1);
  byId("far-back").onclick = () => seekNews(-1);
  byId("far-forward").onclick = () => seekNews(1);
  byId("remark").onclick = () => seek(Infinity);
  byId("play").onclick = playOrPause;
  document.onkeydown = document.onkeyup = onKey;
  window.onpopstate = followAddress;
  window.onresize = draw;
  byId("main").hidden = false;
  followAddress();
}

if (data.length > 0) start();
