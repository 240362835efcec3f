// The one review: decisions on a table's rows, by key or click. The browser keeps them, and a file carries them.

import { ask, download, served } from "./api.js";
import { counted, h, letterOf, number, visible } from "./dom.js";
import { choice } from "./parts.js";
import { changed, current, go, redraw } from "./state.js";
import { keep, onKept, recall } from "./storage.js";
import { action, calm, warn } from "./warning.js";

const LABELS = { y: "Accept", n: "Reject" };
const STEPS = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 };
const KEYS = "Keys: j and k move, y accepts, n rejects, u undoes.";
const UNKEPT = "The browser cannot keep these decisions. Download them before you leave the page.";
const DOUBLE_TAP_MS = 400;

const isSteered = () => current().values.get("show") === "undecided";
const rankAgain = () => go(changed({ limit: null }));

let lastClick = { timeStamp: -Infinity };

/** The second half of a double click, under which there may be another row by now. */
export function isRepeat(event) {
  const [last, isTap] = [lastClick, event.pointerType === "touch"];
  lastClick = event;
  const isNear = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < 16;
  return event.detail > 1 || (isTap && isNear && event.timeStamp - last.timeStamp < DOUBLE_TAP_MS);
}

export class Review {
  /** By key: the row's columns, with a `decision` of "y" or "n". */
  #decided;
  #steps = [];
  #list = "";
  #tally = h("span.tally", { role: "status" });
  #undo = h("button", { onclick: () => this.undo() }, "Undo");

  /**
   * `name` is one of the server's REVIEWS. Where decisions steer the rows, `onChange` fetches them again, and a decided
   * row gives its place to another; otherwise it stays, and the keys move on.
   */
  constructor(name, onChange) {
    Object.assign(this, served.reviews[name], { name, onChange });
    this.column = { name: "decision", heading: "Decision", cell: (row) => this.#buttons(row) };
    this.element = this.#tools();
    this.#read();
    onKept((kept) => kept === this.#place && this.#changed());
    addEventListener("keydown", (event) => this.element.isConnected && this.#press(event));
  }

  /** Go to another list of the same kind. */
  open(list) {
    if (list === this.#list) return;
    [this.#list, this.#steps] = [list, []];
    this.#read();
  }

  rows(decision, list = this.#list) {
    const all = list === this.#list ? [...this.#decided.values()] : (recall(this.#placeOf(list)) ?? []);
    return all.filter((row) => !decision || row.decision === decision);
  }

  upload = () => JSON.stringify(this.rows());

  decisionOn = (row) => this.#decided.get(this.#keyOf(row))?.decision;

  /** Each row's `decision` is recorded, or if it has none, taken back. It is one step to undo. */
  record(rows) {
    this.#read(); // Another tab may have decided meanwhile.
    const changes = rows.filter((row) => row.decision !== this.decisionOn(row));
    if (!changes.length) return;
    this.#steps.push(changes.map((row) => this.#decided.get(this.#keyOf(row)) ?? { ...row, decision: undefined }));
    this.#write(changes);
  }

  undo() {
    const rows = this.#steps.pop();
    if (!rows) return;
    this.#read();
    this.#write(rows);
    if (!this.onChange) this.#lines.find((line) => this.#keyOf(line.row) === this.#keyOf(rows[0]))?.focus();
  }

  /** Make a table's line show the decision on its row. */
  attach(line, row) {
    Object.assign(line, { row, tabIndex: -1 }).dataset.review = this.name;
    this.#paint(line);
  }

  /** A switch between all rows, and the undecided ones as the decisions rank them. */
  static showing() {
    const options = [
      [null, "all"],
      ["undecided", "undecided, steered by decisions"],
    ];
    return [choice("show", options), isSteered() && h("button", { id: "rank-again", onclick: rankAgain }, "Rank again")];
  }

  /** What a call for this list's rows takes, and its body. */
  values = () => ({ review: this.name, steer: isSteered() ? 1 : null });

  steering = () => (isSteered() ? JSON.stringify(this.rows(), [...this.key, "decision"]) : undefined);

  #placeOf = (list) => `${this.owner}/${this.name}/${list}`;

  get #place() {
    return this.#placeOf(this.#list);
  }

  get #lines() {
    return [...document.querySelectorAll(`tr[data-review=${this.name}]`)];
  }

  /** Rows are one thing where the commands take them for one: `identity` of decisions.py. */
  #keyOf(row) {
    const steps = (column) => {
      const text = row[column].normalize("NFKC");
      return (column === "class" ? text.split(/[/>]/) : [text]).map((step) => step.trim()).filter(Boolean);
    };
    const parts = this.key.map((column) => JSON.stringify(steps(column)));
    return String(this.key.includes("variant") ? parts.sort() : parts); // A pair has no order.
  }

  #read() {
    this.#decided = new Map((recall(this.#place) ?? []).map((row) => [this.#keyOf(row), row]));
    this.#tally.textContent = `${number(this.rows("y").length)} accepted · ${number(this.rows("n").length)} rejected`;
    this.#undo.ariaDisabled = String(!this.#steps.length);
  }

  #write(rows) {
    for (const row of rows) {
      const kept = Object.fromEntries([...this.columns, "decision"].map((column) => [column, row[column]]));
      if (row.decision) this.#decided.set(this.#keyOf(row), kept);
      else this.#decided.delete(this.#keyOf(row));
    }
    if (keep(this.#place, this.rows())) calm(UNKEPT);
    else warn(UNKEPT);
    this.#changed();
  }

  #changed() {
    this.#read();
    for (const line of this.#lines) this.#paint(line);
    if (this.element.isConnected) this.onChange?.();
  }

  #paint(line) {
    const decision = this.decisionOn(line.row) ?? "";
    if (line.dataset.decision === decision) return;
    line.dataset.decision = decision;
    for (const button of line.querySelectorAll(".decision button"))
      button.setAttribute("aria-pressed", String(button.value === decision));
  }

  #buttons(row) {
    const named = row.variant ? `${row.string} and ${row.variant}` : row[this.key[0]];
    const button = ([value, label]) => {
      const onclick = (event) => {
        const takesBack = !this.onChange && this.decisionOn(row) === value;
        if (!isRepeat(event)) this.record([{ ...row, decision: takesBack ? undefined : value }]);
      };
      const attributes = { value, onclick, title: label, "aria-label": `${label} ${visible(named)}` };
      return h(`button.${label.toLowerCase()}`, attributes, h("span", {}, label));
    };
    return Object.entries(LABELS).map(button);
  }

