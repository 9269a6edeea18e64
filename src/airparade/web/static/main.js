// Talks to the server, and draws the page again after every change.
import { followReview, leaveReview } from "./analysis.js";
import { useLooks } from "./cards.js";
import { drawControls, targetsOf } from "./controls.js";
import { announce, element, hideNews, hideNotice, notify } from "./dom.js";
import { forgetGame, lastGame, rememberGame } from "./earlier.js";
import { gameOf } from "./games/index.js";
import { handleKey } from "./keys.js";
import { openRecord } from "./opening.js";
import { closePanel, refreshPanel, showEnd, showFailure, showOverlay, showSuggestions } from "./panels.js";
import { patchChildren } from "./patch.js";
import { gameUrl, place, placeWith, recordUrl } from "./place.js";
import { drawReview } from "./review.js";
import { showRules } from "./rules.js";
import { ask, insist, pause, Task } from "./server.js";
import { botPause, lastChoices, openSetup, rememberChoices, whenDealt } from "./setup.js";
import { drawTable } from "./table.js";
import { prepareTravel } from "./travel.js";

const IDLE = { mode: null, slot: null, target: null, about: null };
const SHORTEST_STEP = 100; // milliseconds between the moves of a record that runs
const MOVES_ABOVE = 26; // pixels of the list of moves
const main = document.querySelector("main");
const ui = { ...IDLE, history: false, busy: false, thinking: false, running: false };
const nextScene = new Task();
let scene, shownId, restingKey;

const isRecord = () => scene.turns != null;
const focus = (selector) => main.querySelector(selector)?.focus({ preventScroll: true });
const focusKey = (key) => key && focus(`[data-key="${CSS.escape(key)}"]:not(:disabled)`);
const bringIntoSight = (selector) => main.querySelector(selector)?.scrollIntoView({ block: "nearest" });

function draw() {
  const list = main.querySelector(".history");
  const isReadingBack = list && list.scrollTop + list.clientHeight < list.scrollHeight - 5;
  const { board, own } = drawTable(scene, ui, actions);
  patchChildren(main, [
    element("div", "stage", [element("div", "board", board), isRecord() && drawReview(scene, ui, actions)]),
    element("div", "dock", [own, drawControls(scene, ui, actions)]),
  ]);
  main.dataset.turn = scene.turn;
  if (!isReadingBack) main.querySelector(".history")?.lastElementChild?.scrollIntoView({ block: "nearest" });
  document.getElementById("title").textContent = document.title = scene.title;
  // A button that is disabled while the bots move gets the focus back afterwards.
  if (document.activeElement.disabled) document.activeElement.blur();
  if (document.activeElement === document.body) focusKey(restingKey);
  if (document.activeElement === document.body && (scene.legal.length || scene.done)) focus(".controls button:enabled");
}

function change(changes) {
  Object.assign(ui, changes);
  draw();
}

function show(next) {
  const id = place().get("record") ?? place().get("game");
  const before = id === shownId ? scene : null;
  if (!before) {
    closePanel();
    hideNews();
    leaveReview();
    Object.assign(ui, { best: null, verdicts: null, thoughts: null, history: false });
  }
  shownId = id;
  scene = next;
  useLooks(scene);
  const travel = prepareTravel(before, scene);
  change({ ...IDLE, busy: false, thinking: false });
  travel();
  refreshPanel(scene);
  if (isRecord()) showRecord(before);
  else showGame(before);
}

function showRecord(before) {
  const shownMove = main.querySelector(".moves [aria-current]");
  shownMove?.closest(".moves").scrollTo(0, shownMove.offsetTop - MOVES_ABOVE);
  followReview(scene, change);
  if (ui.followsMove) bringIntoSight(".mover");
  ui.followsMove = false;
  if (scene.failure && !before) actions.showEnd();
  if (ui.running && scene.turn === scene.turns) change({ running: false });
  if (!ui.running) return;
  nextScene.start(async (signal) => {
    await pause(Math.max(botPause(), SHORTEST_STEP), signal);
    actions.seek({ turn: scene.turn + 1 });
  });
}

function showGame(before) {
  rememberGame(shownId, scene);
  rememberChoices(scene.choices);
  if (before && before.turn < scene.turn) announce(gameOf(scene).news(before, scene));
  if (scene.legal.length) gameOf(scene).neededOnTurn.forEach(bringIntoSight);
  if (scene.done || scene.failure) {
    if (!before?.seed) actions.showEnd();
  } else if (scene.player !== scene.seat) {
    // A wait for bots that the player can hardly see is shorter.
    const far = gameOf(scene).isFar(scene, scene.player);
    update(gameUrl("/bot"), { turn: scene.turn }, botPause() / (far ? 3 : 1));
  }
}

