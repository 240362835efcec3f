// The main page: a string, a pattern, a cluster or an overview, beside the map.

import { ask, clustersIn, hasText, served } from "./api.js";
import { counted, h, number, shortened } from "./dom.js";
import { filterBar } from "./filter.js";
import { glossary } from "./glossary.js";
import { ClusterMap } from "./map.js";
import {
  chips,
  choice,
  clusterLink,
  currentView,
  heading,
  inView,
  matchCluster,
  phraseLink,
  results,
  title,
  where,
} from "./parts.js";
import { patternPanel } from "./pattern.js";
import { current } from "./state.js";
import { stringPanel } from "./string.js";
import { table } from "./table.js";

const MEMBERS = 40;
const MODEL = "A model: it has no text, so counts, concordances and terms need the index that it was exported from.";
const COLUMNS = [
  { name: "string", heading: "Member", cell: (member) => phraseLink(member.string) },
  { name: "figure", heading: "Count", cell: (member) => number(member.count) },
  { name: "figure", heading: "Typicality", cell: (member) => member.similarity.toFixed(2) },
];

const panel = h("div");
const map = new ClusterMap();
// The map comes first, so that the keyboard need not pass every link of the panel to reach it.
const element = h("div.explore", {}, map.element, h("article", {}, filterBar.element, panel));

export async function explorePage(values) {
  const view = currentView();
  const panels = { q: stringPanel, pattern: patternPanel, cluster: clusterPanel };
  const draw = Object.entries(panels).find(([name]) => values.get(name))?.[1] ?? overviewPanel;
  let drawn = {};
  const drawing = results(async () => (drawn = await draw(values, view)).content);
  const [content, showFilter] = await Promise.all([drawing, filterBar.prepare()]);
  function show() {
    showFilter();
    panel.replaceChildren(h("div", {}, content));
    element.classList.toggle("overview", draw === overviewPanel);
    map.show(view, drawn.mark, values.get("at"));
  }
  return { element, show, title: drawn.title };
}

async function overviewPanel(_, view) {
  const { path, characters, documents, groups, sample } = served.index;
  const sizes = [counted(characters, "character"), counted(documents, "document"), counted(groups, "group")];
  const starts = h("section");
  const lead = hasText ? sizes.join(" · ") : MODEL;
  // Ranking a large corpus's terms takes a moment, which the search box need not wait for.
  results(async () => {
    if (!hasText) return undefined;
    const { terms } = await ask("terms", { limit: 40, view });
    return terms.length > 0 && [heading("Start with a term"), chips(terms.map((term) => phraseLink(term.string)))];
  }).then((content) => starts.append(h("div", {}, content)));
  const help = "Search for any string, whether or not the corpus has it, or open a cluster on the map.";
  const name = sample ? "The bundled sample" : path;
  const explained = glossary("group", "cluster", "view");
  return { content: [title(name, lead), explained, h("p", {}, help), starts], title: name };
}

async function clusterPanel(address, view) {
  await matchCluster();
  const values = { cluster: current().values.get("cluster"), view, raw: address.get("raw"), where: where() };
  if (values.cluster === null) return overviewPanel(address, view);
  const { members, total } = await ask("cluster", { ...values, limit: MEMBERS });
  const cluster = Number(values.cluster.normalize("NFKC"));
  const typical = members.slice(0, 3).map((member) => member.string);
  const source = { name: "members", call: "cluster", field: "members", values, given: { rows: members, total } };
  const links = typical.map((string) => [phraseLink(string, shortened(string, 30)), " "]);
  const content = [
    h("h1", {}, typical.length ? links : `Cluster ${cluster}`),
    h("p.lead", {}, clusterLink(cluster, view), ` of ${number(clustersIn(view))} in ${view}`),
    glossary("cluster", "view", "group", "typicality"),
    h(
      "div.tools",
      {},
      choice("raw", [
        [null, "whole phrases"],
        ["1", "all groups"],
      ]),
      hasText && h("a.button", { href: inView("terms", { cluster }) }, "Its terms"),
      typical.length > 0 && h("a.button", { href: inView("seeds", { seed: typical }) }, "Grow a list"),
    ),
    await table({ ...source, columns: COLUMNS, noun: "member", size: MEMBERS, empty: "It has no whole phrase." }),
  ];
  return { content, mark: { cluster }, title: `Cluster ${cluster}: ${typical.join(" ")}` };
}
