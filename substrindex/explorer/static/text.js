// A pasted text, with its phrases coloured by class.

import { ask, clustersIn, served } from "./api.js";
import { counted, h, isComposing, number } from "./dom.js";
import {
  chips,
  choice,
  clusterLink,
  currentView,
  framed,
  heading,
  hue,
  phraseLink,
  results,
  title,
  viewChoice,
} from "./parts.js";
import { changed, go, remember } from "./state.js";
import { tableTools } from "./table.js";

const CUTS = [8, 32, 128];
const HAS_WORD = /[\p{L}\p{N}]/u;

const submit = () => go(changed({ text: box.value || null }));
const box = h("textarea", {
  rows: 4,
  "aria-label": "Text",
  placeholder: `Paste a text of up to ${number(served.limits.text)} characters`,
  oninput: (event) => event.inputType === "insertFromPaste" && submit(),
  onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && !isComposing(event) && submit(),
});
const lead = "Classes that are alike have close colours. Point at a phrase to see the others of its class.";
const frame = framed((choices, colouring) =>
  h(
    "div.page.narrow",
    {},
    title("Text", lead),
    box,
    h("div.tools", {}, h("button.primary", { id: "annotate", onclick: submit }, "Colour it"), choices),
    colouring,
  ),
);
let addressed = "";

export async function textPage(values) {
  // Another text in the address replaces the box's. Otherwise the box may have been edited, and it decides.
  if (values.has("text") && values.get("text") !== addressed) box.value = values.get("text");
  const [text, view] = [box.value, currentView()];
  remember({ text: text || null });
  addressed = text;
  const asked = values.get("clusters");
  const cut = Number(asked) > clustersIn(view) ? clustersIn(view) : asked;
  const classes = Number(cut) || clustersIn(view);
  const cuts = CUTS.filter((size) => size < clustersIn(view)).map((size) => [String(size), String(size)]);
  const choices = [viewChoice(), choice("clusters", [...cuts, [null, `${number(clustersIn(view))} classes`]])];

  const colouring = await results(async () => {
    const source = { name: "phrases", call: "annotate", values: { text, view, clusters: cut } };
    const { phrases } = text ? await ask(source.call, source.values) : { phrases: [] };
    const summary = h("div.summary", {}, h("span.count", {}, counted(phrases.length, "phrase")), tableTools(source));
    return phrases.length > 0 && [summary, coloured(text, phrases, classes), legend(phrases, classes, Boolean(cut))];
  });
  return frame(choices, colouring);
}

const hasClass = ({ string, cluster }, classes) => cluster < classes && HAS_WORD.test(string);

function tinted(phrase, classes) {
  const link = phraseLink(phrase.string, phrase.string);
  if (hasClass(phrase, classes)) {
    link.dataset.cluster = phrase.cluster;
    link.title = `class ${phrase.cluster}`;
    link.style.setProperty("--hue", hue(phrase.cluster, classes));
  }
  return link;
}

function coloured(text, phrases, classes) {
  const characters = [...text]; // The server counts code points, where a string's indices count UTF-16 units.
  const parts = phrases.map((phrase, place) => [
    characters.slice(phrases[place - 1]?.end ?? 0, phrase.start).join(""),
    tinted(phrase, classes),
  ]);
  // Close hues are hard to tell apart, so the phrase in hand shows which others are of its class.
  function showFellows({ target, currentTarget }) {
    const { cluster } = target.dataset;
    for (const link of currentTarget.children)
      link.classList.toggle("fellow", Boolean(cluster) && link.dataset.cluster === cluster);
  }
  const rest = characters.slice(phrases.at(-1).end).join("");
  return h("p.coloured", { dir: "auto", onpointerover: showFellows, onfocusin: showFellows }, parts, rest);
}

function legend(phrases, classes, isCut) {
  const byClass = new Map();
  for (const phrase of phrases.filter((each) => hasClass(each, classes))) {
    byClass.set(phrase.cluster, (byClass.get(phrase.cluster) ?? new Map()).set(phrase.string, phrase));
  }
  const shared = [...byClass].filter(([, members]) => members.size > 1).sort(([, a], [, b]) => b.size - a.size);
  const row = ([cluster, members]) => [
    h(
      "dt",
      {},
      isCut ? h("span.cluster", { "--hue": hue(cluster, classes) }, `class ${cluster}`) : clusterLink(cluster),
    ),
    h("dd", {}, chips([...members.keys()].map((string) => phraseLink(string)))),
  ];
  const rows = shared.map(row);
  return rows.length > 0 && h("section", {}, heading("Classes with several phrases here"), h("dl.legend", {}, rows));
}
