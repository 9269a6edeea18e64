// What will or may become of a card in Air Parade, said before the move is made.
import { wholePercent } from "./panels.js";

const isInverted = (scene, card) => scene.inverted.includes(card[0]);
const isPlayable = (scene, card) => scene.playable.includes(card);
const listed = (parts) => new Intl.ListFormat("en", { type: "disjunction" }).format(parts);

// Of the player's own card, by exact chances.
export function fateOf(scene, { slot, fate }) {
  const ends = [
    ["goes on its pile", fate.scores],
    ["booms", fate.booms],
    ["is thrown away", fate.discarded - fate.lost],
    ["is thrown away as a last copy", fate.lost],
  ].filter(([, chance]) => chance > 1e-6);
  const card = slot == null ? "the deck’s last card" : `card ${slot + 1}`;
  if (ends.length === 1) return `It is certain that ${card} ${ends[0][0]}.`;
  const chances = ends.map(([end, chance]) => `${end} (${wholePercent(chance)})`);
  return `By hints and counting alone, ${card} ${listed(chances)}.`;
}

// Whether the holder's belief about an inverted suit sends a card the other way than they mean.
export function isMistaken(scene, card, slot, takenForInverted) {
  return Boolean(card) && isInverted(scene, card) !== takenForInverted.includes(slot);
}

// How a bot will read the chosen hint, as far as the player can tell.
export function forecast(scene, hint) {
  if (!hint?.reading) return "Who gets the hint, and about what?";
  const [plays, discard, takenForInverted] = hint.reading;
  const name = scene.names[hint.target];
  const cardAt = (slot) => scene.hands[hint.target][slot].card;
  const goesAstray = (slot) => isMistaken(scene, cardAt(slot), slot, takenForInverted);
  const cards = (slots) => `card ${slots.map((slot) => slot + 1).join(" and ")}`;
  function ending(slots) {
    const astray = slots.filter(goesAstray);
    if (astray.length) return `, but would mistake the suit of ${cards(astray)} and so throw it away!`;
    return slots.every((slot) => isPlayable(scene, cardAt(slot))) ? "." : ", and that would boom!";
  }
  if (plays.length) return `${name} will read this as “play ${cards(plays)}”${ending(plays)}`;
  if (hint.bet != null) return `${name} will see no sure play, but may bet on ${cards([hint.bet])}${ending([hint.bet])}`;
  const dropping = `${name} will see no play, and would next discard ${cards([discard])}`;
  if (!scene.hands[hint.target][discard] || !goesAstray(discard)) return `${dropping}.`;
  return `${dropping}, but would mistake its suit, and it would ${isPlayable(scene, cardAt(discard)) ? "go on its pile." : "boom!"}`;
}
