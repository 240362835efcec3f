// A string's rate for each value of an attribute, as a chart and a table.

import { ask, served } from "./api.js";
import { h, number, printable } from "./dom.js";
import { barColumn, choice, results, where } from "./parts.js";
import { changed } from "./state.js";
import { table } from "./table.js";

const ROWS = 50;
const LETTERS_ALONG_AXIS = 30;
const DAY_MS = 86_400_000;
const UNIT = `per million ${served.index?.options.unit === "word" ? "words" : "characters"}`;

let attributes;

/** What to count by, as {by, name, label}. A date has periods, and the first of them tells its dates apart. */
async function groupings() {
  attributes ??= (await ask("attributes")).attributes;
  return attributes.flatMap(({ name, dates, examples }) => {
    if (!dates) return { by: name, name, label: printable(name) };
    const isOneYear = String(examples[0]).slice(0, 4) === String(examples.at(-1)).slice(0, 4);
    const periods = [...(isOneYear ? [] : ["year"]), "month", "day"];
    return periods.map((period) => ({ by: `${name}:${period}`, name, label: `${printable(name)} by ${period}` }));
  });
}

export async function rates(subject, address) {
  const all = await groupings();
  const chosen = all.find((each) => each.by === address.get("by")) ?? all[0];
  const options = all.map(({ by, label }, place) => [place ? by : null, label]);
  const content = await results(() => counts({ ...subject, by: chosen.by }, chosen.name));
  return [h("div.tools", {}, choice("by", options)), content];
}

async function counts(values, name) {
  const { rates: rows, total } = await ask("rates", { ...values, limit: served.limits.rows });
  const highest = Math.max(...rows.map((row) => row.per_million), Number.MIN_VALUE);
  const linesOf = ({ label }) =>
    changed({ part: "concordance", where: [...new Set([...where(), `${name} = ${label}`.trim()])], limit: null });
  const valueLink = (row) => h("a.phrase", { href: linesOf(row) }, printable(row.label) || "(missing)");
  const columns = [
    { name: "string", heading: printable(name), cell: valueLink },
    barColumn((row) => Math.min(row.per_million / highest, 1)),
    { name: "figure", heading: "Per million", cell: (row) => rounded(row.per_million) },
    { name: "figure", heading: "Count", cell: (row) => number(row.count) },
    { name: "figure.minor", heading: "Documents", cell: documents },
    { name: "figure.minor", heading: "Keyness", cell: (row) => row.keyness.toFixed(1) },
  ];
  const source = { name: "rates", call: "rates", values, given: { rows: rows.slice(0, ROWS), total }, size: ROWS };
  const list = await table({ ...source, columns, noun: "value", empty: "No document meets the filter." });
  return [rows.length === total && chart(rows, linesOf), list];
}

const documents = (row) => `${number(row.documents)} of ${number(row.all_documents)}`;

const rounded = (rate) => rate.toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** Where a value lies on the axis, in years, months or days if it is a date. Text has no place. */
function placeOf({ value }) {
  if (typeof value === "number") return value;
  const [, year, month, day] = value?.match(/^(\d{4})-(\d\d)(-\d\d)?$/) ?? [];
  return day ? Date.parse(value) / DAY_MS : 12 * year + Number(month);
}

/** Columns along an axis, on which a year with no document leaves a gap. The table has the same for the keyboard. */
function chart(all, linesOf) {
  const rows = all.filter((row) => Number.isFinite(placeOf(row)));
  const places = rows.map(placeOf);
  const step = Math.min(...places.slice(1).map((place, nth) => place - places[nth]));
  const highest = Math.max(...rows.map((row) => row.per_million));
  if (rows.length < 2 || !(step > 0) || !highest) return undefined;
  const span = places.at(-1) - places[0] + step;
  const labelWidth = (Math.max(...rows.map((row) => row.label.length)) + 1) / LETTERS_ALONG_AXIS;
  const isDense = step / span < labelWidth;
  let free = 0;
  function column(row, nth) {
    const at = (places[nth] - places[0]) / span;
    const isLabelled = !isDense || (at >= free && at + labelWidth <= 1);
    if (isLabelled) free = at + labelWidth;
    const title = `${row.label}: ${rounded(row.per_million)} ${UNIT}`;
    return h(
      "a",
      { href: linesOf(row), title, tabindex: -1, "--at": at, "--width": step / span },
      h("i", { "--share": row.per_million / highest }),
      isLabelled && h("span", {}, row.label),
    );
  }
  const plot = h(isDense ? "div.plot.dense" : "div.plot", {}, rows.map(column));
  return h("figure.chart", { "aria-hidden": "true" }, `${rounded(highest)} ${UNIT}`, plot);
}
