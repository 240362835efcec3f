// The map of a view's clusters: dots on a canvas, under labels that are links.

import { ask } from "./api.js";
import { Camera, MARGIN } from "./camera.js";
import { h, letterOf, shortened, visible } from "./dom.js";
import { chooseLabels } from "./labels.js";
import { hue, inView, viewChoice } from "./parts.js";
import { current, go, remember } from "./state.js";

const HELP = matchMedia("(pointer: coarse)").matches
  ? "Tap to open. Two fingers move and zoom."
  : "Drag or use the arrows to move, scroll or + − to zoom, click or Enter to open.";
const LONGEST_LABEL = 12;
const REACH = 18;
const ROOM_FOR_LINES = 8000;
const DOUBLE_CLICK_MS = 300;
const FONT = "12px";

/** Narrow scripts fit twice as many characters. */
const asLabel = (string) => shortened(string, /^[\0-\u2e7f]*$/.test(string) ? 2 * LONGEST_LABEL : LONGEST_LABEL);

/** A lone character says little of its cluster, so longer members go first. */
function namesOf({ cluster, members }) {
  const isLone = (member) => [...member].length === 1;
  return members.length ? members.toSorted((a, b) => isLone(a) - isLone(b)) : [`cluster ${cluster}`];
}

export class ClusterMap {
  #layouts = new Map();
  #points = [];
  #links = new Map();
  #shown = 0;
  #view;
  #marked;
  #pointed;
  #labels;
  #frame;
  #timer;
  #opening;

