// The seats and the middle of the table. `ui` is what the player is in the middle of doing.
import { back, describeSlot, face, isTower, labelledFace, marks, matches } from "./cards.js";
import { element } from "./dom.js";

function cardButton(scene, ui, actions, seat, index) {
  const slot = scene.hands[seat][index];
  const last = scene.history.at(-1);
  const picking = actions.picksCard() && seat === scene.seat;
  const classes = ["pick"];
  if (ui.mode === "hint" && ui.target === seat && ui.about) {
    classes.push(matches(scene, slot.card, ui.about) ? "lit" : "dark");
  } else if (last?.target === seat && last.touched.includes(index)) classes.push("touched");
  if (scene.offer?.[0] === seat && scene.offer[1] === index) classes.push("offered");
  const pick = element("button", classes.join(" "), slot.card ? face(slot.card) : back(scene, slot), {
    "data-key": `card-${seat}-${index}`,
    "aria-label": `${scene.names[seat]}, card ${index + 1}: ${describeSlot(scene, slot)}`,
    "aria-pressed": picking ? ui.slot === index : null,
    onclick: () => (picking ? actions.pick(index) : actions.showOverlay(seat, index)),
  });
  return element("span", "ap-slot", [pick, marks(scene, slot)]);
}

function seatNote(scene, seat) {
  if (!isTower(scene)) return scene.bots && seat !== scene.seat ? scene.bots[seat - 1] : "";
  if (!scene.up[seat]) return "down";
  return `${scene.hints_left[seat]} hint${scene.hints_left[seat] === 1 ? "" : "s"}`;
}

function seatPanel(scene, ui, actions, seat) {
  const moving = seat === scene.player && !scene.done;
  const classes = ["ap-seat", moving && "ap-moving", seat === scene.seat && "mine"];
  classes.push(isTower(scene) && !scene.up[seat] && !scene.done && "down");
  return element("section", classes.filter(Boolean).join(" "), [
    element("span", "ap-name", [scene.names[seat], " ", element("span", "quiet", seatNote(scene, seat))]),
    element("span", "ap-row", scene.hands[seat].map((_, index) => cardButton(scene, ui, actions, seat, index))),
  ], { "aria-label": scene.names[seat], "aria-current": moving || null });
}

function meter(label, content) {
  return element("div", `meter ${label.toLowerCase()}`, [element("span", "quiet", label), content]);
}

function tokens(label, left, most) {
  const dots = Array.from({ length: most }, (_, index) => element("span", `token ${index < left ? "" : "spent"}`));
  return meter(label, element("span", "tokens", dots, { role: "img", "aria-label": `${left} of ${most}` }));
}

function deckButton(label, count, actions) {
  const pile = element("span", "ap-card ap-back", element("span", "ap-rank", String(count)));
  return element("button", "pick deck", pile, {
    "data-key": "deck", "aria-label": `${label}: ${count} cards`, onclick: () => actions.showOverlay(),
  });
}

function paradeCentre(scene, actions) {
  const piles = Object.keys(scene.suits).map((suit, index) => labelledFace(scene, suit + scene.piles[index]));
  const discards = scene.discards.map((card) => labelledFace(scene, card, "ap-small"));
  return [
    element("div", "meters", [
      meter("Score", element("b", "", `${scene.score} / ${scene.max_score}`)),
      tokens("Hints", scene.hints, scene.max_hints),
      tokens("Booms", scene.booms, scene.max_booms),
      scene.turns_left != null && !scene.done && meter("Turns", element("b", "", String(scene.turns_left))),
    ]),
    element("div", "ap-row", [deckButton("Deck", scene.deck_size, actions), piles]),
    element("div", "ap-row ap-wrap discards", discards.length ? discards : element("span", "quiet", "No discards yet"),
      { role: "group", "aria-label": "Discards" }),
  ];
}

function towerCentre(scene, actions) {
  const pocket = 3 * (scene.cards.length - scene.hands.length);
  return element("div", "meters", [
    meter("Pocket", deckButton("Pocket", pocket, actions)),
    meter("Types", element("span", "ap-row ap-wrap", scene.cards.map((card) => face(card, "ap-small")))),
    scene.score != null && meter("Score", element("b", "", String(scene.score))),
  ]);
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
  const group = (classes, seats) => element("div", `seats ${classes} ${count > 8 && classes !== "own" ? "crowd" : ""}`,
    seats.map((seat) => seatPanel(scene, ui, actions, seat)));
  const centre = element("section", "centre", [
    (isTower(scene) ? towerCentre : paradeCentre)(scene, actions), log(scene, ui, actions),
  ], { "aria-label": "Table" });
  const seats = scene.hands.map((_, seat) => seat);
  if (isTower(scene) && !scene.ring) return [group("top line", seats), centre];

  const own = scene.seat ?? 0;
  const others = seats.slice(1).map((ahead) => (own + ahead) % count);
  if (isTower(scene)) others.reverse(); // in Tower the next seat is on your right
  const [left, right] = others.length > 1 ? [others.splice(0, 1), others.splice(-1)] : [[], []];
  return [group("left", left), group("top", others), group("right", right), centre, group("own", [own])];
}
