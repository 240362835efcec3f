// The search box and its completions.

import { ask, hasText } from "./api.js";
import { h, isComposing, letterOf, number, visible } from "./dom.js";
import { inView } from "./parts.js";
import { current, go, href } from "./state.js";

/** The next string is studied in the same way as the last. */
const KEPT = ["part", "by", "order", "side", "sort", "window"];
const HAS_SIGN = /[\p{P}\p{S}]/u;

const input = document.querySelector("#search");
const list = document.querySelector("#completions");
let searchesVerbs = false;
let completions = [];
let active = -1;
let latest = 0;
let searches = 0;
let shown;

export function showSearch(page, string) {
  searchesVerbs = page === "verbs" || page === "proposals";
  input.placeholder = searchesVerbs ? "A verb or a noun" : hasText ? "Any string, or a pattern: * {a|b} ~a" : "Any string";
  if (shown === `${page} ${string}`) return; // The same page is drawn again, and the next search may be half typed.
  shown = `${page} ${string}`;
  input.value = string;
  close();
}

function offer(offered, chosen = -1) {
  [completions, active] = [offered, chosen];
  const option = ({ string, occurrences }, place) =>
    h(
      "li",
      {
        role: "option",
        id: `option-${place}`,
        "aria-selected": String(place === active),
        onclick: () => search(string),
      },
      h("span", {}, visible(string)),
      h("span.figure", {}, number(occurrences)),
    );
  list.replaceChildren(...offered.map(option));
  list.hidden = !offered.length;
  input.setAttribute("aria-expanded", String(!list.hidden));
  input.setAttribute("aria-activedescendant", active < 0 ? "" : `option-${active}`);
}

function close() {
  latest++;
  offer([]);
}

/** A completion is a string of the corpus, whereas what was typed may be a pattern. */
async function search(string, isTyped = false) {
  close();
  input.value = string;
  if (searchesVerbs) return go(href("verbs", { q: string || null }));
  const turn = ++searches;
  const mayBePattern = isTyped && hasText && HAS_SIGN.test(string);
  const { pattern } = mayBePattern ? await ask("syntax", { q: string }).catch(() => ({})) : {};
  const kept = Object.fromEntries(KEPT.map((name) => [name, current().values.get(name)]));
  if (turn === searches) go(inView("explore", string ? { [pattern ? "pattern" : "q"]: string, ...kept } : {}));
}

input.addEventListener("input", async () => {
  if (searchesVerbs || !hasText || !input.value) return close();
  const turn = ++latest;
  active = -1;
  // A search will report the failure; completions just stay away.
  const answer = await ask("completions", { q: input.value }).catch(() => ({ completions: [] }));
  if (turn === latest) offer(answer.completions);
});

input.addEventListener("keydown", (event) => {
  if (isComposing(event)) return; // These keys belong to the input method while it converts kana.
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && completions.length) {
    event.preventDefault();
    const places = completions.length + 1; // The text as typed is one of them.
    offer(completions, ((active + 1 + step + places) % places) - 1);
  } else if (event.key === "Escape") {
    close();
  }
});

input.addEventListener("blur", close);
list.addEventListener("mousedown", (event) => event.preventDefault()); // A blur would close the list before the click.

input.form.addEventListener("submit", (event) => {
  event.preventDefault();
  search(completions[active]?.string ?? input.value, active < 0);
});

addEventListener("keydown", (event) => {
  if (letterOf(event) !== "/") return;
  event.preventDefault();
  input.focus();
  input.select();
});
