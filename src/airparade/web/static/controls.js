// What lies under the player's cards: the moves of a game, or the steps of a record.
import { face } from "./cards.js";
import { button, element } from "./dom.js";
import { fateOf, forecast } from "./forecast.js";
import { gameOf } from "./games/index.js";
import { ENDINGS } from "./panels.js";

const PROMPTS = {
  play: "Choose a card to play.",
  discard: "Choose a card to discard.",
  offer: "Choose a card, and who to offer it to.",
  accept: "Choose the card to hand back.",
  down: "Put your hand down? You can make no more moves after that.",
};

export const movesOf = (scene, kind) => scene.legal.filter((move) => move.kind === kind);
export const targetsOf = (scene, kind) => [...new Set(movesOf(scene, kind).map((move) => move.target))];

export function chosenMove(scene, ui) {
  return movesOf(scene, ui.mode).find((move) => ["slot", "target", "about"].every((part) => move[part] === ui[part]));
}

function confirmation(scene, ui, actions) {
  const move = chosenMove(scene, ui);
  return element("div", "buttons", [
    button("Confirm", () => actions.move(move), { classes: "primary", disabled: !move || ui.busy }),
    button("Cancel", actions.cancel),
  ]);
}

function targetButtons(scene, ui, actions) {
  return element("div", "buttons", targetsOf(scene, ui.mode).map((seat) =>
    button(scene.names[seat], () => actions.choose({ target: seat }), { "aria-pressed": ui.target === seat })));
}

function hintPopover(scene, ui, actions) {
  const choice = (about, label = about, classes = "") => button(label, () => actions.choose({ about }), {
    classes, "data-key": `about-${about}`, "aria-pressed": ui.about === about,
  });
  const rows = gameOf(scene).hintRows(scene, choice);
  const refused = ui.target != null && ui.about && !chosenMove(scene, ui);
  return element("div", "popover", [
    element("p", "prompt", refused ? gameOf(scene).whyNoHint(scene, ui.about) : forecast(scene, chosenMove(scene, ui))),
    targetButtons(scene, ui, actions),
    rows.map((row) => element("div", "buttons", row)),
    confirmation(scene, ui, actions),
  ], { role: "dialog", "aria-label": "Give a hint" });
}

function moveButtons(scene, ui, actions) {
  const usable = (kind) => ({ "data-key": `start-${kind}`, "disabled": ui.busy || !movesOf(scene, kind).length });
  const start = (label, kind) => button(label, () => actions.start(kind), usable(kind));
  const atOnce = (label, kind) => button(label, () => actions.move(movesOf(scene, kind)[0]), usable(kind));
  const suggest = button("Suggest a move", actions.suggest, { disabled: ui.busy || !scene.legal.length });
  const skip = button(gameOf(scene).isDown(scene, scene.seat) ? "Skip to the end" : "Skip to my turn", actions.skip, { disabled: ui.busy });
  return [gameOf(scene).moveButtons(scene, { start, atOnce }), scene.legal.length ? suggest : skip, ui.busy && scene.legal.length > 0 && button("Cancel", actions.cancel)];
}

function status(scene, ui) {
  if (ui.busy && ui.thinking) return "Looking for the best move…";
  if (scene.player !== scene.seat) return `${scene.names[scene.player]}’s turn`;
  if (!scene.offer) return "Your turn";
  const [seat, slot] = scene.offer;
  return [`${scene.names[seat]} offers you `, face(scene.hands[seat][slot].card, "ap-small")];
}

function gameControls(scene, ui, actions) {
  if (scene.done) {
    return [element("p", "prompt", "The game is over."), element("div", "buttons", button("Show the result", actions.showEnd))];
  }
  if (scene.failure) {
    return [element("p", "prompt", "A bot has failed."), element("div", "buttons", button("Show the error", actions.showEnd))];
  }
  if (ui.mode === "hint") return hintPopover(scene, ui, actions);
  if (!ui.mode) {
    const barred = scene.legal.length ? gameOf(scene).whyBarred(scene, (kind) => !movesOf(scene, kind).length) : "";
    return [
      element("p", "prompt", status(scene, ui)),
      element("div", "buttons", moveButtons(scene, ui, actions)),
      barred && element("p", "quiet barred", barred),
    ];
  }
  const refused = ui.slot != null && (ui.mode !== "offer" || ui.target != null) && !chosenMove(scene, ui);
  const move = chosenMove(scene, ui);
  const prompt = move?.fate ? fateOf(scene, move) : PROMPTS[ui.mode];
  return [
    element("p", "prompt", refused ? "They have held that card, or just rejected it." : prompt),
    ui.mode === "offer" && targetButtons(scene, ui, actions),
    confirmation(scene, ui, actions),
  ];
}

function ending(scene) {
  if (scene.done) return `${ENDINGS[scene.end]} Score ${scene.score}.`;
  if (scene.failure) return `The game stopped here: ${scene.failure.error}`;
  return scene.abandoned ? "The game was abandoned here." : "The record stops here, before the end of the game.";
}

function recordControls(scene, ui, actions) {
  const step = (label, turn) => button(label, () => actions.seek({ turn }), {
    disabled: turn === scene.turn || turn < 0 || turn > scene.turns,
  });
  const menu = (name, label, options, chosen) => element("select", "",
    options.map(([value, text]) => element("option", "", text, { value, selected: value === chosen })),
    { "aria-label": label, "data-key": name, onchange: (event) => actions.seek({ [name]: event.target.value }) });
  const seats = [["", "All cards"], ...scene.names.map((name, seat) => [seat, `As ${name} saw it`])];
  const games = scene.numbers.map((number) => [number, `Game ${number}`]);
  return [
    element("p", "prompt", [`Move ${scene.turn} of ${scene.turns}`, scene.turn === scene.turns && `. ${ending(scene)}`]),
    element("input", "", [], {
      type: "range", min: 0, max: scene.turns, value: scene.turn, "aria-label": "Move", "data-key": "turn",
      onchange: (event) => actions.seek({ turn: event.target.value }),
    }),
    element("div", "buttons", [
      step("Start", 0), step("Back", scene.turn - 1), step("Next", scene.turn + 1), step("End", scene.turns),
      scene.done ? button("Show the result", actions.showEnd)
        : button(ui.running ? "Pause" : "Run", () => actions.run(!ui.running), { "data-key": "run" }),
      scene.failure && button("Show the error", actions.showEnd),
      menu("seat", "Seat", seats, scene.seat ?? ""),
      scene.games > 1 && menu("game", "Game", games, scene.game),
    ]),
  ];
}

export function drawControls(scene, ui, actions) {
  const content = scene.turns == null ? gameControls(scene, ui, actions) : recordControls(scene, ui, actions);
  return element("section", "controls", content, { "aria-label": "Controls" });
}
