// The filter by attribute. Its conditions are in the address, and all of them hold.

import { ask, served } from "./api.js";
import { counted, h, number, printable } from "./dom.js";
import { chips, where } from "./parts.js";
import { changed, go } from "./state.js";

const OPERATORS = { "=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥", "~": "has" };
const OFFERED_VALUES = 200;

const names = served.index?.attributes ?? [];
const options = (pairs) => pairs.map(([value, label]) => h("option", { value }, label));
const attribute = h("select", { "aria-label": "Attribute" }, options(names.map((name) => [name, printable(name)])));
const operator = h("select", { "aria-label": "Comparison" }, options(Object.entries(OPERATORS)));
const value = h("input", { "aria-label": "Value", placeholder: "value", list: "values", onfocus: offerValues });
const offered = h("datalist", { id: "values" });
const chosen = h("div.slot");
const form = h("form", { onsubmit: add }, attribute, operator, value, offered, h("button", {}, "Filter"));

const filtered = (conditions) => changed({ where: [...new Set(conditions)], limit: null, line: null });

function add(event) {
  event.preventDefault();
  if (!value.value.trim()) return value.focus();
  go(filtered([...where(), `${attribute.value} ${operator.value} ${value.value.trim()}`]));
  value.value = "";
}

async function offerValues() {
  const by = attribute.value;
  if (offered.dataset.of === by) return;
  offered.replaceChildren();
  // They are only a help in typing, so a failure is left for the next search to report.
  const { rates } = await ask("rates", { q: "", by, limit: OFFERED_VALUES }).catch(() => ({}));
  if (!rates || by !== attribute.value) return;
  offered.dataset.of = by;
  const known = rates.filter((rate) => rate.label);
  offered.replaceChildren(...options(known.map((rate) => [rate.label, counted(rate.all_documents, "document")])));
}

function chip(condition, _, conditions) {
  const href = filtered(conditions.filter((each) => each !== condition));
  return [printable(condition), h("a", { href, "aria-label": `Remove ${printable(condition)}` }, "×")];
}

/** Its boxes stay in place, so that a refused condition can be removed and nothing half typed is lost. */
export const filterBar = {
  element: h("div.filter", { role: "group", "aria-label": "Filter" }, names.length > 0 && form, chosen),

  /** Gives the function that shows the address's conditions. */
  async prepare() {
    const conditions = where();
    // The panel beside it reports a failure.
    const { documents } = conditions.length ? await ask("selection", { where: conditions }).catch(() => ({})) : {};
    const size = documents >= 0 && `${number(documents)} of ${counted(served.index.documents, "document")}`;
    return () => {
      chosen.replaceChildren(...(conditions.length ? [chips(conditions.map(chip)), h("span.count", {}, size)] : []));
      this.element.hidden = !names.length && !conditions.length;
    };
  },
};
