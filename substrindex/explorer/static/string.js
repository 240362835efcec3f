// All that is known of one string.

import { ask, hasText, served } from "./api.js";
import { collocations } from "./collocations.js";
import { SAMPLE, concordance, gap, sampleOfLines } from "./concordance.js";
import { counted, h, number, printable, shortened } from "./dom.js";
import { glossary } from "./glossary.js";
import { VIEW_MEANINGS, barColumn, chips, clusterLink, heading, inView, partTabs, phraseLink, where } from "./parts.js";
import { rates } from "./rates.js";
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
const PARTS = hasText ? { concordance, collocations, ...(served.index.attributes.length && { rates }) } : {};
const WORDS_OF_PARTS = { collocations: ["logDice", "G²", "MI"], rates: ["keyness"] };
const joined = (...parts) => parts.filter(Boolean).join(gap);

export async function stringPanel(values, view) {
  const q = values.get("q");
  const part = Object.keys(PARTS).find((name) => name === values.get("part"));
  const [found, studied] = await Promise.all([
    ask("lookup", { q, where: where(), ...(part ? { k: 0, limit: 0 } : { limit: SAMPLE }) }),
    part && PARTS[part]({ q, where: where() }, values),
  ]);
  const answer = found.answers.find((each) => each.view === view);
  const isKnown = answer.origin !== "unknown";
  const content = [
    span(answer),
    h(
      "p.lead",
      {},
      hasText && occurrences(answer, found.selected),
      ORIGINS[answer.origin],
      hasText && group(answer),
      found.like_pattern && [" · ", h("a.link", { href: inView("explore", { pattern: q }) }, "Search it as a pattern")],
      isKnown && h("a.button", { href: inView("seeds", { seed: q }) }, "Grow a list"),
    ),
    glossary(...(WORDS_OF_PARTS[part] ?? []), answer.origin, "group", "shortest", "cluster", "view"),
    hasText && partTabs("overview", Object.keys(PARTS), part),
    studied ?? (await overview(q, found, isKnown)),
  ];
  return { content, mark: isKnown ? { cluster: answer.cluster, string: q } : undefined, title: q };
}

function occurrences({ string, count }, selected) {
  const { length } = [...string];
  return [
    h("strong", {}, counted(selected, "occurrence")),
    length > LONGEST_HEADING && ` of these ${counted(length, "character")}`,
    where().length > 0 && ` under the filter, ${number(count)} in all`,
    " · ",
  ];
}

async function overview(q, { answers, left, right, concordance, selected }, isKnown) {
  const paired = async (sections) => h("div.columns.paired", {}, await Promise.all(sections));
  return [
    isKnown && (await paired(answers.map((each) => neighbors(q, each)))),
    selected > 0 && [
      await paired([
        side("Left", q, left, (symbol) => joined(symbol, q)),
        side("Right", q, right, (symbol) => joined(q, symbol)),
      ]),
      await sampleOfLines({ q, where: where() }, concordance, selected),
    ],
  ];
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
    heading(`Neighbors in ${view}`, where().length ? "in the whole corpus" : VIEW_MEANINGS[view]),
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
  const values = { q, side: which, where: where() };
  const source = { name: `${which}-contexts`, call: "side", field: "symbols", values, given };
  return h(
    `section.side.bars.${gap ? "words" : "characters"}`,
    { "aria-label": `${name} contexts` },
    heading(`${name} contexts`),
    await table({ ...source, columns, noun: "context", size: CONTEXTS, sizeName: which, label: "CSV" }),
  );
}
