// Tower of Hanabi.
import { deckButton, face, meter } from "../cards.js";
import { element, table } from "../dom.js";

// The least, the usual and the most players.
export const seats = { tower: [3, 4, 20] };
export const hasRing = true;
export const hasVariants = false;
export const whyNoHint = () => "That hint cannot be given now.";
export const unseenTitle = "The unseen cards";

export const cardName = (scene, card) => card;
export const matches = (scene, card, about) => card === about;
export const cardRows = (scene) => [scene.cards];
// In this order, so that the last is in sight even if not all can be.
export const neededOnTurn = [".board .mine", ".right .ap-seat", ".left .ap-seat", ".ap-seat:has(.offered)"];
export const isDown = (scene, seat) => !scene.up[seat];
export const isFar = (scene, seat) => !scene.neighbours[scene.seat].includes(seat);
// Null for a line. In a ring, the next seat is on your right.
export const seatOrder = (scene, clockwise) => (scene.ring ? clockwise.reverse() : null);
export const hintRows = (scene, choice) => [scene.cards.map((card) => choice(card))];
export const marks = (scene, slot) => (slot.seen && !slot.card ? "seen" : slot.told);
export const changesHand = (move, seat) => move.kind === "accept" && [move.player, move.target].includes(seat);
export const knownOf = (scene, slot) => [!slot.card && slot.seen, marks(scene, slot)].filter(Boolean);

export function back(slot) {
  const known = slot.seen ?? (slot.told.length === 1 ? slot.told : "");
  return element("span", "ap-card ap-back", element("span", "ap-rank", known));
}

export function seatNote(scene, seat) {
  if (scene.done && scene.points) return `${scene.up[seat] ? "" : "down, "}${scene.points[seat].hand + scene.points[seat].bonus} points`;
  if (!scene.up[seat]) return "down";
  return `${scene.hints_left[seat]} hint${scene.hints_left[seat] === 1 ? "" : "s"}`;
}

export function moveButtons(scene, { start, atOnce }) {
  if (scene.offer && scene.legal.length) return [start("Accept", "accept"), atOnce("Reject", "reject")];
  return [start("Offer card", "offer"), start("Give hint", "hint"), atOnce("Pass", "pass"), start("Put down", "down")];
}

export function result(scene) {
  const points = scene.points.map(({ hand, bonus }, seat) => [
    scene.names[seat], scene.hands[seat].map((slot) => face(slot.card, "ap-small")), hand, bonus, hand + bonus,
  ]);
  const none = !scene.score && element("p", "", "Nobody holds a pair or a triple.");
  return [element("div", "final", `${scene.score} points`), none, table(["Player", "Cards", "Hand", "Bonus", "Total"], points)];
}

export function centre(scene, actions) {
  const pocket = 3 * (scene.cards.length - scene.hands.length);
  return element("div", "meters", [
    meter("Pocket", deckButton("Pocket", pocket, actions)),
    meter("Types", element("span", "ap-row ap-wrap", scene.cards.map((card) => face(card, "ap-small")))),
    scene.rejections_left != null && meter("Rejections", element("b", "", `${scene.rejections_left} left`)),
    scene.score != null && meter("Score", element("b", "", String(scene.score))),
  ]);
}

export function news(before, scene) {
  const went = scene.names.filter((_, seat) => before.up[seat] && !scene.up[seat]);
  return went.length && !scene.done ? `Now down, with no more trades or hints: ${went.join(", ")}.` : "";
}

export function whyBarred(scene, isBarred) {
  if (scene.offer) return "";
  return [
    isBarred("offer") && "No trade is open: your neighbours have held your cards, have just rejected them, or are down.",
    isBarred("hint") && "You have used your hint.",
  ].filter(Boolean).join(" ");
}

export function lessons() {
  const cards = (text) => [...text].map((card) => face(card));
  const hidden = (told = "") => back({ seen: null, told });
  return [
    ["Collect matching cards", `Everyone holds three cards, and each type has three copies. At the end a pair scores 1. A triple
      scores 3, and gives each neighbour 1. The team’s score is the sum.`, [cards("AAB"), "1", cards("CCC"), "3"]],
    ["You see only your neighbours’ cards", `Your own are face down. The marks under a card say what hints allow, and “seen” marks
      one that you saw in a neighbour’s hand before. Click a card to see what it could be.`, [cards("ABD"), hidden(), hidden(), hidden("A")]],
    ["Trade", `Offer a card to a neighbour, who rejects it or hands you one in return. No card ever goes back to someone who has held
      it, so think before you pass one on.`, [hidden(), "⇄", cards("B")]],
    ["Hint once", "Name a type, and a neighbour learns which of their cards match. You have one hint for the whole game."],
    ["The end", `You may pass, or put your hand down for good. A hand goes down by itself when it has no trade and no hint left. The
      game ends when everyone still up has passed in a row.`],
  ];
}
