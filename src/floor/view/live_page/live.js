// Draws the state that page_node sends.

const [mainBoard, trueBoard] = ["board", "truth"].map((id) => boardView(byId(id)));

// Most states differ only in where a robot is, so each part is drawn only when its own data changes.
const drawn = {};
function whenChanged(part, value, draw) {
  const text = JSON.stringify(value);
  if (drawn[part] !== text) draw();
  drawn[part] = text;
}

function showText(id, text) {
  byId(id).hidden = !text;
  if (byId(id).textContent !== (text ?? "")) byId(id).textContent = text ?? "";
}

function drawJumps(jumps, done) {
  const mark = (index) => (index < done ? { class: "done" } : index === done ? { "aria-current": "step" } : {});
  const list = byId("jumps");
  list.replaceChildren(...jumps.map((jump, index) => html("li", mark(index), jump)));
  list.scrollTop = list.children[Math.max(0, done - 1)]?.offsetTop ?? 0;
}

const robotHealth = ({ name, role, level, words }) =>
  html("li", { class: level }, html("b", {}, name), role && role !== name && html("span", { class: "expert" }, ` as ${role}`), `: ${words}`);

function troubleOf(robots) {
  const [first, ...others] = robots.filter((member) => member.level === "bad");
  const more = others.length ? ` Also see to ${others.map((member) => member.name).join(", ")}.` : "";
  return first && `${first.name}: ${first.words}.${more}`;
}

function drawBoards({ step, world, scene, title, question }) {
  const showsOdds = document.body.classList.contains("odds");
  byId("truth").hidden = !world;
  showText("caption", world && (showsOdds ? "First what the robot knows, then the hidden world." : "The hidden world. The robot has seen only the light tiles."));
  whenChanged("board", [step, world, scene, question, showsOdds], () => {
    if (!showsOdds) return byId("scene").replaceChildren(drawScene(scene, step, world, question?.tile));
    mainBoard.show(step);
    if (world) trueBoard.show(step, { world });
  });
  whenChanged("key", [title, scene.isCave, showsOdds], () => byId("key").replaceChildren(showsOdds && title ? boardKey(step) : sceneKey(scene)));
}

function toggleOdds() {
  const showsOdds = document.body.classList.toggle("odds");
  showText("odds", `${showsOdds ? "Hide" : "Show"} the odds`);
  if (shownState) drawBoards(shownState);
}

function drawState(state, mayControl) {
  shownState = state;
  const { step, story, jumps, robots, verdict } = state;
  document.body.classList.remove("lost");
  document.body.classList.toggle("controls", mayControl && location.hash !== "#projector");
  document.body.dataset.mood = story.mood ?? "";
  byId("watching").hidden = mayControl || location.hash === "#projector";
  showText("lost", "");
  showText("notice", state.notice);
  showText("trouble", troubleOf(robots));
  for (const part of ["title", "rule", "happening", "detail"]) showText(part, story[part]);
  showText("game", state.title);
  showText("headline", step.headline);
  showText("reason", step.reason);
  showText("situation", step.situation);
  showText("verdict", verdict && `The referee: ${verdict.words}: ${verdict.reason}`);

  drawBoards(state);
  whenChanged("jumps", [jumps, step.jumpsDone], () => drawJumps(jumps ?? [], step.jumpsDone));
  whenChanged("robots", robots, () => byId("robots").replaceChildren(...robots.map(robotHealth)));
  drawStop(state);
  drawControls(state);
  drawQuestion(state);
  drawFleet(state);
  enableNewGame(state);
  dropOutdatedReply(state);
}

function drawLost() {
  document.body.classList.add("lost");
  showText("lost", "Connection lost. The robots may be moving, and STOP may not reach them. Trying again…");
}

function drawPicture(picture) {
  const image = byId("picture");
  URL.revokeObjectURL(image.src);
  if (picture) image.src = URL.createObjectURL(picture);
  image.hidden = !picture;
}

byId("odds").onclick = toggleOdds;
setUpStop();
setUpControls();
setUpQuestion();
setUpNewGame();
followState(drawState, drawLost);
// Only the wide layout has room for the picture.
followPictures(() => !document.hidden && getComputedStyle(byId("stage")).display === "contents", drawPicture);
