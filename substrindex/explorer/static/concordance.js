// The lines of a string or a pattern. Each opens its document at that place.

import { served } from "./api.js";
import { h, number, printable } from "./dom.js";
import { choice, field, heading, inView, results } from "./parts.js";
import { changed } from "./state.js";
import { table } from "./table.js";
import { Refusal } from "./warning.js";

export const SAMPLE = 20;
const PAGE = 50;
const ORDERS = [
  [null, "corpus order"],
  ["left", "by left"],
  ["right", "by right"],
];
const WHOLE = [
  [null, "anywhere"],
  ["1", "as whole words"],
];
export const gap = served.index?.options.unit === "word" ? " " : "";

function source({ title, id, document, offset, string, attributes }) {
  // A date or a word says what it is, and a number does not.
  const facts = Object.entries(attributes).map(([name, value]) => (typeof value === "number" ? `${name} ${value}` : value));
  const name = printable([title || id || `#${document}`, ...facts].join(" · "));
  const href = inView("document", { number: document, offset, length: [...string].length });
  return h("a", { href, title: name }, h("cite", {}, name));
}

const COLUMNS = [
  { name: "before", heading: "Before", cell: (line) => h("span", {}, printable(line.before) + gap) },
  { name: "match", heading: "String", cell: (line) => h("mark", {}, printable(line.string)) },
  { name: "after", heading: "After", cell: (line) => gap + printable(line.after) },
  { name: "source", heading: "Document", cell: source },
];

async function lines(options) {
  const list = await table({ name: "concordance", call: "concordance", columns: COLUMNS, noun: "line", ...options });
  // The line as a whole is no link, or its text could not be selected.
  list.addEventListener("click", ({ target }) => {
    if (!target.closest("a") && getSelection().isCollapsed) target.closest("tr")?.querySelector("a")?.click();
  });
  return list;
}

/** `subject` has `q` or `pattern`, and the filter. */
export async function sampleOfLines(subject, rows, total) {
  const href = changed({ part: "concordance", limit: null });
  return h(
    "section",
    {},
    heading("Concordance"),
    await lines({ values: subject, given: { rows, total }, sample: true }),
    total > rows.length && h("a.button.onward", { href }, `Read and sort all ${number(total)}`),
  );
}

export async function concordance(subject, address) {
  const values = { ...subject, sort: address.get("order"), near: address.get("near"), whole: address.get("whole") };
  const tools = h(
    "div.tools",
    {},
    choice("order", ORDERS),
    subject.q && !gap && choice("whole", WHOLE),
    field("near", "Near", { placeholder: "any string" }),
    field("line", "From line", { placeholder: "1", inputmode: "numeric" }),
  );
  return [tools, await results(() => lines({ values, size: PAGE, from: firstLine(address) - 1 }))];
}

function firstLine(address) {
  const line = Number((address.get("line") || "1").normalize("NFKC").replaceAll(",", ""));
  if (Number.isSafeInteger(line) && line > 0) return line;
  throw new Refusal("The line must be a whole number, 1 or more.");
}
