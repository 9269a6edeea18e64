// Beside a record: the best possible score by turn, the moves with their verdicts, and what the last mover knew.
import { face } from "./cards.js";
import { button, capitalised, element, table } from "./dom.js";
import { gameOf } from "./games/index.js";
import { expectedScores, moveName, showFailure, wholePercent } from "./panels.js";

const READINGS = { recorded: "the bots that played", none: "hints and counting alone" };
const quiet = (text) => element("p", "quiet", text);

function failed(failure) {
  return element("p", "failed", [capitalised(failure.message), " ", failure.traceback && button("Show the error", () => showFailure(failure))]);
}

function unreadGames({ skipped, complaints }) {
  return element("section", "unread", [
    element("h3", "", `${skipped} of the games could not be read`),
    element("ul", "", complaints.map((text) => element("li", "", text))),
  ]);
}

function plot(scene, { best, losses, proven, proven_by_turn, solving }, actions) {
  const [least, most] = [Math.max(Math.min(...best) - 2, 0), Math.max(...best, 1)];
  const score = (turn) => `${proven_by_turn[turn] ? "" : "at least "}${best[turn]}`;
  const bars = losses.map((lost, turn) => {
    const label = `Before move ${turn + 1}: ${score(turn)}${lost ? `, which that move lowers by ${lost}` : ""}`;
    const classes = ["bar", lost && "slip", !proven_by_turn[turn] && "open", turn + 1 === scene.turn && "now"];
    const bar = element("button", classes.filter(Boolean).join(" "), [], {
      "aria-label": label, "title": label, "data-key": `bar-${turn}`, "tabindex": lost ? 0 : -1,
      "onclick": () => actions.showMove(turn + 1),
    });
    bar.style.height = `${10 + (90 * (best[turn] - least)) / (most - least)}%`;
    return bar;
  });
  const unproven = solving ? " Striped bars are still being solved." : " Striped bars could not be proven.";
  return [
    element("h3", "", `Best possible score: ${score(scene.turn)}`),
    element("div", "plot", bars),
    quiet(`With all cards known. A red bar is a move that surely lost points.${proven ? "" : unproven}`),
  ];
}

function conventionsMenu(scene, actions) {
  const chosen = actions.conventions();
  const option = (name) => element("option", "", READINGS[name] ?? `the conventions of ${name}`, { value: name, selected: name === chosen });
  return element("label", "conventions", ["Read the players by ", element("select", "", scene.conventions.map(option), {
    "data-key": "conventions", "onchange": (event) => actions.seek({ conventions: event.target.value }),
  })]);
}

function verdictOf(move) {
  if (!move?.reason) return null;
  return element("span", `verdict ${move.verdict}`, move.verdict === "mistake" ? `Mistake. ${move.reason}` : move.reason);
}

function moveList(scene, verdicts, actions) {
  const entry = (text, turn) => {
    const move = verdicts?.moves[turn];
    const onclick = (event) => {
      event.preventDefault();
      actions.showMove(turn + 1);
    };
    return element("li", "", element("a", "", [text, verdictOf(move)], {
      "href": actions.linkTo(turn + 1), "data-key": `move-${turn}`, "aria-current": turn + 1 === scene.turn || null, onclick,
    }));
  };
  return element("ol", "moves", scene.moves.map(entry), { "aria-label": "Moves" });
}

function summary(scene, { verdicts, unjudged }) {
  if (unjudged) return failed(unjudged);
  const judged = verdicts?.moves.length ?? 0;
  if (!verdicts || judged < scene.turns) return quiet(`Judging move ${judged + 1} of ${scene.turns}…`);
  const row = ({ mistakes, lost, unlucky }, seat) => [scene.names[seat], String(mistakes), lost.toFixed(1), String(unlucky)];
  return table(["Player", "Mistakes", "Points", "Unlucky"], verdicts.players.map(row));
}

function basis({ reads_partners, surprises }) {
  if (reads_partners) return "By hints, counting and the bots' conventions.";
  if (!surprises) return "By hints and counting alone.";
  const moves = surprises === 1 ? "one of the partners’ moves is" : `${surprises} of the partners’ moves are`;
  return `These conventions do not fit: ${moves} too unlikely under them. So this, and the verdict, are by hints and counting alone.`;
}

// A seat's own cards stay face down, unless all cards are shown.
function handAsItWas(scene, { player, hand, cards }) {
  const game = gameOf(scene);
  const guess = ([card, chance]) => element("span", "guess", [face(card, "ap-small"), wholePercent(chance)]);
  const used = scene.history.at(-1).slot;
  return element("div", "ap-row hand-before", hand.map((slot, index) => element("span", `guesses ${index === used ? "used" : ""}`, [
    player === scene.seat ? game.back({ ...slot, seen: null }) : face(slot.card),
    element("span", "ap-told", game.marks(scene, slot)),
    cards[index].map(guess),
  ])));
}

function scoresOf(scene, moves) {
  const scores = expectedScores(moves);
  const row = (move, at) => [[moveName(scene, move), move.made && element("b", "", " (made)")], scores[at]];
  return table(["Move", "Expected score"], moves.map(row));
}

function mover(scene, { thoughts, unweighed }) {
  const move = scene.history.at(-1);
  if (!move) return element("section", "mover", quiet("Choose a move to see what its player knew."));
  const isReady = thoughts?.turn === scene.turn - 1;
  return element("section", "mover", [
    element("h3", "", `What ${scene.names[move.player]} knew at move ${scene.turn}`),
    move.reason && element("q", "", move.reason),
    isReady ? [handAsItWas(scene, thoughts), quiet(basis(thoughts))] : unweighed ? failed(unweighed) : quiet("Weighing the moves…"),
  ]);
}

export function drawReview(scene, ui, actions) {
  const moves = ui.thoughts?.turn === scene.turn - 1 ? ui.thoughts.moves : [];
  return element("aside", "review", [
    scene.skipped > 0 && unreadGames(scene),
    element("section", "hindsight", ui.best ? plot(scene, ui.best, actions) : quiet(ui.unjudged ? "" : "Solving each turn…")),
    moveList(scene, ui.verdicts, actions),
    mover(scene, ui),
    conventionsMenu(scene, actions),
    element("section", "summary", summary(scene, ui)),
    moves.length > 0 && element("section", "scores", scoresOf(scene, moves)),
  ], { "aria-label": "Review" });
}
