// The new-game form.
import { capitalised, element } from "./dom.js";
import { earlierGames } from "./earlier.js";
import { gameOfPreset } from "./games/index.js";
import { insist, Task } from "./server.js";

const FIRST_NAMES = ["Terry", "Jen", "Sue", "Ada", "Bo"];

const dialog = document.getElementById("setup");
const form = dialog.querySelector("form");
const { preset, variant, role, players, ring, seed, pace } = form.elements;
const error = document.getElementById("form-error");
const fetchingBots = new Task();
let offered = [];
const chosenGame = () => gameOfPreset(preset.value);
const chosenVariant = () => (chosenGame().hasVariants ? variant.value.trim() : "");
const option = ([value, text]) => element("option", "", String(text), { value });

export const botPause = () => Number(localStorage.getItem("pace") ?? 1300);

// A new tab starts from the latest settings of any, and then keeps its own.
export const lastChoices = () => JSON.parse(sessionStorage.getItem("choices") ?? localStorage.getItem("choices") ?? "{}");

export function rememberChoices(choices) {
  for (const store of [localStorage, sessionStorage]) store.setItem("choices", JSON.stringify(choices));
}

const botCount = () => players.value - (role.value === "watch" ? 0 : 1);

// Each seat keeps its bot, and a new seat gets the last one's.
function listBots(chosen = new FormData(form).getAll("bot")) {
  const count = botCount();
  const labels = count > FIRST_NAMES.length ? ["Bots"] : FIRST_NAMES.slice(0, count);
  const bots = offered.map(({ name, about }) => [name, about ? `${name}: ${about}` : name]);
  document.getElementById("bot-choices").replaceChildren(...labels.map((label, index) => {
    const menu = element("select", "", bots.map(option), { name: "bot" });
    const wanted = chosen[index] ?? chosen.at(-1);
    if (bots.some(([name]) => name === wanted)) menu.value = wanted;
    return element("label", "", [label, menu]);
  }));
}

// Until they have come, the form names none, and the server takes its usual ones.
function fetchBots(chosen = new FormData(form).getAll("bot")) {
  const table = new URLSearchParams({ preset: preset.value, variant: chosenVariant() });
  fetchingBots.start(async (signal) => {
    offered = await insist(`api/menu?${table}`, undefined, signal);
    listBots(chosen);
  }, () => {}); // Deal says what is wrong with a variant
}

function listPlayers() {
  const [least, usual, most] = chosenGame().seats[preset.value];
  players.replaceChildren(...Array.from({ length: most - least + 1 }, (_, more) => option([least + more, least + more])));
  players.value = usual;
  document.getElementById("ring-choice").hidden = !chosenGame().hasRing;
  document.getElementById("variant-choice").hidden = !chosenGame().hasVariants;
}

function showTable(chosenBots) {
  offered = [];
  listBots([]);
  fetchBots(chosenBots);
}

async function listVariants(signal) {
  const names = await insist("api/variants", undefined, signal);
  document.getElementById("variants").replaceChildren(...names.map((name) => option([name, ""])));
}

function choices() {
  const bots = new FormData(form).getAll("bot");
  return {
    preset: preset.value,
    variant: chosenVariant(),
    players: Number(players.value),
    ring: chosenGame().hasRing && ring.checked,
    bots: bots.length ? Array.from({ length: botCount() }, (_, index) => bots[index] ?? bots[0]) : [],
    seed: seed.value,
    watch: role.value === "watch",
  };
}

export function openSetup() {
  const last = lastChoices();
  if (gameOfPreset(last.preset)) preset.value = last.preset;
  listPlayers();
  if (last.players) players.value = last.players;
  ring.checked = last.ring;
  variant.value = last.variant ?? "";
  showTable(last.bots ?? []);
  error.textContent = seed.value = "";
  pace.value = botPause();
  document.getElementById("earlier").replaceChildren(...earlierGames());
  dialog.showModal();
}

export function whenDealt(deal) {
  preset.addEventListener("change", () => {
    const chosen = new FormData(form).getAll("bot");
    listPlayers();
    showTable(chosen);
  });
  variant.addEventListener("change", () => fetchBots());
  for (const menu of [players, role]) menu.addEventListener("change", () => listBots());
  for (const field of document.querySelectorAll("[list=variants]")) {
    field.addEventListener("focus", () => new Task().start(listVariants), { once: true });
  }
  pace.addEventListener("change", () => localStorage.setItem("pace", pace.value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    deal(choices()).then(() => dialog.close(), (failure) => (error.textContent = capitalised(failure.message)));
  });
}
