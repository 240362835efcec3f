// Draws the page that the address names.
// A page is an async function from the address's values to {element, show, title, target}. It changes nothing that is
// in sight: `show` does, and is called only if no later page has been asked for meanwhile. It opens at its `target`.

import { hasText, served } from "./api.js";
import { h, shortened } from "./dom.js";
import { documentPage } from "./document.js";
import { explorePage } from "./explore.js";
import { inView } from "./parts.js";
import { proposalsPage } from "./proposals.js";
import { showSearch } from "./search.js";
import { seedsPage } from "./seeds.js";
import { current, redraw } from "./state.js";
import { termsPage } from "./terms.js";
import { textPage } from "./text.js";
import { variantsPage } from "./variants.js";
import { verbsPage } from "./verbs.js";
import { calm } from "./warning.js";

const LONGEST_CLICK_MS = 1000;
/** The values that say what a page is about. While they stay, so does the scroll. */
const SUBJECT = ["q", "pattern", "cluster", "start", "number", "offset", "near"];

const pages = new Map(
  Object.entries({
    ...(served.index && { explore: explorePage }),
    ...(hasText && { terms: termsPage, variants: variantsPage }),
    ...(served.index && { seeds: seedsPage, text: textPage }),
    ...(served.verbs && { verbs: verbsPage }),
    ...(served.reviews.verbs && { proposals: proposalsPage }),
  }),
);
const [main, nav] = ["main", "nav"].map((selector) => document.querySelector(selector));
/** Each tab leads to where its page was left, so that filters or a pasted text survive a look at a phrase. */
const tabs = new Map([...pages.keys()].map((name) => [name, h("a", { id: `tab-${name}` }, name)]));
if (hasText) pages.set("document", documentPage); // It has no tab.
const leftAt = new Map();
let latest = 0;
let shown;
let subject;
let released;

function markTabs(page) {
  for (const [name, tab] of tabs) {
    tab.href = name === page ? inView(name) : (leftAt.get(name) ?? inView(name));
    tab.ariaCurrent = name === page ? "page" : null;
  }
}

/** Finds what stands for the focused element once it is drawn anew: one with its id, or in its place in a table. */
function focusFinder() {
  const focused = document.activeElement;
  const place = focused.closest("tr[data-review]")?.sectionRowIndex;
  return () => {
    if (focused.isConnected) return focused;
    const line = document.querySelectorAll("tr[data-review]")[place];
    const button = focused.value && line?.querySelector(`button[value=${focused.value}]`);
    return button || line || document.getElementById(focused.id) || main;
  };
}

const known = (page) => (pages.has(page) ? page : [...pages.keys()][0]);

function addressedSubject() {
  const { page, values } = current();
  return JSON.stringify([known(page), ...SUBJECT.map((name) => values.get(name))]);
}

async function draw(event) {
  const turn = ++latest;
  const { page: named, values } = current();
  const page = known(named);
  if (event?.oldURL) {
    leftAt.set(shown, new URL(event.oldURL).hash || "#");
    calm();
  }
  shown = page;
  showSearch(page, values.get("q") ?? values.get("pattern") ?? "");
  markTabs(page);
  main.setAttribute("aria-busy", "true");
  const { element, show, title = page, target } = await pages.get(page)(values);
  await released;
  if (turn !== latest) return;

  const focused = focusFinder();
  if (main.firstChild !== element) main.replaceChildren(element);
  show?.();
  main.removeAttribute("aria-busy");
  document.title = `${shortened(title, 60)} · substrindex`;
  if (focused() !== document.activeElement) focused().focus({ preventScroll: true });

  const drawn = addressedSubject();
  if (drawn !== subject) {
    scrollTo(0, history.state?.scrolled ?? 0);
    target?.focus({ preventScroll: true });
    if (history.state?.scrolled === undefined) target?.scrollIntoView({ block: "center" });
  }
  subject = drawn;
}

nav.append(...tabs.values());
history.scrollRestoration = "manual";
// A scroll may end after a link was followed, and is then no part of the new page.
addEventListener("scrollend", () => addressedSubject() === subject && history.replaceState({ scrolled: scrollY }, ""));
// A click is lost if what was pressed is drawn anew before the release.
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_CLICK_MS);
  });
});
addEventListener("hashchange", draw);
addEventListener("redraw", draw);
// A link to where the page already is changes no address, but after a failure it must ask again.
addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (!event.defaultPrevented && event.target.closest("a")?.href === location.href) redraw();
});
draw();
