// A document as it came, with its attributes, open at a place.

import { ask, served } from "./api.js";
import { counted, h, number, printable, shortened } from "./dom.js";
import { inView, results } from "./parts.js";
import { action } from "./warning.js";

/** A document may be a whole book, so it is read so many characters at a time. */
const STRETCH = 20_000;

const readable = (characters) => characters.join("").replace(/\r\n?/g, "\n").replace(/[^\n\t]+/g, printable);

export async function documentPage(values) {
  let drawn = {};
  const content = await results(async () => (drawn = await draw(values)).content);
  return { ...drawn, element: h("div.page.document", {}, content) };
}

async function draw(values) {
  const [offset, marked] = ["offset", "length"].map((name) => Math.max(parseInt(values.get(name)) || 0, 0));
  const stretch = (start, limit) => ask("document", { number: values.get("number"), start, limit });
  let start = Math.max(offset - STRETCH, 0);
  let stop = offset + marked + STRETCH;
  const found = await stretch(start, stop - start);
  const [characters, at] = [[...found.text], offset - start];
  const mark = marked > 0 && at < characters.length && h("mark", { tabindex: -1 }, readable(characters.slice(at, at + marked)));
  const [before, after] = [characters.slice(0, at), characters.slice(at + marked)].map(readable);
  const text = h("div.reading", { dir: "auto" }, before, mark, after);

  function more(label, isNeeded, read) {
    const button = h("button", { hidden: !isNeeded() && "", onclick: action(click) }, label);
    async function click() {
      if (button.ariaDisabled) return;
      button.ariaDisabled = "true";
      await read().finally(() => (button.ariaDisabled = null));
      button.hidden = !isNeeded();
    }
    return button;
  }
  async function readEarlier() {
    const size = Math.min(start, STRETCH);
    text.prepend(readable([(await stretch(start - size, size)).text]));
    start -= size;
  }
  async function readLater() {
    text.append(readable([(await stretch(stop, STRETCH)).text]));
    stop += STRETCH;
  }

  const name = found.title || found.id || `Document ${found.document}`;
  const lead = h("p.lead", {}, `#${found.document} · ${counted(found.length, "character")}`);
  const content = [
    h("div.about", {}, h("h1", {}, shortened(name, 200)), lead, facts(found)),
    h(
      "div",
      {},
      more("Show earlier text", () => start > 0, readEarlier),
      text,
      more("Show later text", () => stop < found.length, readLater),
      h(
        "div.tools",
        {},
        neighbor("previous", "← Previous document", found.document - 1),
        neighbor("next", "Next document →", found.document + 1),
      ),
    ),
  ];
  return { content, title: name, target: mark || undefined };
}

function facts({ id, file, line, row, attributes }) {
  const source = [file, line && `line ${number(line)}`, row && `row ${number(row)}`].filter(Boolean).join(", ");
  const all = [...Object.entries(attributes), ["id", id], ["source", source]].filter(([, value]) => value !== "");
  const entry = ([name, value]) => [h("dt", {}, printable(name)), h("dd", {}, printable(String(value)))];
  return h("dl.facts", {}, all.map(entry));
}

const neighbor = (side, label, place) =>
  place >= 0 &&
  place < served.index.documents &&
  h("a.button", { id: `to-${side}`, href: inView("document", { number: place }) }, label);
