// Air Parade and its Hanabi presets.
import { deckButton, face, labelledFace, meter, suited, symbol } from "../cards.js";
import { capitalised, element } from "../dom.js";

// The least, the usual and the most players.
export const seats = { "air-parade": [2, 4, 6], "hanabi": [2, 2, 6], "hanab-live": [2, 2, 6] };
export const hasRing = false;
export const hasVariants = true;
export const unseenTitle = "The deck";

export function cardName(scene, card) {
  const marks = ["inverted", "reversed"].filter((mark) => scene[mark].includes(card[0]));
  return [`${scene.suits[card[0]]} ${card[1]}`, ...marks].join(", ");
}

export const matches = (scene, card, about) => scene.touches[about].includes(card);
export const cardRows = (scene) => Object.keys(scene.suits).map((suit) => scene.cards.filter((card) => card[0] === suit));
export const seatNote = (scene, seat) => (scene.bots && seat !== scene.seat ? scene.bots[seat - 1] : "");
export const isDown = () => false;
export const isFar = () => false;
export const seatOrder = (scene, clockwise) => clockwise;
export const neededOnTurn = [".centre"];
export const changesHand = (move, seat) => move.player === seat && move.kind !== "hint";
export const moveButtons = (scene, { start }) => [start("Play card", "play"), start("Give hint", "hint"), start("Discard card", "discard")];

export function hintRows(scene, choice) {
  const [suitHints, rankHints] = scene.hint_rows;
  const symbolOf = (name) => Object.keys(scene.suits).filter((suit) => scene.suits[suit] === name).map(symbol);
  return [
    suitHints.map((name) => choice(name, [symbolOf(name), ` ${capitalised(name)}`], "suit")),
    rankHints.map((name) => choice(name, capitalised(name))),
  ];
}

export function whyNoHint(scene, about) {
  const row = scene.hint_rows.find((hints) => hints.includes(about));
  const barred = scene.alternating && row.includes(scene.history.findLast((move) => move.about)?.about);
  return barred ? "Here a hint must be of another kind than the last one." : "In this game a hint must match a card.";
}

