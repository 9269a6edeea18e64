// Talks to the server, and draws the page again after every change.
// The address holds the game's id, or a record's id with the turn and seat, so a reload keeps them.
import { useLooks } from "./cards.js";
import { drawControls, targetsOf } from "./controls.js";
import { announce, element, hideNotice, notify } from "./dom.js";
import { gameOf } from "./games/index.js";
import { handleKey } from "./keys.js";
import { refreshPanel, showEnd, showOverlay, showSuggestions } from "./panels.js";
import { drawReview } from "./review.js";
import { showRules } from "./rules.js";
import { ask, mayPass } from "./server.js";
import { botPause, lastChoices, offerBots, openSetup, whenDealt } from "./setup.js";
import { drawTable } from "./table.js";
import { prepareTravel } from "./travel.js";

const IDLE = { mode: null, slot: null, target: null, about: null };
const LONGEST_RETRY = 8000;
const MOVES_ABOVE = 70; // pixels of the list of moves
const VERDICTS_AT_ONCE = 4;
const main = document.querySelector("main");
const ui = { ...IDLE, history: false, busy: false, thinking: false, running: false, best: null, thoughts: null, verdicts: null };
let scene, timer, reviewed, weighing, restingKey;

const place = () => new URLSearchParams(location.hash.slice(1));
const gameUrl = (rest = "") => `api/games/${encodeURIComponent(place().get("game"))}${rest}`;
const recordUrl = (rest = "") => `api/records/${encodeURIComponent(place().get("record"))}${rest}?${place()}`;
const focus = (selector) => main.querySelector(selector)?.focus({ preventScroll: true });
const focusKey = (key) => key && focus(`[data-key="${CSS.escape(key)}"]:not(:disabled)`);

function draw() {
  const focused = main.contains(document.activeElement) && document.activeElement.dataset.key;
  const list = main.querySelector(".history");
  const reading = list && list.scrollTop + list.clientHeight < list.scrollHeight - 5 ? list.scrollTop : 1e9;
  const scrolled = [".stage", ".review", ".moves"].map((part) => [part, main.querySelector(part)?.scrollTop ?? 0]);
  const { board, own } = drawTable(scene, ui, actions);
  main.replaceChildren(
    element("div", "stage", [element("div", "board", board), scene.turns != null && drawReview(scene, ui, actions)]),
    element("div", "dock", [own, drawControls(scene, ui, actions)]),
  );
  main.dataset.turn = scene.turn;
  for (const [part, top] of scrolled) main.querySelector(part)?.scrollTo(0, top);
  main.querySelector(".history")?.scrollTo(0, reading);
  document.getElementById("title").textContent = document.title = scene.title;
  // A button that is disabled while the bots move gets the focus back afterwards.
  focusKey(focused);
  if (document.activeElement === document.body) focusKey(restingKey);
  if (document.activeElement === document.body && (scene.legal.length || scene.done)) focus(".controls button:enabled");
}

function change(changes) {
  Object.assign(ui, changes);
  draw();
}

const bringIntoSight = (selector) => main.querySelector(selector)?.scrollIntoView({ block: "center" });

function show(next) {
  const before = scene;
  scene = next;
  useLooks(scene);
  const travel = prepareTravel(before, scene);
  change({ ...IDLE, busy: false, thinking: false });
  travel();
  const shownMove = main.querySelector(".moves [aria-current]");
  shownMove?.closest(".moves").scrollTo(0, shownMove.offsetTop - MOVES_ABOVE);
  refreshPanel(scene);
  clearTimeout(timer);
  if (scene.turns != null) return review();
  if (before && before.turns == null && before.turn < scene.turn) announce(gameOf(scene).news(before, scene));
  if (scene.legal.length) bringIntoSight(".board .mine");
  if (scene.done && !(before?.done && before.seed === scene.seed)) actions.showEnd();
  if (!scene.done && scene.player !== scene.seat) {
    // A wait for bots that the player can hardly see is shorter.
    const far = gameOf(scene).isFar(scene, scene.player);
    timer = setTimeout(() => update(gameUrl("/bot"), { turn: scene.turn }), botPause() / (far ? 3 : 1));
  }
}

