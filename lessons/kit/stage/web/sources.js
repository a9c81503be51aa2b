// Pointing at a value in a diagram lights up all that it was computed from. scene.py lists the marks.

import { setText } from "./dom.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const VALUE = "[data-value][aria-label]";
const COPIED = new Set(["data-value", "data-click", "aria-label", "role", "tabindex"]);

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return width ? [x + width / 2, y + height / 2] : [NaN, NaN];
}

export class Sources {
  constructor(element) {
    this.element = element;
    this.marked = [];
    const on = (name, handle) => element.addEventListener(name, handle, true);
    on("pointerover", (event) => event.pointerType !== "touch" && this.light(event.target.closest(VALUE)));
    on("pointerleave", (event) => event.pointerType !== "touch" && event.target === element && this.light(null));
    on("focusin", (event) => this.light(event.target.closest(VALUE)));
    on("focusout", () => this.light(null));
    on("pointerdown", (event) => (this.litBeforeTouch = event.pointerType === "touch" ? this.name : undefined));
    on("click", (event) => this.tap(event));
    on("keydown", (event) => this.move(event));
  }

  /**
   * Call it whenever the diagram has been written anew. Two short forms keep a scene small: an empty
   * `data-click` stands for the value's name, and `data-copy="c"` for the marks of the value c.
   */
  read() {
    const originals = new Map();
    for (const value of this.element.querySelectorAll(VALUE)) {
      originals.set(value.dataset.value, value);
      if (value.dataset.click === "") value.dataset.click = value.dataset.value;
      value.setAttribute("role", "click" in value.dataset ? "button" : "img");
      if (!value.hasAttribute("tabindex")) value.setAttribute("tabindex", -1);
    }
    for (const copy of this.element.querySelectorAll("[data-copy]")) {
      for (const { name, value } of originals.get(copy.dataset.copy).attributes) if (COPIED.has(name)) copy.setAttribute(name, value);
    }
    this.marked = [...this.element.querySelectorAll("[data-value]")];
    this.from = new Map(this.marked.filter((each) => each.dataset.from).map(({ dataset }) => [dataset.value, dataset.from.split(" ")]));
    this.name = undefined;
    this.light(null);
  }

  light(value) {
    const name = value?.dataset.value ?? null;
    if (name === this.name || !this.marked.length) return;
    this.name = name;
    const start = name ?? this.element.querySelector("[data-at-rest]")?.dataset.atRest;
    const names = new Set([start]);
    // A loop over a set also visits what is added to it on the way.
    for (const each of names) for (const source of this.from.get(each) ?? []) names.add(source);
    for (const element of this.marked) {
      element.classList.toggle("source", names.has(element.dataset.value));
      element.classList.toggle("target", element.dataset.value === start);
    }
    this.element.classList.toggle("tracing", name !== null);
    for (const line of this.element.querySelectorAll("[data-tells]")) setText(line, value?.getAttribute("aria-label") ?? line.dataset.tells);
  }

  /** A finger can't hover, so its first tap only lights a value, and its second is the click. */
  tap(event) {
    const value = event.target.closest(VALUE);
    if (this.litBeforeTouch === undefined) return;
    if (value && value.dataset.value !== this.litBeforeTouch) event.stopPropagation();
    this.light(value);
  }

  /** An arrow key goes to the nearest value in its direction, so that Tab need not stop at each one. */
  move(event) {
    const direction = DIRECTIONS[event.key];
    if (!direction || !event.target.matches(VALUE)) return;
    event.preventDefault();
    event.stopPropagation();
    const [[x, y], [right, down]] = [centre(event.target), direction];
    let [nearest, least] = [null, Infinity];
    for (const other of this.element.querySelectorAll(VALUE)) {
      const [otherX, otherY] = centre(other);
      const ahead = (otherX - x) * right + (otherY - y) * down;
      const distance = ahead + 3 * Math.abs((otherX - x) * down + (otherY - y) * right);
      if (ahead > 4 && distance < least) [nearest, least] = [other, distance];
    }
    nearest?.focus();
  }
}
