// Makes the page look like a fresh drawing by changing only what differs. So an open menu, a drag,
// the focus and every scroll position outlast a redraw.

const HANDLERS = ["onclick", "onchange"];

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;

function patchAttributes(shown, wanted) {
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) === value) continue;
    if (name === "style") shown.style.cssText = value; // the page's policy forbids setting the attribute
    else shown.setAttribute(name, value);
  }
  for (const name of HANDLERS) shown[name] = wanted[name];
}

function patchNode(shown, wanted) {
  if (shown.nodeType === Node.TEXT_NODE) {
    if (shown.data !== wanted.data) shown.data = wanted.data;
    return;
  }
  const value = wanted.value;
  patchAttributes(shown, wanted);
  patchChildren(shown, [...wanted.childNodes]);
  const isInUse = shown.matches(":active") || (shown.matches("select") && shown === document.activeElement);
  if (shown.matches("input, select") && !isInUse && shown.value !== value) shown.value = value;
}

// A node is never moved, since that would take the focus from it.
export function patchChildren(parent, wanted) {
  let left = [...parent.childNodes];
  for (const node of wanted) {
    const at = left.findIndex((shown) => identity(shown) === identity(node));
    if (at < 0) {
      parent.insertBefore(node, left[0] ?? null);
      continue;
    }
    for (const passed of left.slice(0, at)) passed.remove();
    patchNode(left[at], node);
    left = left.slice(at + 1);
  }
  for (const unwanted of left) unwanted.remove();
}