function update(url, body, wait = 0) {
  nextScene.start(async (signal) => {
    if (wait) await pause(wait, signal);
    show(await insist(url, body, signal));
  }, (failure) => refused(failure, body));
}

function refused(failure, body) {
  if (failure.status === 404) return gone(failure);
  if (failure.status === 409) {
    if ("action" in body) notify("This game had gone on, perhaps in another tab. Here is where it stands; check the last moves before you choose again.");
    return load();
  }
  notify(failure.message);
  if (scene) change({ busy: false });
}

function gone(failure) {
  if (place().has("record")) {
    notify(failure.message);
    history.replaceState(null, "", location.pathname);
    return load();
  }
  notify(`${failure.message}. Here is a new deal with the same settings.`);
  forgetGame(place().get("game"));
  history.replaceState(null, "", location.pathname);
  dealAgain(lastChoices());
}

// The settings may name a bot that this server lacks.
const dealAgain = (choices) => deal(choices).catch(() => deal({})).catch((failure) => notify(failure.message));

async function deal({ watch, ...choices }) {
  if (watch) {
    const { id } = await ask("api/watch", choices);
    ui.running = true;
    history.pushState(null, "", `#record=${id}`);
    return load();
  }
  const game = await ask("api/games", choices);
  nextScene.stop();
  // The browser's Back button then leads to the game before.
  if (location.hash) history.pushState(null, "", `#game=${game.id}`);
  else history.replaceState(null, "", `#game=${game.id}`);
  show(game);
}

function load() {
  if (!location.hash && lastGame()) history.replaceState(null, "", `#game=${lastGame()}`);
  if (place().has("record")) update(recordUrl());
  else if (place().has("game")) update(gameUrl());
  else dealAgain(lastChoices());
}

const actions = {
  picksCard: () => ["play", "discard", "offer", "accept"].includes(ui.mode),
  pick: (slot) => ui.busy || change({ slot: ui.slot === slot ? null : slot }),
  choose(changes) {
    if (ui.busy) return;
    change(changes);
    if (ui.mode === "hint") bringIntoSight(".ap-seat:has(.lit, .dark)");
  },
  cancel() {
    const wasSending = ui.busy;
    change({ ...IDLE, history: false });
    if (!wasSending) return;
    // The request may have got through before it was stopped, so the server has the last word.
    hideNotice();
    load();
  },
  toggleHistory() {
    change({ history: !ui.history });
    bringIntoSight(".history");
  },
  conventions: () => place().get("conventions"),
  linkTo: (turn) => `#${placeWith({ turn })}`,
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
    if (scene.seed || scene.player === scene.seat || ui.busy) return;
    change({ busy: true });
    update(gameUrl("/bot"), { turn: scene.turn, skip: true });
  },
  suggest() {
    const body = { turn: scene.turn };
    restingKey = "Suggest a move";
    change({ busy: true, thinking: true });
    nextScene.start(async (signal) => {
      const { moves } = await insist(gameUrl("/suggest"), body, signal);
      change({ busy: false, thinking: false });
      showSuggestions(scene, moves, actions.move);
    }, (failure) => {
      change({ thinking: false });
      refused(failure, body);
      if (failure.traceback) showFailure(failure);
    });
  },
  showEnd() {
    const { choices, failure, seat, seed } = scene;
    const download = isRecord() ? recordUrl("/record") : gameUrl("/record");
    const next = !isRecord() && {
      newGame: () => dealAgain(choices),
      stepThrough: async () => openRecord(await (await fetch(download)).blob(), seat),
    };
    if (failure) showFailure(failure, seed, download, next);
    else showEnd(scene, download, next);
  },
  run(running) {
    change({ running });
    load();
  },
  seek(changes) {
    const start = "game" in changes ? { turn: 0, seat: "", conventions: "" } : {};
    history.replaceState(null, "", `#${placeWith({ ...start, ...changes })}`);
    load();
  },
  showMove(turn) {
    change({ running: false, followsMove: true });
    actions.seek({ turn });
  },
};

document.addEventListener("keydown", (event) => {
  if (!scene || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (handleKey(event, scene, ui, actions)) focusKey("Confirm");
});
// The second click of a double click would land on whatever has taken the button's place.
main.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".controls") && !isRecord()) event.stopPropagation();
}, true);
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("click", (event) => {
    const box = dialog.getBoundingClientRect();
    const inside = event.x >= box.left && event.x <= box.right && event.y >= box.top && event.y <= box.bottom;
    if (event.target.matches("[data-closes]") || (event.target === dialog && !inside)) dialog.close();
  });
}
document.getElementById("new-game").addEventListener("click", openSetup);
document.getElementById("show-rules").addEventListener("click", () => scene && showRules(scene));
window.addEventListener("hashchange", () => {
  ui.running = false;
  load();
});
whenDealt(deal);
load();
