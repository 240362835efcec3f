// The classes that a verb store proposes for a lexicon, to review.

import { served } from "./api.js";
import { h, printable } from "./dom.js";
import { choice, framed, results, soon, title } from "./parts.js";
import { Review } from "./review.js";
import { table } from "./table.js";
import { sentences, wordLink } from "./verbs.js";

const KINDS = {
  "new-verb": "new verb",
  "new-sense": "new sense",
  spelling: "spelling",
  "too-little-evidence": "too little evidence",
};
const LEAD = "Classes for the verbs that the lexicon lacks, and senses that it misses, best first.";

const words = (label, all) => all.length > 0 && h("div", {}, label, all.map((word) => [" ", wordLink(word)]));
const COLUMNS = [
  { name: "string", heading: "Verb", cell: (row) => wordLink(row.verb) },
  {
    name: "proposed",
    heading: "Class",
    cell: (row) => [
      printable(row.class),
      h("div.quiet", {}, KINDS[row.kind], row.spelling_of && [" of ", wordLink(row.spelling_of)]),
    ],
  },
  { name: "figure", heading: "Score", cell: (row) => row.score.toFixed(2) },
  {
    name: "example",
    heading: "Evidence",
    cell: (row) => [words("Like", row.fellows), words("With", row.nouns), sentences(row.examples)],
  },
];

const review = served.reviews.verbs && new Review("verbs");
const frame = framed((choices, list) =>
  h("div.page", {}, title("Verb proposals", LEAD), h("div.tools", {}, choices), review.element, list),
);

export async function proposalsPage(values) {
  const source = { name: "verb-proposals", call: "verb_proposals", field: "proposals", review };
  const list = results(() =>
    table({ ...source, values: { kind: values.get("kind") }, columns: COLUMNS, noun: "proposal", size: 50 }),
  );
  const choices = [choice("kind", [[null, "every kind"], ...Object.entries(KINDS)]), Review.showing()];
  return frame(choices, await soon(list, "Comparing the verbs…"));
}
