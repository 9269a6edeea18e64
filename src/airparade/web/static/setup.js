// The new-game form.
import { capitalised, element } from "./dom.js";
import { gameOfPreset } from "./games/index.js";
import { ask } from "./server.js";

const SHARED_BOTS = { search: "search: slow and strong", ismcts: "ismcts", random: "random" };
const FIRST_NAMES = ["Terry", "Jen", "Sue", "Ada", "Bo"];

const dialog = document.getElementById("setup");
const form = dialog.querySelector("form");
const { preset, variant, role, players, ring, seed, pace } = form.elements;
const error = document.getElementById("form-error");
let ownBots = {};
const chosenGame = () => gameOfPreset(preset.value);
const chosenVariant = () => (chosenGame().hasVariants ? variant.value.trim() : "");
const option = ([value, text]) => element("option", "", String(text), { value });

export const botPause = () => Number(localStorage.getItem("pace") ?? 1300);

export const lastChoices = () => JSON.parse(localStorage.getItem("choices") ?? "{}");
const botCount = () => players.value - (role.value === "watch" ? 0 : 1);

// Each seat keeps its bot, and a new seat gets the last one's.
function listBots(chosen = new FormData(form).getAll("bot")) {
  const count = botCount();
  const labels = count > FIRST_NAMES.length ? ["Bots"] : FIRST_NAMES.slice(0, count);
  const bots = Object.entries({ ...chosenGame().bots, ...SHARED_BOTS, ...ownBots });
  document.getElementById("bot-choices").replaceChildren(...labels.map((label, index) => {
    const menu = element("select", "", bots.map(option), { name: "bot" });
    const wanted = chosen[index] ?? chosen.at(-1);
    if (bots.some(([name]) => name === wanted)) menu.value = wanted;
    return element("label", "", [label, menu]);
  }));
}

function listPlayers() {
  const [least, usual, most] = chosenGame().seats[preset.value];
  players.replaceChildren(...Array.from({ length: most - least + 1 }, (_, more) => option([least + more, least + more])));
  players.value = usual;
  document.getElementById("ring-choice").hidden = !chosenGame().hasRing;
  document.getElementById("variant-choice").hidden = !chosenGame().hasVariants;
  listBots();
}

async function listVariants() {
  const names = await ask("api/variants").catch(() => []);
  document.getElementById("variants").replaceChildren(...names.map((name) => option([name, ""])));
}

function choices() {
  const bots = new FormData(form).getAll("bot");
  return {
    preset: preset.value,
    variant: chosenVariant(),
    players: Number(players.value),
    ring: chosenGame().hasRing && ring.checked,
    bots: Array.from({ length: botCount() }, (_, index) => bots[index] ?? bots[0]),
    seed: seed.value,
    watch: role.value === "watch",
  };
}

// Add the bots that `airparade serve --bot` was given, and restore the last settings.
export function offerBots(names) {
  ownBots = Object.fromEntries(names.map((name) => [name, name]));
  const last = lastChoices();
  if (gameOfPreset(last.preset)) preset.value = last.preset;
  listPlayers();
  if (last.players) players.value = last.players;
  ring.checked = last.ring;
  variant.value = last.variant ?? "";
  listBots(last.bots);
}

export function openSetup() {
  error.textContent = seed.value = "";
  pace.value = botPause();
  dialog.showModal();
}

export function whenDealt(deal) {
  preset.addEventListener("change", listPlayers);
  for (const menu of [players, role]) menu.addEventListener("change", () => listBots());
  variant.addEventListener("focus", listVariants, { once: true });
  pace.addEventListener("change", () => localStorage.setItem("pace", pace.value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    deal(choices()).then(() => dialog.close(), (failure) => (error.textContent = capitalised(failure.message)));
  });
  listPlayers();
}