const reviewKey = () => ["record", "game", "conventions"].map((name) => place().get(name)).join(" ");

// The verdicts come a few moves at a time, for as long as the page shows the same review.
async function fillInReview() {
  const asked = reviewKey();
  const fill = async (part, rest = "") => {
    const found = await ask(recordUrl(`/${part}`) + rest);
    const isWanted = asked === reviewKey();
    if (isWanted) change({ [part]: found });
    return isWanted;
  };
  change({ best: null, thoughts: null, verdicts: null });
  let isWanted = await fill("best");
  for (let moves = 0; isWanted && ui.verdicts?.moves.length !== scene.turns; moves += VERDICTS_AT_ONCE) {
    isWanted = await fill("verdicts", `&moves=${moves + VERDICTS_AT_ONCE}`);
  }
}

// One search at a time: when it is done, the page asks about the turn that it shows by then.
async function review() {
  if (ui.running && scene.turn < scene.turns) timer = setTimeout(() => actions.seek({ turn: scene.turn + 1 }), Math.max(botPause(), 100));
  else if (ui.running) change({ running: false });
  if (reviewed !== reviewKey()) {
    reviewed = reviewKey();
    fillInReview().catch((failure) => notify(failure.message));
  }
  if (weighing) return;
  weighing = true;
  while (place().has("record") && scene.turns != null && !scene.done && ui.thoughts?.turn !== Number(place().get("turn"))) {
    const about = reviewKey();
    const thoughts = await ask(recordUrl("/thoughts")).catch(() => null);
    if (!thoughts) break;
    if (about === reviewKey()) change({ thoughts });
  }
  weighing = false;
}

// A reply that comes after the page has gone elsewhere is dropped.
async function update(url, body, wait = 500) {
  const asked = location.hash;
  try {
    const next = await ask(url, body);
    if (wait > 500) hideNotice();
    if (location.hash === asked) show(next);
  } catch (failure) {
    if (location.hash !== asked) return;
    if (failure.status === 404) return gone(failure);
    if (failure.status === 409) return update(gameUrl());
    notify(failure.message + (mayPass(failure) ? "; trying again…" : ""));
    clearTimeout(timer);
    // A request names its turn, so repeating it cannot make a second move.
    if (mayPass(failure)) timer = setTimeout(() => update(url, body, Math.min(2 * wait, LONGEST_RETRY)), wait);
    else if (scene) change({ busy: false });
  }
}

function gone(failure) {
  if (place().has("record")) {
    notify(failure.message);
    history.replaceState(null, "", location.pathname);
    return load();
  }
  notify("That game is gone, most likely because the server was restarted. Here is a new deal with the same settings.");
  dealAgain();
}

// The last settings may name a bot that this server lacks.
const dealAgain = () => deal(JSON.parse(sessionStorage.getItem("choices"))).catch(() => deal({})).catch((failure) => notify(failure.message));

async function deal({ watch, ...choices }) {
  if (watch) {
    const { id, complaints } = await ask("api/watch", choices);
    if (complaints.length) notify(complaints[0]);
    ui.running = true;
    location.hash = `record=${id}`;
    return;
  }
  const game = await ask("api/games", choices);
  history.replaceState(null, "", `#game=${game.id}`);
  localStorage.setItem("game", game.id);
  // A new tab starts from the latest settings of any, and then keeps its own.
  for (const store of [localStorage, sessionStorage]) store.setItem("choices", JSON.stringify({ ...choices, seed: "" }));
  scene = null;
  show(game);
}

async function upload(file, seat = "") {
  const { id, skipped, complaints } = await ask("api/records", file);
  if (skipped) notify(`${skipped} of the games could not be read: ${complaints.join("; ")}`);
  ui.running = false;
  location.hash = `record=${id}&seat=${seat}`;
}

const openRecord = (file, seat) => upload(file, seat).catch((failure) => notify(failure.message));

function load() {
  clearTimeout(timer);
  if (!location.hash && localStorage.getItem("game")) history.replaceState(null, "", `#game=${localStorage.getItem("game")}`);
  if (place().has("record")) update(recordUrl());
  else if (place().has("game")) update(gameUrl());
  else dealAgain();
}

