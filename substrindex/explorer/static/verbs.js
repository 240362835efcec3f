// Verb clusters, each as a grid of verbs by nouns.

import { ask, served } from "./api.js";
import { counted, h, number, printable, shortened } from "./dom.js";
import { chips, choice, heading, results, title } from "./parts.js";
import { changed, href } from "./state.js";
import { table, tableTools } from "./table.js";

const PAGE = 24;
const METHODS = [
  [null, "co-clusters"],
  ["plsi", "PLSI"],
];
const LEAD = "Verbs with the case-marked nouns that they share, best first. A cell counts a pair.";
const UNSHARED =
  "No telling noun is shared by most of these verbs: PLSI joined them because their nouns are alike. " +
  "The grid has each verb’s most frequent.";

/** Where the list was left. */
let listAt = href("verbs");

export const wordLink = (word) => h("a.phrase", { href: href("verbs", { q: word }) }, printable(word));

export async function verbsPage(values) {
  const q = values.get("q");
  const content = q
    ? [h("p.back", {}, h("a.button", { href: listAt }, "← All clusters")), await results(() => word(q))]
    : [
        title("Verb clusters", LEAD, !served.reviews.verbs && " To review proposals, serve with --lexicon."),
        h("div.tools", {}, choice("method", METHODS, (method) => href("verbs", { method }))),
        await results(() => listing(values)),
      ];
  return { element: h("div.page", {}, content), title: q || `Verb clusters, page ${pageAt(values.get("start"))}` };
}

const pageAt = (start) => Math.ceil((Number(start) || 0) / PAGE) + 1;

async function listing(values) {
  const [method, address] = [values.get("method"), location.hash];
  const { clusters, total, more } = await ask("verb_clusters", { method, start: values.get("start"), limit: PAGE });
  listAt = address || listAt;
  const [start, last] = [Number(values.get("start")), Math.max(1, Math.ceil(total / PAGE))];
  const pager = (place) => {
    const turn = (label, to) =>
      h("a.button", { id: `${label}-${place}`, href: changed({ start: to > 0 ? to : null }) }, label);
    return [
      start > 0 && [turn("First", 0), turn("Previous", start - PAGE)],
      h("span.count", {}, `Page ${number(pageAt(start))} of ${number(last)} · ${counted(total, "cluster")}`),
      more && [turn("Next", start + PAGE), turn("Last", (last - 1) * PAGE)],
    ];
  };
  const tools = tableTools({ name: "verb-clusters", call: "verb_clusters", values: { method } });
  return [
    h("div.tools", {}, pager("top"), tools),
    clusters.length ? cards(clusters, method) : h("p.quiet", {}, "There are no clusters here."),
    h("div.tools", {}, pager("bottom")),
  ];
}

async function word(q) {
  const { string, kind, count, clusters, neighbors, spellings, nouns, examples } = await ask("verb", { q });
  const list = (name, items) => items.length > 0 && h("section", { "aria-label": name }, heading(name), chips(items));
  const asNoun = list(
    `${shortened(q, 60)} as a noun`,
    nouns.map((noun) => [wordLink(noun.string), h("span.figure", {}, number(noun.count))]),
  );
  if (kind === "unknown") {
    const lead = nouns.length ? "A noun is kept with its case. Choose one." : "The store has no such verb or noun.";
    return [title(shortened(q, 60), lead), asNoun];
  }
  const partner = kind === "verb" ? "Noun" : "Verb";
  const columns = [
    { name: "string", heading: partner, cell: (row) => wordLink(row.string) },
    { name: "figure", heading: "Count", cell: (row) => number(row.count) },
  ];
  const source = { name: "partners", call: "verb_partners", field: "partners", values: { q: string } };
  const partners = await table({ ...source, columns, noun: partner.toLowerCase(), size: 10 });
  return [
    title(printable(string), `${kind} · ${counted(count, "occurrence")} · ${counted(clusters.length, "cluster")}`),
    asNoun,
    clusters.length ? cards(clusters, null, string) : sentences(examples),
    list(
      "Nearest verbs by PLSI",
      neighbors.map((neighbor) => wordLink(neighbor.verb)),
    ),
    list("Likely spellings", spellings.map(wordLink)),
    h("section.short", {}, heading(`${partner}s`), partners),
  ];
}

export const sentences = (examples = []) =>
  h(
    "ul.examples",
    {},
    examples.map((example) => h("li", {}, printable(example))),
  );

function cards(clusters, method, asked) {
  const card = ({ id, score, nouns, grid, examples }) => {
    const shown = grid.nouns.length < nouns.length ? `${grid.nouns.length} of ` : "";
    const size = `${counted(grid.verbs.length, "verb")} · ${shown}${counted(nouns.length || grid.nouns.length, "noun")}`;
    const source = { name: `verb-cluster-${id}`, call: "verb_grid", values: { method, cluster: id }, label: "CSV" };
    return h(
      "section.card",
      {},
      heading(`Cluster ${id}`, `score ${score.toFixed(2)}`),
      h("div.summary", {}, h("span.count", {}, size), tableTools(source)),
      !nouns.length && h("p.reason", {}, UNSHARED),
      gridTable(grid, asked),
      sentences(examples),
    );
  };
  return h("div.cards", {}, clusters.map(card));
}

function gridTable({ verbs, nouns, counts }, asked) {
  const greatest = Math.max(1, ...counts.flat());
  const header = (word, scope) => h(word === asked ? "th.asked" : "th", { scope }, wordLink(word));
  const cell = (count) =>
    h("td", { "--share": Math.log1p(count) / Math.log1p(greatest), title: number(count) }, compact(count));
  return h(
    "table.grid",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("td"),
        nouns.map((noun) => header(noun, "col")),
      ),
    ),
    h(
      "tbody",
      {},
      verbs.map((verb, row) => h("tr", {}, header(verb, "row"), counts[row].map(cell))),
    ),
  );
}

const compact = (count) => (count ? count.toLocaleString("en", { notation: "compact", maximumFractionDigits: 0 }) : "");
