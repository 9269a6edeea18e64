// The address holds the game's id, or a record's id with the turn and seat, so a reload keeps them.

export const place = () => new URLSearchParams(location.hash.slice(1));
export const gameUrl = (rest = "") => `api/games/${encodeURIComponent(place().get("game"))}${rest}`;

export function placeWith(changes) {
  const there = place();
  for (const [name, value] of Object.entries(changes)) there.set(name, value);
  return there;
}

export function recordUrl(rest = "", changes = {}) {
  return `api/records/${encodeURIComponent(place().get("record"))}${rest}?${placeWith(changes)}`;
}