const actions = {
  picksCard: () => ["play", "discard", "offer", "accept"].includes(ui.mode),
  pick: (slot) => change({ slot: ui.slot === slot ? null : slot }),
  choose(changes) {
    change(changes);
    if (ui.mode === "hint") bringIntoSight(".lit, .dark");
  },
  cancel: () => change({ ...IDLE, history: false }),
  toggleHistory() {
    change({ history: !ui.history });
    main.querySelector(".history")?.scrollIntoView({ block: "nearest" });
  },
  conventions: () => place().get("conventions"),
  linkTo(turn) {
    const there = place();
    there.set("turn", turn);
    return `#${there}`;
  },
  showOverlay: (seat, slot) => showOverlay(scene, seat, slot),
  start(mode) {
    const targets = targetsOf(scene, mode);
    restingKey = `start-${mode}`;
    change({ ...IDLE, mode, history: false, target: targets.length === 1 ? targets[0] : null });
    if (actions.picksCard()) bringIntoSight(".board .mine");
    focus(actions.picksCard() ? ".mine .pick" : ".controls button:enabled");
  },
  move({ action, kind }) {
    if (ui.busy) return;
    restingKey = `start-${kind}`;
    change({ busy: true });
    update(gameUrl("/move"), { turn: scene.turn, action });
  },
  skip() {
    if (scene.done || scene.player === scene.seat || ui.busy) return;
    clearTimeout(timer);
    change({ busy: true });
    update(gameUrl("/bot"), { turn: scene.turn, skip: true });
  },
  async suggest() {
    const asked = scene;
    restingKey = "Suggest a move";
    change({ busy: true, thinking: true });
    const reply = await ask(gameUrl("/suggest"), { turn: scene.turn }).catch((failure) => notify(failure.message));
    if (scene !== asked) return;
    change({ busy: false, thinking: false });
    if (reply) showSuggestions(scene, reply.moves, actions.move);
  },
  showEnd: () => showEnd(scene, scene.turns == null && {
    recordUrl: gameUrl("/record"),
    newGame: dealAgain,
    stepThrough: async () => openRecord(await (await fetch(gameUrl("/record"))).blob(), scene.seat),
  }),
  run(running) {
    change({ running });
    load();
  },
  seek(changes) {
    const next = place();
    const start = "game" in changes ? { turn: 0, seat: "", conventions: "" } : {};
    for (const [name, value] of Object.entries({ ...start, ...changes })) next.set(name, value);
    history.replaceState(null, "", `#${next}`);
    load();
  },
};

document.addEventListener("keydown", (event) => {
  if (!scene || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (handleKey(event, scene, ui, actions)) focusKey("Confirm");
});
// The second click of a double click would land on whatever has taken the button's place.
main.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".controls") && scene.turns == null) event.stopPropagation();
}, true);
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("click", (event) => {
    const box = dialog.getBoundingClientRect();
    const inside = event.x >= box.left && event.x <= box.right && event.y >= box.top && event.y <= box.bottom;
    if (event.target.matches("[data-closes]") || (event.target === dialog && !inside)) dialog.close();
  });
}
const recordFile = document.getElementById("record-file");
recordFile.addEventListener("change", () => recordFile.files[0] && openRecord(recordFile.files[0]).then(() => (recordFile.value = "")));
document.getElementById("open-record").addEventListener("click", () => recordFile.click());
const pasting = document.getElementById("paste");
const pasteError = document.getElementById("paste-error");
document.getElementById("paste-record").addEventListener("click", () => {
  pasteError.textContent = "";
  pasting.showModal();
});
pasting.addEventListener("submit", (event) => {
  event.preventDefault();
  upload(new Blob([event.target.elements.text.value])).then(() => pasting.close(), (failure) => (pasteError.textContent = failure.message));
});
document.getElementById("new-game").addEventListener("click", openSetup);
document.getElementById("show-rules").addEventListener("click", () => scene && showRules(scene));
window.addEventListener("hashchange", load);
if (!sessionStorage.getItem("choices")) sessionStorage.setItem("choices", JSON.stringify(lastChoices()));
whenDealt(deal);
ask("api/bots").then(offerBots, (failure) => notify(failure.message));
load();
