// What opens over the table: the overlays, the suggestions and the result.
import { face } from "./cards.js";
import { button, capitalised, element, table } from "./dom.js";
import { gameOf } from "./games/index.js";

export const ENDINGS = {
  "perfect": "A perfect show!",
  "out of booms": "That was the last boom.",
  "out of turns": "The deck has run out.",
  "stuck": "No further card can be played.",
  "fell short": "A perfect show is out of reach.",
  "all passed or down": "Everyone has passed or is down.",
};
const panel = document.getElementById("panel");
let redraw;

// An open overlay follows the game.
export const refreshPanel = (scene) => panel.open && redraw?.(scene);

export const closePanel = () => panel.close();

// Close has the focus, so that an Enter meant for the table does no harm.
function open(title, content, buttons = []) {
  const close = button("Close", closePanel, { autofocus: true });
  redraw = null;
  const heading = element("h2", "", title, { id: "panel-title" });
  panel.replaceChildren(element("div", "", [heading, content, element("div", "buttons last-row", [buttons, close])]));
  if (panel.open) return close.focus({ preventScroll: true });
  panel.showModal();
  panel.scrollTop = 0;
}

const closing = (action) => () => {
  panel.close();
  action();
};

function copiesGrid(scene, copies) {
  const cell = (card) => element("span", `copies ${copies[card] ? "" : "none"}`,
    [face(card), copies[card] && `×${copies[card]}`],
    copies[card] ? { role: "img", "aria-label": `${gameOf(scene).cardName(scene, card)}: ${copies[card]}` } : { "aria-hidden": true });
  const rows = gameOf(scene).cardRows(scene);
  return element("div", "overlay", rows.map((row) => element("div", `ap-row ${rows.length > 1 ? "" : "ap-wrap"}`, row.map(cell))));
}

function percent(chance) {
  if (chance === 0 || chance === 1) return `${100 * chance}%`;
  return `${Math.min(99.9, Math.max(0.1, 100 * chance)).toFixed(1)}%`;
}

// For a belief, which may be a sample. Only a certainty reads as 0% or 100%.
export function wholePercent(chance) {
  if (chance > 0 && chance < 0.01) return "<1%";
  if (chance > 0.99 && chance < 1) return ">99%";
  return `${Math.round(100 * chance)}%`;
}

// As many decimals as a figure's standard error supports.
function decimals(stderr) {
  if (stderr < 0.05) return 2;
  return stderr < 0.5 ? 1 : 0;
}

// A search drops bad moves early, so their scores are the least exact.
export function expectedScores(moves) {
  const errors = moves.map((move) => move.stderr).filter((stderr) => stderr > 0);
  const least = errors.length ? Math.min(...errors) : 0;
  return moves.map((move) => move.score.toFixed(decimals(Math.max(move.stderr ?? Infinity, least))));
}

export function showOverlay(scene, seat, slot) {
  drawOverlay(scene, seat, slot);
  redraw = (later) => {
    // Once a hand has changed, its slots hold other cards.
    const moved = later.history.slice(scene.turn).some((move) => gameOf(later).changesHand(move, seat));
    if (moved || later.turn < scene.turn) panel.close();
    else showOverlay(later, seat, slot);
  };
}

function drawOverlay(scene, seat, slot) {
  const { overlays } = scene;
  if (!overlays) return open("Choose a seat", element("p", "", "An overlay shows what one seat can tell."));
  const note = (text) => element("p", "quiet", text);
  if (seat == null) {
    return open(gameOf(scene).unseenTitle,
      [note("The copies that you have not seen. Your own hidden cards are among them."), copiesGrid(scene, overlays.deck)]);
  }
  const own = seat === scene.seat;
  const whose = scene.names[seat] === "You" ? "Your" : `${scene.names[seat]}’s`;
  open(`${whose} card ${slot + 1}`, [
    note(!scene.hands[seat][slot].card ? "The copies that it can be, by every hint and all that you have seen." : "What they can tell of it, as far as you know."),
    own && overlays.playable && element("p", "", ["Chance that it is playable: ", element("b", "", percent(overlays.playable[slot]))]),
    copiesGrid(scene, overlays.cards[seat][slot]),
  ]);
}

export function moveName(scene, { kind, slot, target, about }) {
  const card = slot == null ? "the deck’s last card" : `card ${slot + 1}`;
  return {
    play: `Play ${card}`, discard: `Discard ${card}`, hint: `Hint ${scene.names[target]} ${about}`,
    offer: `Offer ${card} to ${scene.names[target]}`, accept: `Accept, and hand back ${card}`,
    reject: "Reject", pass: "Pass", down: "Put down",
  }[kind];
}

export function showSuggestions(scene, moves, makeMove) {
  const scores = expectedScores(moves);
  open(`Suggested: ${moveName(scene, moves[0])}`, [
    element("div", "buttons", button("Make this move", closing(() => makeMove(moves[0])), { classes: "primary" })),
    moves.some((move) => move.score > moves[0].score) && element("p", "quiet",
      "Another move scored a little more in the trials, but too little to tell from luck. This is the move that your partners expect."),
    table(["Move", "Expected score"], moves.map((move, row) => [moveName(scene, move), scores[row]])),
  ]);
  panel.querySelector(".primary").focus();
}

const downloadLink = (href) => element("a", "button", "Download record", { href, download: true });

// `next` says what can follow a game that was played here; a record has none.
function afterwards(download, next) {
  if (!next) return [downloadLink(download)];
  return [
    button("Play again", closing(next.newGame), { classes: "primary" }),
    button("Step through", closing(next.stepThrough)),
    downloadLink(download),
  ];
}

export function showEnd(scene, download, next) {
  const played = `${scene.turn} moves${scene.seed ? `, seed ${scene.seed}` : ""}`;
  const content = [gameOf(scene).result(scene), element("p", "", scene.optimum), element("p", "quiet", played)];
  open(ENDINGS[scene.end], content, afterwards(download, next));
}

// The seed and the record would tell the player's cards, so only a game that has stopped has them.
export function showFailure({ error, traceback }, seed, download, next) {
  open("A bot has failed", [
    element("p", "", capitalised(error)),
    element("pre", "traceback", traceback),
    seed && element("p", "", `The game stopped here. Its seed is ${seed}.`),
  ], download ? afterwards(download, next) : []);
}
