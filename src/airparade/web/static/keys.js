// The keyboard. docs/table.md and the Rules dialog list the keys.
import { movesOf, targetsOf } from "./controls.js";

const SHORTCUTS = { p: "play", h: "hint", d: "discard", o: "offer", a: "accept" };
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

// Keys that several values share, such as B for blue and black, go round them.
function hintKey(key, ui, actions) {
  const values = [...document.querySelectorAll("[data-key^=about-]")].map((choice) => choice.dataset.key.slice(6));
  const matching = values.filter((value) => value[0].toLowerCase() === key);
  if (matching.length) actions.choose({ about: matching[(matching.indexOf(ui.about) + 1) % matching.length] });
  return matching.length > 0;
}

// Whether the key has changed what the player is about to confirm.
export function handleKey(event, scene, ui, actions) {
  const key = event.key.toLowerCase();
  const step = ARROWS[event.key];
  if (key === "escape") actions.cancel();
  else if (scene.turns != null) {
    if (!event.key.startsWith("Arrow") || !(step || event.target.matches("select"))) return false;
    // A closed menu would take any arrow key for a new choice. Space or Enter opens it.
    event.preventDefault();
    const turn = scene.turn + step;
    if (turn >= 0 && turn <= scene.turns) actions.seek({ turn });
  } else if (ui.mode === "hint" && hintKey(key, ui, actions)) return true;
  else if (step && ["hint", "offer"].includes(ui.mode)) {
    const targets = targetsOf(scene, ui.mode);
    const at = targets.indexOf(ui.target);
    actions.choose({ target: targets.at(at < 0 ? Math.min(step, 0) : (at + step) % targets.length) });
    return true;
  } else if (key === "s") actions.skip();
  else if (!ui.busy && movesOf(scene, SHORTCUTS[key]).length) actions.start(SHORTCUTS[key]);
  else if (actions.picksCard() && scene.hands[scene.seat][key - 1]) {
    actions.pick(key - 1);
    return true;
  }
  return false;
}
