// Pairs of ways to write one thing, to review.

import { served } from "./api.js";
import { h, number } from "./dom.js";
import { choice, currentView, field, framed, marked, phraseLink, results, soon, title, viewChoice } from "./parts.js";
import { Review } from "./review.js";
import { table } from "./table.js";

const LEAD = "Pairs that may be one thing written in two ways, the likeliest first.";
const spelling = (string, count) => [phraseLink(string), " ", h("span.count", {}, number(count))];
const COLUMNS = [
  { name: "string", heading: "Usual", cell: (pair) => spelling(pair.string, pair.count) },
  { name: "string", heading: "Variant", cell: (pair) => spelling(pair.variant, pair.variant_count) },
  { name: "figure", heading: "Score", cell: (pair) => pair.score.toFixed(2) },
  { name: "kind", heading: "Kind", cell: (pair) => pair.kind },
  { name: "example", heading: "Example", cell: (pair) => marked(pair.example, pair.variant) },
];

const review = served.reviews.variants && new Review("variants");
const frame = framed((choices, list) =>
  h("div.page", {}, title("Variants", LEAD), h("div.tools", {}, choices), review.element, list),
);

export async function variantsPage(address) {
  const values = { kind: address.get("kind"), min_count: address.get("min_count"), view: currentView() };
  const source = { name: "variants", call: "variants", values, review, empty: "No pair meets these conditions." };
  const list = results(() => table({ ...source, columns: COLUMNS, noun: "pair" }));
  const choices = [
    viewChoice(),
    choice("kind", [[null, "every kind"], ...review.kinds.map((kind) => [kind, kind])]),
    field("min_count", "Least count", { inputmode: "numeric", placeholder: "2" }),
    Review.showing(),
  ];
  return frame(choices, await soon(list, "Comparing the corpus’s words…"));
}
