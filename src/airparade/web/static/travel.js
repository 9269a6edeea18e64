// A card that is played or discarded is seen to travel from its hand.
import { face } from "./cards.js";

const MILLISECONDS = 450;

// Call it before the table is drawn again. What it returns starts the journey, after that.
export function prepareTravel(before, scene) {
  const move = scene.history.at(-1);
  const isNextTurn = before?.turn === scene.turn - 1 && before.hands.length === scene.hands.length;
  if (!isNextTurn || !move.card || matchMedia("(prefers-reduced-motion: reduce)").matches) return () => {};
  const start = document.querySelector(`[data-key="card-${move.player}-${move.slot}"]`)
    ?? document.querySelector(".deck");
  const from = start.getBoundingClientRect();
  return () => {
    const goal = document.querySelector(`${move.scored ? ".piles" : ".discards"} [data-card="${move.card}"]`);
    if (!goal) return;
    const to = goal.getBoundingClientRect();
    const card = face(move.card, "travelling");
    const place = ({ left, top, width }) => ({ translate: `${left}px ${top}px`, scale: width / card.offsetWidth });
    document.body.append(card);
    card.animate([place(from), place(to)], { duration: MILLISECONDS, easing: "ease-in-out" }).onfinish = () => card.remove();
  };
}
