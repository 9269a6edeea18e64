// Beside a record: the best possible score by turn, the moves with their verdicts, and what the mover could believe.
import { face } from "./cards.js";
import { element, table } from "./dom.js";
import { decimals, expectedScores, moveName, wholePercent } from "./panels.js";

function plot(scene, { best, proven_by_turn }, actions) {
  const [least, most] = [Math.max(Math.min(...best) - 2, 0), Math.max(...best, 1)];
  const bars = best.slice(0, -1).map((score, turn) => {
    const lost = score - best[turn + 1];
    const label = `Before move ${turn + 1}: ${score}${lost ? `, which that move lowers by ${lost}` : ""}`;
    const bar = element("button", `bar ${lost ? "slip" : ""} ${turn === scene.turn ? "now" : ""}`, [], {
      "aria-label": label, "title": label, "data-key": `bar-${turn}`, "tabindex": lost ? 0 : -1,
      "onclick": () => actions.seek({ turn: lost ? turn + 1 : turn }),
    });
    bar.style.height = `${10 + (90 * (score - least)) / (most - least)}%`;
    return bar;
  });
  return [
    element("h3", "", `Best possible score: ${proven_by_turn[scene.turn] ? "" : "at least "}${best[scene.turn]}`),
    element("div", "plot", bars),
    element("p", "quiet", "With all cards known. A red bar is a move that lost points: click it."),
  ];
}

function verdictOf(scene, { verdict, loss, stderr, hindsight_loss, better }) {
  if (verdict === "unlucky") return element("span", "verdict", `Unlucky: it cost ${hindsight_loss} with all cards known.`);
  if (verdict === "fine") return null;
  const digits = decimals(stderr);
  const lost = `${loss.toFixed(digits)} ± ${stderr.toFixed(digits)} points, and ${hindsight_loss} with all cards known`;
  return element("span", "verdict", `Mistake: ${lost}. Better: ${moveName(scene, better)}.`);
}

function conventionsMenu(scene, actions) {
  const LABELS = { recorded: "the bots that played", none: "hints and counting alone" };
  const chosen = actions.conventions();
  const option = (name) => element("option", "", LABELS[name] ?? `the conventions of ${name}`, { value: name, selected: name === chosen });
  return element("label", "conventions", ["Read the players by ", element("select", "", scene.conventions.map(option), {
    "data-key": "conventions", "onchange": (event) => actions.seek({ conventions: event.target.value }),
  })]);
}

function moveList(scene, verdicts, actions) {
  const entry = (text, turn) => {
    const move = verdicts?.moves[turn];
    return element("li", move?.verdict ?? "", element("a", "", [text, move && verdictOf(scene, move)], {
      "href": actions.linkTo(turn + 1), "data-key": `move-${turn}`, "aria-current": turn + 1 === scene.turn || null,
    }));
  };
  const judged = verdicts?.moves.length ?? 0;
  const summary = ({ mistakes, lost, unlucky }, seat) => [scene.names[seat], String(mistakes), lost.toFixed(1), String(unlucky)];
  return [
    element("ol", "moves", scene.moves.map(entry), { "aria-label": "Moves" }),
    judged === scene.turns && verdicts ? table(["Player", "Mistakes", "Points", "Unlucky"], verdicts.players.map(summary))
      : element("p", "quiet", `Judging move ${judged + 1} of ${scene.turns}…`),
  ];
}

function thinking(scene, { cards, moves, reads_partners, stand_in }) {
  const guess = ([card, chance]) => element("span", "guess", [face(card, "ap-small"), wholePercent(chance)]);
  const scores = expectedScores(moves);
  const worth = (move, row) => [[moveName(scene, move), move.made && element("b", "", " (made)")], scores[row]];
  return [
    element("h3", "", `What ${scene.names[scene.player]} can believe`),
    element("p", "quiet", reads_partners ? "By hints, counting and the bots' conventions." : "By hints and counting alone."),
    cards.map((likeliest, slot) => element("div", "guesses", [`Card ${slot + 1}`, likeliest.map(guess)])),
    table(["Move", "Expected score"], moves.map(worth)),
    stand_in && element("p", "quiet", `These scores suppose that everybody follows the conventions of the bot ${stand_in}.`),
  ];
}

export function drawReview(scene, ui, actions) {
  const waiting = (text) => element("p", "quiet", text);
  return element("aside", "review", [
    ui.best ? plot(scene, ui.best, actions) : waiting("Solving each turn…"),
    conventionsMenu(scene, actions),
    moveList(scene, ui.verdicts, actions),
    !scene.done && (ui.thoughts?.turn === scene.turn ? thinking(scene, ui.thoughts) : waiting("Weighing the moves…")),
  ], { "aria-label": "Review" });
}
