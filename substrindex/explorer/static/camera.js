// What part of the map is in sight, and the mouse, touch and keys that change it.

export const MARGIN = 40;
/** Where the map lies in the scrolling page, as map.css has it. A swipe or the wheel must then scroll past it. */
const IN_FLOW = matchMedia("(max-width: 1000px)");
const MOST_ZOOM = 200;
const DRAG_PIXELS = 4;
const KEY_PIXELS = 40;
const KEY_STEPS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** It looks at the point (x, y) of the unit square. At zoom 1 the square fills the surface. */
export class Camera {
  x = 0.5;
  y = 0.5;
  zoom = 1;
  width = 0;
  height = 0;

  constructor(surface, onMove) {
    this.surface = surface;
    this.onMove = onMove;
    this.#followPointers();
    surface.addEventListener("keydown", (event) => this.#press(event));
    surface.addEventListener("wheel", (event) => this.#turn(event), { passive: false });
    surface.addEventListener("dblclick", (event) => this.zoomBy(2, this.pointOf(event)));
  }

  /** The pixels that the square's width and height take. */
  get scale() {
    return [this.width, this.height].map((pixels) => Math.max(1, pixels - 2 * MARGIN) * this.zoom);
  }

  project({ x, y }) {
    const [across, down] = this.scale;
    return [(x - this.x) * across + this.width / 2, (y - this.y) * down + this.height / 2];
  }

  pointOf(event) {
    const box = this.surface.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  place(x, y, zoom) {
    [this.x, this.y, this.zoom] = [clamp(x, 0, 1), clamp(y, 0, 1), clamp(zoom, 1, MOST_ZOOM)];
  }

  moveTo(x, y, zoom) {
    this.place(x, y, zoom);
    this.onMove();
  }

  panBy(right, lower) {
    const [across, down] = this.scale;
    this.moveTo(this.x - right / across, this.y - lower / down, this.zoom);
  }

  /** What is under the given pixel stays there, but the last of zooming out draws the map back to the middle. */
  zoomBy(factor, [left, top] = [this.width / 2, this.height / 2]) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const [growth, [across, down]] = [1 - this.zoom / zoom, this.scale];
    const reach = factor < 1 ? (zoom - 1) / 2 : 0.5;
    const held = (place) => clamp(place, 0.5 - reach, 0.5 + reach);
    this.moveTo(
      held(this.x + ((left - this.width / 2) / across) * growth),
      held(this.y + ((top - this.height / 2) / down) * growth),
      zoom,
    );
  }

  reset() {
    this.moveTo(0.5, 0.5, 1);
  }

  #turn(event) {
    if (IN_FLOW.matches && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoomBy(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), this.pointOf(event)); // A touchpad's pinch holds Ctrl.
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [step, factor] = [KEY_STEPS[event.key], KEY_ZOOMS[event.key]];
    if (step) this.panBy(...step.map((sign) => sign * KEY_PIXELS * (event.shiftKey ? 0.25 : 1)));
    else if (factor) this.zoomBy(factor);
    else if (event.key === "0") this.reset();
    else return;
    event.preventDefault();
  }

  #followPointers() {
    const { surface } = this;
    const held = new Map();
    let [travelled, isSideways] = [0, false];
    surface.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      if (!held.size) [travelled, isSideways] = [0, false];
      held.set(event.pointerId, this.pointOf(event));
    });
    addEventListener("pointermove", (event) => {
      if (!held.has(event.pointerId)) return;
      const [from, to] = [held.get(event.pointerId), this.pointOf(event)];
      const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
      held.set(event.pointerId, to);
      travelled += Math.hypot(to[0] - from[0], to[1] - from[1]);
      if (travelled <= DRAG_PIXELS) return;
      isSideways ||= Math.abs(to[0] - from[0]) > Math.abs(to[1] - from[1]);
      surface.setPointerCapture(event.pointerId); // The label under the finger may go as the map moves.
      const reach = ([left, top]) => Math.max(1, Math.hypot(left - other[0], top - other[1]));
      const scrolls = IN_FLOW.matches && event.pointerType === "touch" && !isSideways;
      if (other) {
        this.zoomBy(reach(to) / reach(from), other);
        this.panBy((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
      } else if (!scrolls) {
        this.panBy(to[0] - from[0], to[1] - from[1]);
      }
    });
    // Two fingers are the map's, even where one scrolls the page.
    const keepPinch = (event) => event.touches.length > 1 && event.cancelable && event.preventDefault();
    surface.addEventListener("touchmove", keepPinch, { passive: false });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => held.delete(event.pointerId));
    surface.addEventListener("dragstart", (event) => event.preventDefault());
    const swallowAfterDrag = (event) => {
      if (travelled <= DRAG_PIXELS) return;
      event.preventDefault();
      event.stopPropagation();
    };
    surface.addEventListener("click", swallowAfterDrag, { capture: true });
  }
}