  #press(event) {
    const [key, line] = [letterOf(event), event.target.closest?.("tr[data-review]")];
    if (event.repeat && !STEPS[key] && line && (LABELS[key] || key === "Enter")) {
      // A key that is held down would decide on rows that nobody has read.
    } else if (key === "u") {
      this.undo();
    } else if (!line) {
      if (!["j", "k", "y", "n"].includes(key)) return;
      (this.#lines.find((each) => !each.dataset.decision) ?? this.#lines[0])?.focus();
    } else if (STEPS[key]) {
      this.#move(line, STEPS[key]);
    } else if (LABELS[key]) {
      this.record([{ ...line.row, decision: key }]);
      if (!this.onChange) this.#move(line, 1);
    } else {
      return;
    }
    event.preventDefault();
  }

  #move(line, step) {
    const next = step > 0 ? line.nextElementSibling : line.previousElementSibling;
    (next ?? (step > 0 ? line.closest(".listing").querySelector(".more") : null))?.focus();
  }

  #tools() {
    const picker = h("input", { type: "file", accept: ".csv,.tsv,.txt", hidden: "" });
    picker.addEventListener("change", () => {
      const [file] = picker.files;
      if (file) action(() => this.#load(file))();
      picker.value = ""; // Or the same file, once mended, would not load again.
    });
    const save = () => download(`${this.name}-decisions`, "decisions_file", { review: this.name }, this.upload());
    const clear = () => {
      if (!confirm(`Remove ${counted(this.rows().length, "decision")} from this browser?`)) return;
      this.record(this.rows().map((row) => ({ ...row, decision: undefined })));
    };
    return h(
      "div.tools.review",
      {},
      h("button", { onclick: action(save) }, "Download decisions"),
      h("button", { onclick: () => picker.click() }, "Load decisions"),
      this.#undo,
      h("button", { onclick: clear }, "Clear"),
      picker,
      this.#tally,
      h("span.keys", {}, KEYS),
    );
  }

  /** A file adds to what is decided here, and wins where they differ. */
  async #load(file) {
    const { decisions } = await ask("decisions", { review: this.name, name: file.name }, file);
    if (!decisions.length) return warn(`${file.name} has no decision; fill in its decision column.`);
    calm();
    this.record(decisions);
    this.#tally.append(` · ${number(decisions.length)} read from ${file.name}`);
    if (isSteered()) redraw();
  }
}
