// A pattern: the strings that match it, what fills its slots, and its lines.

import { ask } from "./api.js";
import { SAMPLE, concordance, sampleOfLines } from "./concordance.js";
import { counted, h, number, shortened } from "./dom.js";
import { glossary } from "./glossary.js";
import { inView, partTabs, phraseLink, results, where } from "./parts.js";
import { table } from "./table.js";

const HITS = 20;

export async function patternPanel(address, view) {
  const pattern = address.get("pattern");
  const subject = { pattern, view, where: where() };
  const part = address.get("part") === "concordance" ? "concordance" : null;
  const literal = h("a.link", { href: inView("explore", { q: pattern }) }, "Look up these characters instead");
  const matched = h("strong", {}, "A pattern");
  const content = [
    h("h1", {}, shortened(pattern, 60)),
    h("p.lead", {}, matched, " · ", literal),
    glossary("*", "{a|b}", "~a", "\\*", "anywhere"),
    partTabs("strings", ["concordance"], part),
    await results(() => (part ? concordance(subject, address) : strings(subject, matched))),
  ];
  return { content, title: pattern };
}

async function strings(values, matched) {
  const { hits, total, occurrences = 0 } = await ask("search", { ...values, limit: HITS });
  matched.textContent = counted(occurrences, "match", "matches");
  const slot = (_, place, { length }) => ({
    name: "slot-filler",
    heading: length > 1 ? `Slot ${place + 1}` : "Slot",
    cell: (hit) => phraseLink(hit.slots[place]),
  });
  const columns = [
    { name: "string", heading: "String", cell: (hit) => phraseLink(hit.string) },
    ...(hits[0]?.slots ?? []).map(slot),
    { name: "figure", heading: "Count", cell: (hit) => number(hit.count) },
    { name: "figure.minor", heading: "Anywhere", cell: (hit) => number(hit.anywhere) },
  ];
  const source = { name: "hits", call: "search", field: "hits", values, given: { rows: hits, total }, size: HITS };
  // The strings need not wait for the lines, which take a second search.
  const lines = h("div");
  async function sample() {
    const answer = await ask("concordance", { ...values, limit: SAMPLE });
    return sampleOfLines(values, answer.concordance, answer.total);
  }
  if (total) results(sample).then((content) => lines.append(content));
  return [h("section", {}, await table({ ...source, columns, noun: "string", empty: "Nothing matches." })), lines];
}
