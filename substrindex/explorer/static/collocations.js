// The words that keep a string company.

import { h, number, visible } from "./dom.js";
import { choice, field, phraseLink, results } from "./parts.js";
import { changed } from "./state.js";
import { table } from "./table.js";

const SIDES = [
  [null, "both sides"],
  ["left", "left"],
  ["right", "right"],
];
const MEASURES = [
  [null, "logDice"],
  ["log_likelihood", "G²"],
  ["mi", "MI"],
  ["count", "count"],
];

function linesNear({ string }) {
  const href = changed({ part: "concordance", near: string, limit: null, line: null });
  return h("a.link", { href, "aria-label": `Lines near ${visible(string)}` }, "lines");
}

export async function collocations(subject, address) {
  const values = { ...subject };
  for (const name of ["side", "sort", "window", "min_count"]) values[name] = address.get(name);
  // A narrow window keeps only the measure that ranks the rows.
  const measure = (key, heading, digits) => ({
    name: key === (values.sort ?? "log_dice") ? "figure" : "figure.minor",
    heading,
    cell: (row) => row[key].toFixed(digits),
  });
  const columns = [
    { name: "string", heading: "Word", cell: (row) => phraseLink(row.string) },
    { name: "figure", heading: "Count", cell: (row) => number(row.count) },
    { name: "figure", heading: "Left", cell: (row) => number(row.left) },
    { name: "figure", heading: "Right", cell: (row) => number(row.right) },
    measure("log_dice", "logDice", 2),
    measure("log_likelihood", "G²", 0),
    measure("mi", "MI", 2),
    { name: "figure", heading: "", cell: linesNear },
  ];
  const numeric = { inputmode: "numeric", class: "short" };
  const tools = h(
    "div.tools",
    {},
    choice("side", SIDES),
    choice("sort", MEASURES),
    field("window", "Within words", { ...numeric, placeholder: "3" }),
    field("min_count", "Least count", { ...numeric, placeholder: "2" }),
  );
  const source = { name: "collocations", call: "collocations", values, empty: "No word stands near it so often." };
  return [tools, await results(() => table({ ...source, columns, noun: "word", size: 30 }))];
}