  constructor() {
    this.canvas = h("canvas");
    this.layer = h("div.labels");
    const attributes = { tabindex: 0, role: "application", "aria-label": `Map of the clusters. ${HELP}` };
    attributes["aria-keyshortcuts"] = "m";
    this.surface = h("div.surface", attributes, this.canvas, this.layer);
    this.camera = new Camera(this.surface, () => this.#moved());
    this.caption = h("p.caption", { "aria-live": "polite" });
    this.views = h("div");
    const button = (label, sign, onclick) => h("button", { "aria-label": label, title: label, onclick }, sign);
    const buttons = [
      h("button.to-map", { title: "Go to the map (m)", onclick: () => this.#visit() }, "Map"),
      button("Zoom out", "−", () => this.camera.zoomBy(1 / 1.6)),
      button("Zoom in", "+", () => this.camera.zoomBy(1.6)),
      button("Show the whole map", "All", () => this.camera.reset()),
    ];
    this.element = h("aside.map", {}, h("div.tools", {}, this.views, buttons), this.surface, this.caption);

    const { surface, camera } = this;
    surface.addEventListener("pointermove", (event) => this.#point(this.#under(event)));
    surface.addEventListener("pointerleave", () => this.#point(undefined));
    surface.addEventListener("click", (event) => this.#click(event));
    addEventListener("keydown", (event) => letterOf(event) === "m" && surface.isConnected && this.#visit());
    surface.addEventListener("keydown", (event) => {
      const central = this.#nearest([camera.width / 2, camera.height / 2], Infinity);
      if (event.key === "Enter") this.#open(central);
      else this.#point(central);
    });
    new ResizeObserver(() => this.#draw()).observe(surface);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /** `mark` is {cluster, string}, if anything is marked. `at` is the camera as the address holds it. */
  async show(view, mark, at) {
    const turn = ++this.#shown;
    clearTimeout(this.#timer);
    clearTimeout(this.#opening);
    this.views.replaceChildren(viewChoice() || "");
    const isNewView = view !== this.#view;
    if (isNewView) this.#use(undefined, [], "Laying out the clusters…");
    if (!this.#layouts.has(view))
      this.#layouts.set(
        view,
        ask("map", { view }).then((map) => this.#measured(map)),
      );
    const points = await this.#layouts.get(view).catch((failure) => (this.#layouts.delete(view), failure));
    if (turn !== this.#shown) return;
    if (points instanceof Error) return this.#use(undefined, [], points.message);

    const marked = points.find((point) => point.cluster === mark?.cluster);
    this.#marked = marked && {
      ...marked,
      ...this.#lines([mark.string ?? [], marked.members].flat(), mark.string ? 1 : 3),
    };
    this.#use(view, marked ? [this.#marked, ...points.filter((point) => point !== marked)] : points, HELP);
    this.#aim(at?.split(",").map(Number), isNewView);
  }

  #use(view, points, caption) {
    [this.#view, this.#points, this.#labels, this.#pointed] = [view, points, undefined, undefined];
    this.caption.textContent = caption;
    this.#redraw();
  }

  /** The address decides; otherwise the map holds still unless the mark is out of sight. */
  #aim(at, isNewView) {
    const { camera } = this;
    if (at?.length === 3 && at.every(Number.isFinite)) return camera.place(...at);
    if (isNewView || !this.#marked) camera.place(0.5, 0.5, 1);
    this.#measure();
    if (this.#marked && !this.#inSight(this.#marked, -30)) {
      if (camera.zoom > 1) camera.place(this.#marked.x, this.#marked.y, camera.zoom);
      else camera.place(0.5, 0.5, 1);
    }
    if (camera.zoom > 1) this.#record();
  }

  #measure() {
    Object.assign(this.camera, { width: this.surface.clientWidth, height: this.surface.clientHeight });
  }

  #visit() {
    this.surface.focus({ preventScroll: true });
    if (getComputedStyle(this.element).position !== "sticky") scrollTo(0, 0);
  }

  /** Opening a cluster moves the map, so it waits to see that the click is not half of a double one. */
  #click(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // A label is a link, and opens in a new tab.
    event.preventDefault();
    clearTimeout(this.#opening);
    const point = this.#under(event);
    this.#point(point);
    if (event.detail < 2) this.#opening = setTimeout(() => this.#open(point), DOUBLE_CLICK_MS);
  }

  #measured({ clusters }) {
    const sizes = clusters.map((cluster) => cluster.groups);
    const mean = sizes.reduce((sum, size) => sum + size) / sizes.length;
    const points = clusters.map((cluster) => ({
      ...cluster,
      ...this.#lines(namesOf(cluster), 3),
      hue: hue(cluster.cluster, clusters.length),
      radius: Math.min(6, 1.5 + 1.5 * Math.sqrt(cluster.groups / mean)),
    }));
    return points.sort((a, b) => b.phrases - a.phrases);
  }

  #lines(strings, most) {
    const context = this.canvas.getContext("2d");
    context.font = `${FONT} ${getComputedStyle(document.body).fontFamily}`;
    const lines = [...new Set(strings)].slice(0, most).map(asLabel);
    return { lines, widths: lines.map((line) => context.measureText(line).width + 8) };
  }

  /** Square pixels for each cluster. */
  get #roomEach() {
    const [across, down] = this.camera.scale;
    return (across * down) / this.#points.length;
  }

  #inSight(point, margin) {
    const [left, top] = this.camera.project(point);
    return Math.min(left, top, this.camera.width - left, this.camera.height - top) > -margin;
  }

  #nearest([left, top], reach) {
    let nearest;
    for (const point of this.#points) {
      const [x, y] = this.camera.project(point);
      const distance = Math.hypot(x - left, y - top);
      if (distance < reach) [nearest, reach] = [point, distance];
    }
    return nearest;
  }

  #under(event) {
    const link = event.target.closest("a");
    return link ? link.point : this.#nearest(this.camera.pointOf(event), REACH);
  }

  #address(point) {
    return inView("explore", { cluster: point.cluster }, this.#view);
  }

  #open(point) {
    if (point && this.surface.isConnected) go(this.#address(point));
  }

  #point(point) {
    if (point === this.#pointed) return;
    this.#pointed = point;
    this.surface.classList.toggle("pointing", Boolean(point));
    this.caption.textContent = point ? `Cluster ${point.cluster}: ${point.members.map(visible).join(" · ")}` : HELP;
    this.#redraw();
  }

  #moved() {
    this.#redraw();
    clearTimeout(this.#timer);
    const { page } = current();
    this.#timer = setTimeout(() => current().page === page && this.#record(), 150); // Browsers ration history calls.
  }

  #record() {
    const { x, y, zoom } = this.camera;
    remember({ at: [x, y, zoom].map((value) => Number(value.toFixed(4))).join() });
  }

  #redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#measure();
    this.#drawDots();
    this.#drawLabels();
  }

  #drawDots() {
    const { canvas, camera } = this;
    [canvas.width, canvas.height] = [camera.width * devicePixelRatio, camera.height * devicePixelRatio];
    const [context, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
    const [tone, growth] = [style.getPropertyValue("--dot"), Math.min(1.5, (this.#roomEach / 450) ** 0.25)];
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { strokeStyle: style.color, lineWidth: 1.5 });
    const trace = (point, extra) => {
      context.beginPath();
      context.arc(...camera.project(point), point.radius * growth + extra, 0, 2 * Math.PI);
    };
    for (const point of this.#points.filter((each) => this.#inSight(each, 10))) {
      context.fillStyle = `oklch(${tone} ${point.hue} / 0.6)`;
      trace(point, 0);
      context.fill();
    }
    for (const point of [this.#marked, this.#pointed].filter((each) => each && this.#view)) {
      trace(point, 2);
      context.stroke();
    }
  }

  #drawLabels() {
    const { camera } = this;
    const scale = String(camera.scale);
    if (this.#labels?.scale !== scale) {
      const chosen = chooseLabels(this.#points, camera.scale, {
        whole: this.#marked ? 1 : 0,
        mostLines: this.#roomEach > ROOM_FOR_LINES ? 3 : 1,
        overhang: camera.zoom > 1 ? Infinity : MARGIN,
      });
      this.#labels = { scale, chosen };
    }
    const links = new Map();
    for (const [point, lines] of this.#labels.chosen) {
      if (!this.#inSight(point, 60)) continue;
      const kept = this.#links.get(point);
      const link = kept?.childElementCount === lines ? kept : this.#link(point, lines);
      const [left, top] = camera.project(point);
      link.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
      links.set(point, link);
    }
    // Links that stay are not made anew: a click needs the same element under the press and the release.
    for (const [point, link] of this.#links) if (links.get(point) !== link) link.remove();
    this.layer.append(...[...links.values()].filter((link) => !link.parentNode));
    this.#links = links;
  }

  #link(point, lines) {
    const attributes = { href: this.#address(point), tabindex: -1, "--hue": point.hue };
    const spans = point.lines.slice(0, lines).map((line) => h("span", {}, line));
    return Object.assign(h(point === this.#marked ? "a.marked" : "a", attributes, spans), { point });
  }
}
