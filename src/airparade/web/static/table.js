// The seats and the middle of the table. `ui` is what the player is in the middle of doing.
import { face } from "./cards.js";
import { chosenMove } from "./controls.js";
import { element } from "./dom.js";
import { isMistaken } from "./forecast.js";
import { gameOf } from "./games/index.js";

// On an own card that seems inverted, the tag names the button.
const SWAPPED = { play: "Discard to play", drop: "Play to drop" };

// What the holder will do with a card, by the bots' reading; while a hint is being chosen, after it.
function intention(scene, ui, seat, index) {
  if (!scene.readings?.[seat]) return null;
  const hint = ui.mode === "hint" && ui.target === seat && chosenMove(scene, ui);
  const [plays, discard, takenForInverted] = hint ? hint.reading : scene.readings[seat];
  const word = plays.includes(index) ? "play" : !plays.length && discard === index ? "drop" : "";
  if (!word) return null;
  if (isMistaken(scene, scene.hands[seat][index].card, index, takenForInverted)) {
    return element("span", "intention astray", word === "play" ? "loses it" : "to pile");
  }
  const isSwapped = seat === scene.seat && takenForInverted.includes(index);
  return element("span", `intention ${word}`, isSwapped ? SWAPPED[word] : word);
}

function cardButton(scene, ui, actions, seat, index) {
  const game = gameOf(scene);
  const slot = scene.hands[seat][index];
  const described = [slot.card ? game.cardName(scene, slot.card) : "face down", ...game.knownOf(scene, slot)];
  const last = scene.history.at(-1);
  const picking = actions.picksCard() && seat === scene.seat;
  const classes = ["pick"];
  if (ui.mode === "hint" && ui.target === seat && ui.about) {
    classes.push(game.matches(scene, slot.card, ui.about) ? "lit" : "dark");
  } else if (last?.target === seat && last.touched.includes(index)) classes.push("touched");
  if (scene.offer?.[0] === seat && scene.offer[1] === index) classes.push("offered");
  const pick = element("button", classes.join(" "), slot.card ? face(slot.card) : game.back(slot), {
    "data-key": `card-${seat}-${index}`,
    "aria-label": `${scene.names[seat]}, card ${index + 1}: ${described.join(", ")}`,
    "aria-pressed": picking ? ui.slot === index : null,
    onclick: () => (picking ? actions.pick(index) : actions.showOverlay(seat, index)),
  });
  return element("span", "ap-slot", [pick, element("span", "ap-told", game.marks(scene, slot)), intention(scene, ui, seat, index)]);
}

function seatPanel(scene, ui, actions, seat) {
  const moving = seat === scene.player && !scene.done;
  const classes = ["ap-seat", moving && "ap-moving", seat === scene.seat && "mine"];
  classes.push(gameOf(scene).isDown(scene, seat) && !scene.done && "down");
  return element("section", classes.filter(Boolean).join(" "), [
    element("span", "ap-name", [scene.names[seat], " ", element("span", "quiet", gameOf(scene).seatNote(scene, seat)), scene.players && element("span", "quiet", ` ${scene.players[seat]}`)]),
    element("span", "ap-row", scene.hands[seat].map((_, index) => cardButton(scene, ui, actions, seat, index))),
  ], { "aria-label": scene.names[seat], "aria-current": moving || null });
}

function log(scene, ui, actions) {
  const moves = scene.history.map((move) => element("li", "", [move.text, move.reason && element("q", "", move.reason)]));
  return element("div", "log", [
    element("button", "last", scene.history.at(-1)?.text ?? "The cards are dealt.", {
      "data-key": "last", "aria-expanded": ui.history, "aria-live": "polite", onclick: actions.toggleHistory,
    }),
    ui.history && element("ol", "history", moves.length ? moves : "No move yet.", {
      "data-key": "history", tabindex: 0, "aria-label": "History", onclick: actions.toggleHistory,
    }),
  ]);
}

export function drawTable(scene, ui, actions) {
  const count = scene.hands.length;
  const group = (classes, seats) => element("div", `${classes} seats ${count > 8 && classes !== "own" ? "crowd" : ""}`,
    seats.map((seat) => seatPanel(scene, ui, actions, seat)));
  const centre = element("section", "centre", [
    gameOf(scene).centre(scene, actions), log(scene, ui, actions),
  ], { "aria-label": "Table" });
  const seats = scene.hands.map((_, seat) => seat);
  const own = scene.seat ?? 0;
  const others = gameOf(scene).seatOrder(scene, seats.slice(1).map((ahead) => (own + ahead) % count));
  if (!others) return { board: [group("top line", seats), centre] };
  const [left, right] = others.length > 1 ? [others.splice(0, 1), others.splice(-1)] : [[], []];
  return { board: [group("left", left), group("top", others), group("right", right), centre], own: group("own", [own]) };
}
