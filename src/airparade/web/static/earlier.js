// The games that this browser has played lately, so that a new deal loses none.
import { element } from "./dom.js";

const MOST = 6;

const remembered = () => JSON.parse(localStorage.getItem("games") ?? "[]");

export const lastGame = () => remembered()[0]?.id;

export function forgetGame(id) {
  localStorage.setItem("games", JSON.stringify(remembered().filter((game) => game.id !== id)));
}

export function rememberGame(id, scene) {
  const state = scene.done ? `ended with ${scene.score} points` : `${scene.turn} moves so far`;
  const text = `${scene.title}, ${scene.names.length} players, ${state}`;
  const others = remembered().filter((game) => game.id !== id && game.isBegun);
  const isBegun = scene.history.some((move) => move.player === scene.seat);
  localStorage.setItem("games", JSON.stringify([{ id, text, isBegun }, ...others].slice(0, MOST)));
}

export function earlierGames() {
  const link = ({ id, text }) => element("a", "", text, { "href": `#${new URLSearchParams({ game: id })}`, "data-closes": true });
  const begun = remembered().filter((game) => game.isBegun);
  return begun.length ? [element("h3", "", "Go back to"), element("ul", "", begun.map((game) => element("li", "", link(game))))] : [];
}