// A face-down card shows whatever is certain about it.
export function back(slot) {
  const suit = slot.suits.length === 1 ? slot.suits : "";
  return suited(suit, `ap-card ap-back ${suit && "ap-suited"}`, [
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

export function marks(scene, slot) {
  const { suits, ranks } = narrowed(scene, slot);
  return [element("span", "", suits.map(symbol)), element("span", "", ranks)];
}

export function knownOf(scene, slot) {
  const { suits, ranks } = narrowed(scene, slot);
  const told = [suits.map((suit) => scene.suits[suit]), [...ranks]].map((values) => values.join(" or "));
  return told.filter(Boolean).map((text) => `known to be ${text}`);
}

function tokens(label, left, most) {
  const dots = Array.from({ length: most }, (_, index) => element("span", `token ${index + 1 <= left ? "" : index < left ? "half" : "spent"}`));
  return meter(label, element("span", "tokens", dots, { role: "img", "aria-label": `${left} of ${most}` }));
}

export function centre(scene, actions) {
  const shown = (card, classes) => labelledFace(card, cardName(scene, card), classes);
  const piles = scene.tops.map((top) => shown(top));
  const figure = (label, text) => meter(label, element("b", "", text));
  const discards = scene.discards.map((card) => shown(card, "ap-small"));
  return [
    element("div", "meters", [
      meter("Score", element("b", "", `${scene.score} / ${scene.max_score}`)),
      tokens("Hints", scene.hints, scene.max_hints),
      tokens("Booms", scene.booms, scene.max_booms),
      scene.turns_left != null && !scene.done && figure("Turns", String(scene.turns_left)),
      scene.pace != null && figure("Pace", String(scene.pace)),
      scene.efficiency != null && figure("Efficiency", scene.efficiency.toFixed(2)),
    ]),
    element("div", "ap-row piles", [deckButton("Deck", scene.deck_size, actions), piles]),
    element("div", "ap-row ap-wrap discards", discards.length ? discards : element("span", "quiet", "No discards yet"),
      { role: "group", "aria-label": "Discards" }),
  ];
}

export function result(scene) {
  const played = scene.piles.reduce((sum, height) => sum + height);
  return [
    element("div", "final", `${scene.score} / ${scene.max_score}`),
    played > scene.score && element("p", "", `In this game ${scene.booms ? "only a perfect show scores" : "the last boom scores 0"}, so the ${played} cards on the piles do not count.`),
  ];
}

export function news(before, scene) {
  const lastRound = before.deck_size > 0 && scene.deck_size === 0 && !scene.done;
  return lastRound ? "The last card is drawn. Everyone gets one more turn." : "";
}

export function whyBarred(scene, isBarred) {
  if (scene.hints < 1) return `No ${scene.hints ? "whole " : ""}hint token is left. A discard wins ${scene.half_hints ? "half of " : ""}one back.`;
  if (isBarred("hint")) return "No hint that you may give now would match a card.";
  return isBarred("discard") ? "You may not discard while every hint token is in hand." : "";
}

function variantLessons(scene) {
  const named = (suits) => suits.map((suit) => scene.suits[suit]).join(" and ");
  const row = (cards) => element("span", "ap-row ap-wrap", cards.map((card) => face(card, "ap-small")));
  const deck = cardRows(scene).map((cards) => row(cards.flatMap((card) => Array(scene.copies[scene.cards.indexOf(card)]).fill(card))));
  const touches = Object.entries(scene.touches).map(([hint, cards]) => [`“${hint}” touches ${cards.length ? "" : "nothing, and may always be given."}`,
    cards.length > 0 && element("span", "ap-row ap-wrap", cards.map((card) => labelledFace(card, cardName(scene, card), "ap-small")))]);
  return [
    [`The variant: ${scene.variant}`, [
      `Its suits are ${Object.values(scene.suits).join(", ")}. Above are all of their cards, in the order in which they are played. Where
        this differs from the steps below, the variant holds.`,
      scene.half_hints && "A discard or a finished suit wins only half a hint token back.",
      scene.alternating && "Colour hints and rank hints must take turns.",
      scene.inverted.length > 0 && `Cards of ${named(scene.inverted)} are marked ⇅. For them, playing and discarding swap their
        effects: Discard puts one on its pile, or booms if it does not fit, and Play throws one away. A card of yours that seems
        to be one is tagged “Discard to play” or “Play to drop”. If a partner is wrong about one, its tag says what would
        happen: “loses it” or “to pile”. You may discard with every hint token in hand.`,
      scene.reversed.length > 0 && `Cards of ${named(scene.reversed)} are marked ↓. Their pile starts with the 5 and goes down to the 1.`,
    ].filter(Boolean), deck],
    ["What each hint touches", touches],
  ];
}

export function lessons(scene) {
  const strict = scene.preset !== "air-parade";
  const cards = (text) => text.split(" ").map((card) => face(card));
  return [
    ...(scene.variant ? variantLessons(scene) : []),
    ["Build the piles", `You all win or lose together. Build a pile for each suit, from 1 up to 5; each card is a point. A suit
      has three 1s, two each of 2, 3 and 4, and a single 5.`, cards("R1 R2 R3 R4 R5")],
    ["You cannot see your own cards", `You see everyone else’s. The marks under a card are the suits and ranks that hints still
      allow, and a face-down card shows what is certain. Click any card to see what it could be.`,
    [back({ suits: "RG", ranks: "12" }), back({ suits: "R", ranks: "12" }), back({ suits: "RG", ranks: "1" })]],
    ["On your turn, do one thing", [
      "Play a card. If it is next on its pile, it scores. If not, it is lost, and so is a boom token.",
      `Give a hint, for a hint token: name a suit or a rank, and a partner learns which of their cards match.
        ${strict ? "It must match a card." : "It may match nothing."}`,
      `Discard a card, to win a hint token back${strict ? ", unless all are in hand. A finished suit wins one too" : ""}.
        After a play or a discard you draw, and your newest card is on the right.`,
    ]],
    ["The end", `The game ends when the piles are full, one round after the last card is drawn, or with the last boom
      token${strict ? ", which scores 0" : ""}. “Pace” counts the discards that you can still afford, and “Efficiency” the cards
      played or touched for each hint spent.`],
    ["How the companion and tips bots read a hint", [
      `A hint singles out a card if it touches only that one, or only one that was not told the same kind of thing before. The bot
        plays that card if it could be playable, even if you meant “keep it”. It expects the same of you.`,
      "With no such card, and a boom to spare, it may bet on a card that has a chance of 70% or more.",
      `It discards the card least likely to be needed, which is not always the oldest. On your turn, each hand shows the cards
        that its holder will “play”, or the one that they would “drop”. They change as you choose a hint, before you send it.`,
    ], cards("G3 B1 Y4")],
    ["Tips, in order", [
      `1. Play a card of yours that is marked “play”. If a boom can be spared, a chance of 70% will do, or 50% with five cards
        left in the deck; click a card to see it.`,
      "2. If one of the next two players would drop a 5 or another last copy, give a hint that changes that.",
      `3. Give a hint that makes a partner with no play mark a playable card “play”, and no wrong one. Pick one that marks a low
        card, and tells of many other needed cards. It is wasted if somebody is about to play all that it marks.`,
      `4. With all the hint tokens, or three cards left in the deck, give a harmless hint that touches many needed cards.
        Otherwise discard your “drop” card.`,
      `5. On your last turn, show a play to somebody who still has a turn. If there is none and a boom can be spared, play your
        likeliest card.`,
    ]],
  ];
}
