// Cards, and the marks that hints leave on them.
import { element } from "./dom.js";

export const isTower = (scene) => scene.preset === "tower";
export const symbol = (suit) => element("span", `ap-symbol ap-${suit}`, [], { "aria-hidden": true });

export function cardName(scene, card) {
  return isTower(scene) ? card : `${scene.suits[card[0]]} ${card[1]}`;
}

export function face(card, classes = "") {
  if (card.length === 1) {
    const made = element("span", `ap-card ap-type ${classes}`, element("span", "ap-rank", card));
    made.style.setProperty("--type", card.charCodeAt(0) - 65);
    return made;
  }
  const empty = card[1] === "0";
  return element("span", `ap-card ap-${card[0]} ${classes} ${empty ? "ap-empty" : ""}`, [
    !empty && element("span", "ap-rank", card[1]),
    element("span", "ap-symbol"),
  ]);
}

export function labelledFace(scene, card, classes = "") {
  const made = face(card, classes);
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", cardName(scene, card));
  return made;
}

// A face-down card shows whatever is certain about it.
export function back(scene, slot) {
  if (isTower(scene)) {
    const known = slot.seen ?? (slot.told.length === 1 ? slot.told : "");
    return element("span", "ap-card ap-back", element("span", "ap-rank", known));
  }
  const suit = slot.suits.length === 1 ? slot.suits : "";
  return element("span", `ap-card ap-back ${suit && `ap-suited ap-${suit}`}`, [
    slot.ranks.length === 1 && element("span", "ap-rank", slot.ranks),
    suit && element("span", "ap-symbol"),
  ]);
}

function narrowed(scene, slot) {
  return {
    suits: slot.suits.length < Object.keys(scene.suits).length ? [...slot.suits] : [],
    ranks: slot.ranks.length < scene.ranks ? slot.ranks : "",
  };
}

const towerMark = (slot) => (slot.seen && !slot.card ? "seen" : slot.told);

export function marks(scene, slot) {
  if (isTower(scene)) return element("span", "ap-told", towerMark(slot));
  const { suits, ranks } = narrowed(scene, slot);
  return element("span", "ap-told", [element("span", "", suits.map(symbol)), element("span", "", ranks)]);
}

export function describeSlot(scene, slot) {
  const what = slot.card ? cardName(scene, slot.card) : "face down";
  if (isTower(scene)) return [what, !slot.card && slot.seen, towerMark(slot)].filter(Boolean).join(", ");
  const { suits, ranks } = narrowed(scene, slot);
  const told = [suits.map((suit) => scene.suits[suit]), [...ranks]].map((values) => values.join(" or "));
  return [what, ...told.filter(Boolean).map((text) => `known to be ${text}`)].join(", ");
}

export function matches(scene, card, about) {
  return isTower(scene) ? card === about : scene.suits[card[0]] === about || card[1] === about;
}
