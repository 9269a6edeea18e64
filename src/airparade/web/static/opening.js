// Opening a record: from a file, from pasted text, or from a game that has just ended.
import { capitalised, notify } from "./dom.js";
import { ask } from "./server.js";

const fileChooser = document.getElementById("record-file");
const dialog = document.getElementById("paste");
const form = dialog.querySelector("form");
const error = document.getElementById("paste-error");
const variantChoice = document.getElementById("paste-variant");

async function upload(file, seat = "", variant = "") {
  const { id, turn } = await ask(`api/records?${new URLSearchParams({ variant })}`, file);
  location.hash = new URLSearchParams({ record: id, seat, turn });
}

function openDialog(text = "") {
  form.reset();
  form.elements.text.value = text;
  error.textContent = "";
  variantChoice.hidden = true;
  dialog.showModal();
}

function showRefusal(failure) {
  error.textContent = capitalised(failure.message);
  if (!failure.needs_variant) return;
  error.textContent = "This game gives its variant only as a number that is not known here. Which variant is it?";
  variantChoice.hidden = false;
  form.elements.variant.focus();
}

export async function openRecord(file, seat) {
  try {
    await upload(file, seat);
  } catch (failure) {
    if (!failure.needs_variant) return notify(failure.message);
    openDialog(await file.text());
    showRefusal(failure);
  }
}

document.getElementById("open-record").addEventListener("click", () => fileChooser.click());
fileChooser.addEventListener("change", async () => {
  if (fileChooser.files[0]) await openRecord(fileChooser.files[0]);
  fileChooser.value = "";
});
document.getElementById("paste-record").addEventListener("click", () => openDialog());
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { text, variant } = form.elements;
  upload(new Blob([text.value]), "", variant.value).then(() => dialog.close(), showRefusal);
});
