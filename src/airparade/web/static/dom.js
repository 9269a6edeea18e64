// Building elements. Text always goes in as text, so a name can never become markup.

const BANNER_MILLISECONDS = 9000;

export function element(tag, classes = "", children = [], attributes = {}) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (name.startsWith("aria-") && value != null) made.setAttribute(name, value);
    else if (value != null && value !== false) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...[children].flat(3).filter((child) => child || child === 0));
  return made;
}

export function button(label, onclick, { classes = "", ...attributes } = {}) {
  const key = typeof label === "string" ? label : null;
  return element("button", `button ${classes}`, label, { type: "button", "data-key": key, onclick, ...attributes });
}

export function table(heads, rows) {
  const row = (tag, cells) => element("tr", "", cells.map((cell) => element(tag, "", cell)));
  return element("table", "", [row("th", heads), rows.map((cells) => row("td", cells))]);
}

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

// A line between the header and the table, so that it covers nothing.
function banner(id) {
  const shown = document.getElementById(id);
  let timer;
  const hide = () => (shown.hidden = true);
  function show(message) {
    if (!message) return;
    shown.replaceChildren(
      element("span", "", capitalised(message)),
      element("button", "dismiss", "×", { "type": "button", "aria-label": "Dismiss", "onclick": hide }),
    );
    shown.hidden = false;
    clearTimeout(timer);
    timer = setTimeout(hide, BANNER_MILLISECONDS);
  }
  return [show, hide];
}

export const [notify, hideNotice] = banner("notice");
export const [announce, hideNews] = banner("news");
