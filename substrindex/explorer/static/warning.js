// How the page tells of trouble: a refused value where its results would be, and all else in a bar that stays in view.

import { h } from "./dom.js";

/** The server understood, and said no. Asking again would not help. */
export class Refusal extends Error {}

const bar = document.querySelector("#warning");
/** What failed since the bar was last put away. */
const retries = new Set();

export function warn(message, retry) {
  if (retry) retries.add(retry);
  const again = retries.size > 0 && h("button", { onclick: tryAgain }, "Try again");
  const dismiss = h("button", { "aria-label": "Dismiss", onclick: () => calm() }, "×");
  bar.replaceChildren(h("span", {}, message), again || "", dismiss);
  bar.hidden = false;
}

/** Put the bar away; given a message, only if it says that. */
export function calm(message) {
  if (message && bar.firstChild?.textContent !== message) return;
  retries.clear();
  bar.hidden = true;
  bar.replaceChildren();
}

export function tryAgain() {
  const failed = [...retries];
  calm();
  for (const retry of failed) retry();
}

/** A listener that tells of its failure, and offers to run again. */
export function action(work) {
  return async function run(event) {
    try {
      await work(event);
    } catch (error) {
      warn(error.message, error instanceof Refusal ? undefined : run);
    }
  };
}
