// The pieces that several pages share.

import { ask, clustersIn, views } from "./api.js";
import { h, number, printable, visible } from "./dom.js";
import { changed, current, go, href, redraw, remember } from "./state.js";
import { Refusal, action, warn } from "./warning.js";

const SOON_MS = 500;

export const VIEW_MEANINGS = {
  blend: "same kind of thing",
  adjacent: "same grammatical role",
  sentence: "same subject",
  document: "same topic",
};

export function currentView() {
  const view = current().values.get("view");
  return views.includes(view) ? view : views[0];
}

/** The conditions of the filter. */
export const where = () => current().values.getAll("where");

/** The address of a page in some view, by default the present one. The filter goes along where it applies. */
export function inView(page, values = {}, view = currentView()) {
  const filter = ["explore", "document"].includes(page) && { where: values.where ?? where() };
  return href(page, { ...values, ...filter, view: view === views[0] ? null : view });
}

/** Clusters are numbered along their tree, so close numbers are alike, and get close hues. */
export const hue = (cluster, clusters) => Math.round((360 * (cluster + 0.5)) / clusters);

export const phraseLink = (string, shown = visible(string)) =>
  h("a.phrase", { href: inView("explore", { q: string }), dir: "auto" }, shown);

export function clusterLink(cluster, view = currentView()) {
  if (cluster >= clustersIn(view)) return h("span.quiet", {}, "no cluster");
  const attributes = { href: inView("explore", { cluster }, view), "--hue": hue(cluster, clustersIn(view)) };
  return h("a.cluster", attributes, `cluster ${cluster}`);
}

/** An example, with the string marked in it. */
export function marked(example, string) {
  const [first, ...rest] = example.split(string).map(printable);
  return [first, rest.map((part) => [h("mark", {}, printable(string)), part])];
}

export const heading = (title, aside) => h("h2", {}, title, aside && h("small", {}, aside));

export const title = (text, ...explanation) => [h("h1", {}, text), h("p.lead", {}, explanation)];

export const chips = (items) =>
  h(
    "ul.chips",
    {},
    items.map((item) => h("li", {}, item)),
  );

/** Links of which one is chosen. `options` holds [value, label], and the value null is the default. */
export function choice(name, options, address = (value) => changed({ [name]: value, limit: null, line: null })) {
  const chosen = current().values.get(name);
  function link([value, label]) {
    const attributes = { href: address(value), id: `${name}-${value}`, "aria-current": chosen === value && "true" };
    // The address may have changed since the link was drawn, as when this very click ends the typing of a filter.
    return h("a", { ...attributes, onclick: ({ target }) => (target.href = address(value)) }, label);
  }
  return h("div.choice", { role: "group", "aria-label": name }, options.map(link));
}

/** The ways to study a string or a pattern. The first has no name in the address. */
export function partTabs(first, others, chosen = null) {
  function tab(part) {
    const address = changed({ part, limit: null, line: null, near: null });
    return h("a", { href: address, id: `part-${part}`, "aria-current": part === chosen && "true" }, part ?? first);
  }
  return h("div.parts", { role: "group", "aria-label": "Parts" }, [null, ...others].map(tab));
}

/** A box whose text is the address's value of this name. */
export function field(name, label, attributes) {
  const onchange = ({ target }) => go(changed({ limit: null, line: null, [name]: target.value.trim() || null }));
  const value = current().values.get(name);
  return h("label", {}, label, h("input", { id: `field-${name}`, value, onchange, ...attributes }));
}

/** A column that shows a share, from 0 to 1, as a bar. */
export const barColumn = (share) => ({
  name: "share",
  heading: "",
  cell: (row) => h("span.bar", { "--share": Math.max(0, share(row)) }),
});

/** A cluster's number means nothing in another view, so the link says which view it is from. */
export function viewChoice() {
  function address(view) {
    const { values } = current();
    const from = values.get("cluster") ? (values.get("from") ?? currentView()) : null;
    return changed({ view, from: (view ?? views[0]) === from ? null : from, at: null });
  }
  const options = views.map((view, place) => [place ? view : null, view]);
  return views.length > 1 && choice("view", options, address);
}

/** Replace a cluster that the address brings from another view by the one that matches it in this. */
export async function matchCluster() {
  const [{ values }, address] = [current(), location.hash];
  if (!values.has("from") || !values.get("cluster")) return;
  const asked = { cluster: values.get("cluster"), from: values.get("from"), view: currentView() };
  const { cluster } = await ask("matching_cluster", asked);
  if (location.hash === address) remember({ cluster, from: null });
}

/** What `work` gives. If it fails: the refusal in its place, or `meanwhile` and a warning with a retry. */
export async function results(work, meanwhile) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) return h("p.refusal", { role: "alert" }, error.message);
    warn(error.message, redraw);
    return meanwhile ?? h("p.quiet", {}, "This did not load. ", h("button", { onclick: redraw }, "Load it"));
  }
}

/** The promised element, or if it is slow, a note whose place it will take. */
export function soon(promised, meanwhile) {
  const note = h("p.quiet", { role: "status" }, meanwhile);
  const holder = h("div", {}, note);
  const filled = promised.then((element) => note.replaceWith(element));
  return Promise.race([filled, new Promise((resolve) => setTimeout(resolve, SOON_MS))]).then(() => holder);
}

/**
 * A page whose controls stay in place while its slots are filled anew, so that nothing typed or half clicked is lost.
 * `build` is given the slots, once. The function that is returned takes their contents, and gives the page.
 */
export function framed(build) {
  const slots = Array.from({ length: build.length }, () => h("div.slot"));
  let element;
  return (...contents) => ({
    element: (element ??= build(...slots)),
    show: () => slots.forEach((slot, place) => slot.replaceChildren(...h("div", {}, contents[place]).childNodes)),
  });
}

/** `lines` gives the strings at the click, or a promise of them. */
export function copyButton(label, lines) {
  const button = h("button", { onclick: action(copy) }, label);
  async function copy() {
    if (!navigator.clipboard) throw new Refusal("The browser lets only a page on localhost copy; download instead.");
    const strings = Promise.resolve(lines());
    const text = strings.then((all) => new Blob([all.map((line) => `${line}\n`).join("")], { type: "text/plain" }));
    // A browser allows copying only just after a click, so it gets the promise at once.
    const written = navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    const [all, copying] = await Promise.allSettled([strings, written, text]);
    if (all.reason) throw all.reason;
    if (copying.reason) throw new Refusal("The browser refuses to copy; download instead.");
    button.textContent = `Copied ${number(all.value.length)}`;
    setTimeout(() => (button.textContent = label), 2500);
  }
  return button;
}
