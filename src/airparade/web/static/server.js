// Requests to the server.
import { hideNotice, notify } from "./dom.js";

const FIRST_WAIT = 500; // milliseconds
const LONGEST_WAIT = 8000;

// A refusal is thrown with its `status`, and with whatever else the reply holds.
export async function ask(url, body, signal) {
  const sent = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const reply = await fetch(url, { ...sent, signal }).catch(() => null);
  const data = await reply?.json().catch(() => null);
  signal?.throwIfAborted();
  if (!reply) throw new Error("the server does not answer");
  if (!data) throw new Error("the server failed");
  if (!reply.ok) throw Object.assign(new Error(data.error), data, { status: reply.status });
  return data;
}

export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    setTimeout(resolve, milliseconds);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}

// Ask until the server has judged the request, or the signal says that it is no longer wanted.
// A request for a move names its turn, so repeating it cannot make a second move.
export async function insist(url, body, signal) {
  for (let wait = FIRST_WAIT; ; wait = Math.min(2 * wait, LONGEST_WAIT)) {
    try {
      const data = await ask(url, body, signal);
      if (wait > FIRST_WAIT) hideNotice();
      return data;
    } catch (failure) {
      if (signal.aborted || failure.status < 500) throw failure;
      notify(`${failure.message}; trying again…`);
    }
    await pause(wait, signal);
  }
}

// Work of which only the latest is wanted. Starting it again, or stopping it, ends the one before.
export class Task {
  #controller;

  stop() {
    this.#controller?.abort();
  }

  start(work, onFailure = (failure) => notify(failure.message)) {
    this.stop();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    work(signal).catch((failure) => signal.aborted || onFailure(failure));
  }
}
