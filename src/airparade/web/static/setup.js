// The new-game form.
import { capitalised, element } from "./dom.js";

const SEATS = { "air-parade": [2, 4, 6], "hanabi": [2, 2, 6], "hanab-live": [2, 2, 6], "tower": [3, 4, 20] };
const SHARED_BOTS = { search: "search: slow and strong", ismcts: "ismcts", random: "random" };
const PARADE_BOTS = { tips: "tips: plays like a person", hat: "hat: hints in code", ...SHARED_BOTS, "random-safe": "random-safe" };
const TOWER_BOTS = { trader: "trader: plays like a person", ...SHARED_BOTS };
const FIRST_NAMES = ["Terry", "Jen", "Sue", "Ada", "Bo"];

const dialog = document.getElementById("setup");
const form = dialog.querySelector("form");
const { preset, players, ring, seed, pace } = form.elements;
const error = document.getElementById("form-error");
const option = ([value, text]) => element("option", "", String(text), { value });

export const botPause = () => Number(localStorage.getItem("pace") ?? 1300);

function listBots() {
  const count = players.value - 1;
  const labels = count > FIRST_NAMES.length ? ["Bots"] : FIRST_NAMES.slice(0, count);
  const bots = Object.entries(preset.value === "tower" ? TOWER_BOTS : PARADE_BOTS);
  document.getElementById("bot-choices").replaceChildren(...labels.map((label) =>
    element("label", "", [label, element("select", "", bots.map(option), { name: "bot" })])));
}

function listPlayers() {
  const [least, usual, most] = SEATS[preset.value];
  players.replaceChildren(...Array.from({ length: most - least + 1 }, (_, more) => option([least + more, least + more])));
  players.value = usual;
  document.getElementById("ring-choice").hidden = preset.value !== "tower";
  listBots();
}

function choices() {
  const bots = new FormData(form).getAll("bot");
  return {
    preset: preset.value,
    players: Number(players.value),
    ring: preset.value === "tower" && ring.checked,
    bots: Array.from({ length: players.value - 1 }, (_, index) => bots[index] ?? bots[0]),
    seed: seed.value,
  };
}

export function openSetup() {
  error.textContent = "";
  pace.value = botPause();
  dialog.showModal();
}

export function whenDealt(deal) {
  preset.addEventListener("change", listPlayers);
  players.addEventListener("change", listBots);
  pace.addEventListener("change", () => localStorage.setItem("pace", pace.value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    deal(choices()).then(() => dialog.close(), (failure) => (error.textContent = capitalised(failure.message)));
  });
  listPlayers();
}
