// The ranked terms, to review.

import { served } from "./api.js";
import { h, number } from "./dom.js";
import {
  clusterLink,
  currentView,
  framed,
  marked,
  matchCluster,
  phraseLink,
  results,
  title,
  viewChoice,
} from "./parts.js";
import { Review } from "./review.js";
import { changed, current, go } from "./state.js";
import { table, tableTools } from "./table.js";

const FILTERS = { min_length: "Least length", min_count: "Least count", cluster: "Cluster" };
const COLUMNS = [
  { name: "string", heading: "Term", cell: (term) => phraseLink(term.string) },
  { name: "rank", heading: "Rank", cell: (_, place) => number(place + 1) },
  { name: "figure", heading: "Count", cell: (term) => number(term.count) },
  { name: "documents", heading: "Documents", cell: (term) => number(term.documents) },
  { name: "class", heading: "Cluster", cell: (term) => clusterLink(term.cluster) },
  { name: "example", heading: "Example", cell: (term) => marked(term.example, term.string) },
];

const eachFilter = (value) => Object.fromEntries(Object.keys(FILTERS).map((name) => [name, value(name)]));
const apply = () => go(changed({ ...typed(), limit: null }));
const inputs = eachFilter((name) => h("input", { id: name, inputmode: "numeric", placeholder: "any", onchange: apply }));
const typed = () => eachFilter((name) => inputs[name].value.trim() || null);

const review = served.reviews.terms && new Review("terms");
const source = { name: "terms", call: "terms", review };
const frame = framed((choices, list) =>
  h(
    "div.page",
    {},
    title("Terms", "The corpus’s words and phrases, the most term-like first."),
    h(
      "div.tools",
      {},
      choices,
      Object.entries(FILTERS).map(([name, label]) => h("label", {}, label, inputs[name])),
      // These go by what the boxes hold, whether or not the list has caught up.
      tableTools({ ...source, values: () => ({ ...typed(), view: currentView() }), copy: "Copy terms" }),
    ),
    review.element,
    list,
  ),
);

export async function termsPage() {
  const list = await results(async () => {
    await matchCluster();
    const values = { ...eachFilter((name) => current().values.get(name)), view: currentView() };
    const empty = "No term meets these conditions.";
    return table({ ...source, values, columns: COLUMNS, noun: "term", tools: false, empty });
  });
  const page = frame([viewChoice(), Review.showing()], list);
  function show() {
    page.show();
    for (const [name, input] of Object.entries(inputs)) {
      const value = current().values.get(name) ?? "";
      if (value !== input.dataset.drawn) input.value = input.dataset.drawn = value; // Else it may be half typed.
    }
  }
  return { ...page, show };
}
