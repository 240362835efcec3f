// All that is known of one string.

import { ask, served } from "./api.js";
import { counted, h, number, printable, shortened } from "./dom.js";
import { glossary } from "./glossary.js";
import { VIEW_MEANINGS, chips, clusterLink, heading, inView, phraseLink } from "./parts.js";
import { table } from "./table.js";

const ORIGINS = {
  stored: "stored in the index",
  projected: "projected from its contexts",
  composed: "composed from its pieces",
  unknown: "unknown: no piece of it is in the corpus",
};
const LONGEST_EXTENSION = 40;
const LONGEST_HEADING = 40;
const CONTEXTS = 6;
const LINES = 20;
const gap = served.index?.options.unit === "word" ? " " : "";
const joined = (...parts) => parts.filter(Boolean).join(gap);

export async function stringPanel(values, view) {
  const q = values.get("q");
  const { answers, left, right, concordance } = await ask("lookup", { q, limit: LINES });
  const answer = answers.find((each) => each.view === view);
  const isKnown = answer.origin !== "unknown";
  const paired = async (sections) => h("div.columns.paired", {}, await Promise.all(sections));
  const length = [...q].length;
  const content = [
    span(answer),
    h(
      "p.lead",
      {},
      h("strong", {}, counted(answer.count, "occurrence")),
      length > LONGEST_HEADING && ` of these ${counted(length, "character")}`,
      ` · ${ORIGINS[answer.origin]}`,
      group(answer),
      isKnown && h("a.button", { href: inView("seeds", { seed: q }) }, "Grow a list"),
    ),
    glossary(answer.origin, "group", "shortest", "cluster", "view"),
    isKnown && (await paired(answers.map((each) => neighbors(q, each)))),
    answer.count > 0 && [
      await paired([
        side("Left", q, left, (symbol) => joined(symbol, q)),
        side("Right", q, right, (symbol) => joined(q, symbol)),
      ]),
      await lines(q, concordance, answer.count),
    ],
  ];
  return { content, mark: isKnown ? { cluster: answer.cluster, string: q } : undefined, title: q };
}

/** The string within its representative: what stands around it in every occurrence. */
function span({ string, extent, representative }) {
  const [before, after] = [[...(extent?.before ?? "")], [...(extent?.after ?? "")]];
  const extension = (symbols, shown) =>
    symbols.length > 0 &&
    (representative.length > 1000 ? h("span.phrase", {}, shown) : phraseLink(representative, shown));
  const cut = (symbols) => (symbols.length > LONGEST_EXTENSION ? "…" : "");
  return h(
    before.length || after.length ? "h1.span.extended" : "h1.span",
    {},
    extension(before, cut(before) + printable(before.slice(-LONGEST_EXTENSION).join("")) + gap),
    h("mark", {}, shortened(string, LONGEST_HEADING)),
    extension(after, gap + printable(after.slice(0, LONGEST_EXTENSION).join("")) + cut(after)),
  );
}

function group({ string, group, extent, representative }) {
  const shortest = extent?.shortest.filter((each) => each !== representative && each !== string).slice(0, 3) ?? [];
  return [
    group !== null && ` · group ${group}`,
    (extent?.before || extent?.after || null) && " · always within the span shown",
    shortest.length > 0 && [" · shortest: ", shortest.map((each) => [phraseLink(each, shortened(each, LONGEST_EXTENSION)), " "])],
  ];
}

const barColumn = (share) => ({
  name: "share",
  heading: "",
  cell: (row) => h("span.bar", { "--share": Math.max(0, share(row)) }),
});

async function neighbors(q, { view, neighbors, cluster, members }) {
  const columns = [
    { name: "string", heading: "Neighbor", cell: (row) => phraseLink(row.string) },
    barColumn((row) => row.similarity),
    { name: "figure", heading: "Similarity", cell: (row) => row.similarity.toFixed(2) },
  ];
  const given = { rows: neighbors, total: neighbors.length };
  const source = { name: `neighbors-${view}`, call: "neighbors", values: { q, view }, given };
  return h(
    "section.neighbors.bars",
    { "aria-label": `Neighbors in ${view}` },
    heading(`Neighbors in ${view}`, VIEW_MEANINGS[view]),
    await table({ ...source, columns, noun: "neighbor", label: "CSV" }),
    chips([clusterLink(cluster, view), ...members.slice(0, 3).map((member) => phraseLink(member))]),
  );
}

async function side(name, q, { symbols, distinct }, extended) {
  const symbol = ({ string }) =>
    string
      ? phraseLink(extended(string), shortened(string, LONGEST_EXTENSION))
      : h("span.quiet", { title: "The edge of a document" }, "edge");
  const columns = [
    { name: "string", heading: "Symbol", cell: symbol },
    barColumn((row) => row.occurrences / symbols[0].occurrences),
    { name: "figure", heading: "Occurrences", cell: (row) => number(row.occurrences) },
  ];
  const [which, given] = [name.toLowerCase(), { rows: symbols.slice(0, CONTEXTS), total: distinct }];
  const source = { name: `${which}-contexts`, call: "side", field: "symbols", values: { q, side: which }, given };
  return h(
    `section.side.bars.${gap ? "words" : "characters"}`,
    { "aria-label": `${name} contexts` },
    heading(`${name} contexts`),
    await table({ ...source, columns, noun: "context", size: CONTEXTS, sizeName: which, label: "CSV" }),
  );
}

function source({ title, id, document }) {
  const name = printable(title || id || `document ${document}`);
  return h("cite", { title: name }, name);
}

const LINE_COLUMNS = [
  { name: "before", heading: "Before", cell: (line) => h("span", {}, printable(line.before) + gap) },
  { name: "match", heading: "String", cell: (line) => h("mark", {}, printable(line.string)) },
  { name: "after", heading: "After", cell: (line) => gap + printable(line.after) },
  { name: "source", heading: "Document", cell: source },
];

async function lines(q, rows, total) {
  const listed = { name: "concordance", call: "concordance", values: { q }, given: { rows, total }, size: LINES };
  const list = await table({ ...listed, columns: LINE_COLUMNS, noun: "line", whilePart: "a sample" });
  return h("section", {}, heading("Concordance"), list);
}
