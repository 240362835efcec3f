// A list that grows from seeds, as the user accepts or rejects proposals.

import { hasText, served } from "./api.js";
import { h, isComposing, number, shortened, visible } from "./dom.js";
import { chips, copyButton, currentView, framed, heading, phraseLink, results, title, viewChoice } from "./parts.js";
import { Review, isRepeat } from "./review.js";
import { redraw, remember } from "./state.js";
import { keep, recall } from "./storage.js";
import { table } from "./table.js";

const LEAD = "Give a few examples of one kind. Each proposal that you accept or reject steers the next.";
const COLUMNS = [
  { name: "string", heading: "Proposal", cell: (row) => phraseLink(row.string) },
  ...(hasText ? [{ name: "figure", heading: "Count", cell: (row) => number(row.count) }] : []),
  { name: "figure", heading: "Similarity", cell: (row) => row.similarity.toFixed(2) },
];
const UNSPACED = "[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}]";
const SPACE_IN_UNSPACED = new RegExp(`(?<=${UNSPACED}) +(?=${UNSPACED})`, "gu");

const review = served.index && new Review("seeds", redraw);
/** How many lists this index has, and which is open. */
const lists = () => recall(`${review.owner}/lists`) ?? { count: 1, open: 0 };
const decide = (strings, decision) => strings.map((string) => ({ string, decision }));
const stringsOf = (decision) => review.rows(decision).map((row) => row.string);

/** A comma stays in a pasted line and in 1,000, and a space wherever the language puts spaces inside a phrase. */
function splitSeeds(typed) {
  let text = typed.trim();
  if (!text.includes("\n")) {
    text = text.replace(/(?<!\d),|,(?!\d{3}(?!\d))|;/g, "\n");
    if (served.index.options.unit !== "word") text = text.replace(SPACE_IN_UNSPACED, "\n");
  }
  const seeds = text.split(/[\n\t\u3000、，；]/).map((seed) => seed.trim());
  return [...new Set(seeds.filter(Boolean))];
}

// A one-line input would turn a pasted list's line breaks into spaces.
const box = h("textarea", {
  id: "new-seed",
  rows: 1,
  placeholder: "Seeds, with commas between",
  "aria-label": "New seeds",
  onkeydown: (event) => event.key === "Enter" && !event.shiftKey && !isComposing(event) && add(event),
});

function add(event) {
  event.preventDefault();
  review.record(decide(splitSeeds(box.value), "y"));
  box.value = "";
  redraw();
}

const frame = framed((views, listChoice, proposals, decided) =>
  h(
    "div.page.narrow",
    {},
    title("Grow a list", LEAD),
    h("div.tools", {}, views, h("form", { onsubmit: add }, box, h("button", {}, "Add"))),
    review.element,
    h("div.tools", {}, listChoice),
    h("div.columns.seeds", {}, h("section", {}, heading("Proposals"), proposals), h("div", {}, decided)),
  ),
);
let last = {};

export async function seedsPage(values) {
  const { open } = lists();
  review.open(String(open));
  // Seeds in the address join the open list once.
  if (values.has("seed") || values.has("unlike")) {
    remember({ seed: null, unlike: null });
    review.record([...decide(values.getAll("seed"), "y"), ...decide(values.getAll("unlike"), "n")]);
  }
  const [accepted, rejected, view] = [stringsOf("y"), stringsOf("n"), currentView()];
  const subject = `${open} ${view}`;
  async function propose() {
    if (!accepted.length) return h("p.quiet", {}, "Add a seed or two to get proposals.");
    const source = { name: "proposals", call: "expand", field: "proposals", values: { view }, upload: review.upload() };
    const empty = "The corpus has nothing like these seeds.";
    return table({ ...source, review, columns: COLUMNS, noun: "proposal", empty });
  }
  // While the server is away, this list's last proposals can still be decided on.
  const proposals = await results(propose, last.subject === subject ? last.proposals : undefined);
  const page = frame(viewChoice(), listChoice(), proposals, [
    decided("Accepted", accepted, copyButton("Copy list", () => stringsOf("y"))),
    rejected.length > 0 && decided("Rejected", rejected),
  ]);
  function show() {
    last = { subject, proposals };
    page.show();
  }
  return { ...page, show };
}

function listChoice() {
  const { count, open } = lists();
  const all = Array.from({ length: count }, (_, list) => review.rows(undefined, String(list)));
  function button(list, label) {
    function onclick() {
      keep(`${review.owner}/lists`, { count: Math.max(lists().count, list + 1), open: list });
      redraw();
    }
    return h("button", { id: `list-${list}`, "aria-current": list === open && "true", onclick }, label);
  }
  const named = all.map((rows, list) =>
    rows.length ? button(list, `${shortened(rows[0].string, 12)} …`) : list === open && button(list, "empty"),
  );
  const unused = all.findIndex((rows) => !rows.length);
  return [
    h("div.choice", { role: "group", "aria-label": "Lists" }, named),
    all[open].length > 0 && button(unused < 0 ? count : unused, "New list"),
  ];
}

function decided(name, strings, tool) {
  const chip = (string, place) => {
    const onclick = (event) => isRepeat(event) || review.record(decide([string]));
    const attributes = { id: `${name}-${place}`, "aria-label": `Remove ${visible(string)}`, onclick };
    return [phraseLink(string), h("button", attributes, "×")];
  };
  const content = strings.length > 0 && [chips(strings.map(chip)), tool];
  return h("section.decided", { "aria-label": name }, heading(name, number(strings.length)), content);
}
