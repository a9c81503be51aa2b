// Decides which of a scene's panels are on show: all, one row, or one alone.
//
// A phone shows one at a time. So does an enlarged stage. A projector shows as many as read well from far away.

import { make } from "./dom.js";

const LEAST_TEXT = 16; // px on a projector
const ENLARGE = "M4 4h6v2H6v4H4zm10 0h6v6h-2V6h-4zM4 14h2v4h4v2H4zm14 0h2v6h-6v-2h4z";

const isSmall = (text) => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b) < LEAST_TEXT - 0.1;
const overflows = (box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2;

export class PanelChoice {
  constructor(stage) {
    this.stage = stage;
    this.chips = make("div", { class: "chips" });
    this.button = make("button", { class: "enlarge", "aria-pressed": "false", onclick: () => this.enlarge(!this.isEnlarged) });
    this.button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ENLARGE}"/></svg>`;
    this.button.ariaLabel = this.button.title = "Enlarge one panel (F)";
    this.cells = [];
  }

  /** `cells` and `specs` have an entry for each panel. A new view begins with its first panel, or the one pointed at. */
  update(cells, specs, isNewView) {
    const titles = specs.map((spec) => spec.title);
    if (cells.length !== this.cells.length || isNewView) {
      this.chips.replaceChildren(...cells.map((_, index) => make("button", { onclick: () => this.pick(index) })));
      this.picked = this.main = Math.max(specs.findIndex((spec) => spec.pointed), specs.findIndex((spec) => !spec.stays), 0);
      this.shown = "all";
      if (!isNewView) this.inHand = null; // A new panel must not wait behind that of the last slider.
    }
    if (isNewView) this.isEnlarged = false;
    Object.assign(this, { cells, specs });
    titles.forEach((title, index) => Object.assign(this.chips.children[index], { textContent: title, hidden: specs[index].stays }));
    this.chips.hidden = this.button.hidden = specs.filter((spec) => !spec.stays).length < 2;
    this.apply();
  }

  pick(index) {
    this.picked = index;
    this.inHand = this.specs[index].for_control || this.inHand;
    this.fit();
  }

  /** The slider with this key has been taken in hand. */
  follow(key) {
    const index = this.specs?.findIndex((spec) => spec.for_control === key) ?? -1;
    if (index < 0 || key === this.inHand) return;
    this.inHand = key;
    if (this.specs[this.picked].for_control) this.picked = index;
    this.apply();
  }

  enlarge(isOn, index = this.picked) {
    const wasOn = this.isEnlarged;
    this.isEnlarged = isOn;
    if (isOn || wasOn) this.pick(isOn ? index : this.main);
  }

  /** The key F enlarges each panel in turn, and then shows them all again. */
  enlargeNext() {
    const next = this.specs.findIndex((spec, index) => !spec.stays && index > this.picked);
    if (this.isEnlarged) this.enlarge(next >= 0, next);
    else this.enlarge(true);
  }

  apply() {
    const followed = (this.specs.find((spec) => spec.for_control === this.inHand) ?? this.specs.find((spec) => spec.for_control))?.for_control;
    this.cells.forEach((cell, index) => {
      const { for_control: key, stays } = this.specs[index];
      cell.classList.toggle("picked", index === this.picked);
      cell.classList.toggle("stays", stays);
      cell.classList.toggle("waiting", Boolean(key) && key !== followed && index !== this.picked);
      this.chips.children[index].ariaPressed = String(index === this.picked);
    });
    for (const row of this.stage.rows.children) row.classList.toggle("in-use", Boolean(row.querySelector(".picked")));
    this.stage.element.dataset.shown = this.isEnlarged ? "one" : this.shown;
    this.button.ariaPressed = String(Boolean(this.isEnlarged));
  }

  /** On a projector, the stage ends at the foot of the screen, and gives up panels until the rest have room. */
  fit() {
    const { element, rows, look } = this.stage;
    const isProjected = look.presenting && !look.narrow() && element.isConnected && !element.closest(".st-key-picture");
    element.classList.toggle("projected", Boolean(isProjected));
    const scrolled = element.closest("[data-testid=stMain]")?.scrollTop ?? 0;
    if (isProjected) element.style.setProperty("--top", `${element.getBoundingClientRect().top + scrolled}px`);
    for (this.shown of isProjected ? ["all", "row", "one"] : ["all"]) {
      this.apply();
      const main = this.cells[this.picked]?.getBoundingClientRect();
      const markup = [...rows.querySelectorAll(".markup")].filter((each) => each.clientWidth);
      const isCrowded = [rows, ...markup].some(overflows) || markup.some((each) => [...each.querySelectorAll("text")].some((text) => text.checkVisibility?.() && isSmall(text)));
      if (!isCrowded && main?.width * main?.height >= (innerWidth * innerHeight) / 4) break;
    }
  }
}
