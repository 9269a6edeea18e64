// Cards, as both games draw them.
import { element } from "./dom.js";

// The style sheet has the plain suits. The scene says how a variant's other suits look.
let looks = {};
let marked = {};

export function useLooks(scene) {
  looks = scene.looks ?? {};
  marked = { inverted: scene.inverted ?? [], reversed: scene.reversed ?? [] };
}

export function suited(suit, classes, children, attributes) {
  const made = element("span", `${classes} ap-${suit}`, children, attributes);
  for (const [mark, suits] of Object.entries(marked)) made.classList.toggle(mark, suits.includes(suit));
  for (const [name, value] of Object.entries(looks[suit] ?? {})) made.style.setProperty(name, value);
  return made;
}

export const symbol = (suit) => suited(suit, "ap-symbol", [], { "aria-hidden": true });

export function face(card, classes = "") {
  if (card.length === 1) {
    const made = element("span", `ap-card ap-type ${classes}`, element("span", "ap-rank", card));
    made.style.setProperty("--type", card.charCodeAt(0) - 65);
    return made;
  }
  const empty = card[1] === "0";
  return suited(card[0], `ap-card ${classes} ${empty ? "ap-empty" : ""}`, [
    !empty && element("span", "ap-rank", card[1]),
    element("span", "ap-symbol"),
  ]);
}

export function labelledFace(card, label, classes = "") {
  const made = face(card, classes);
  made.dataset.card = card;
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", label);
  return made;
}

export function meter(label, content) {
  return element("div", `meter ${label.toLowerCase()}`, [element("span", "quiet", label), content]);
}

export function deckButton(label, count, actions) {
  const pile = element("span", "ap-card ap-back", element("span", "ap-rank", String(count)));
  return element("button", "pick deck", pile, {
    "data-key": "deck", "aria-label": `${label}: ${count} cards`, onclick: () => actions.showOverlay(),
  });
}
