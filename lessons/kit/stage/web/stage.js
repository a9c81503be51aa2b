// The stage: rows of figures and diagrams over one player. It slices arrays and holds no maths.

import { TYPED_IN, make } from "./dom.js";
import { MarkupPanel } from "./markup.js";
import { PanelChoice } from "./panel_choice.js";
import { Player } from "./player.js";
import { PlotPanel } from "./plot.js";
import { equal, onFrame, unpack } from "./unpack.js";

const PHONE = matchMedia("(max-width: 760px)");
const narrow = () => PHONE.matches;
const LAST = Number.MAX_SAFE_INTEGER; // a frame on which every line has grown to its end
const FAINT = { name: "before the change", mode: "lines", fill: "none", opacity: 0.4, showlegend: false, hoverinfo: "skip", meta: "trail" };

export class Stage {
  /** `report` takes clicks and scrubber releases; `hasKeys` says whether Space and the arrows are ours. */
  constructor({ report = () => {}, hasKeys = () => true } = {}) {
    this.report = report;
    this.panels = [];
    this.player = new Player(
      (frame) => this.show(frame),
      (frame) => this.player.scrubber?.control && this.report({ frame }),
    );
    this.choice = new PanelChoice(this);
    this.rows = make("div", { class: "rows" });
    this.bar = make("div", { class: "bar" }, this.player.element, this.choice.button);
    this.caption = new MarkupPanel(() => {});
    this.caption.element.classList.add("caption");
    this.summary = make("p", { class: "summary", role: "status" });
    this.warning = make("p", { class: "warning", role: "status" });
    this.footnote = make("p", { class: "footnote" });
    const parts = [this.summary, this.choice.chips, this.rows, this.bar, this.caption.element, this.warning, this.footnote];
    this.element = make("div", { class: "stage" }, ...parts);
    this.keys = (event) => hasKeys() && this.press(event);
    addEventListener("keydown", this.keys);
  }

  /**
   * `look` has the page's ink, paper, font and text size, and whether it is dark.
   * A new `name` starts zoom and playback afresh. `fixed` has the keys of the controls that are out of reach.
   * `before` is the JSON of the scene before the last change, if there has been one.
   * `isDrag` says that more scenes are about to follow.
   */
  async update(json, look, { name = "", fixed = [], before = null, isDrag = false } = {}) {
    const scene = unpack(json, look.dark);
    const isNewView = name !== this.name;
    const isNewScreen = look.presenting !== this.look?.presenting;
    Object.assign(this, { scene, json, name, look: { ...look, narrow } });
    for (const [variable, colour] of Object.entries({ ...scene.colours, ink: look.ink, paper: look.paper })) {
      this.element.style.setProperty(`--${variable}`, colour);
    }
    this.element.classList.toggle("dark", look.dark);
    for (const part of ["summary", "warning", "footnote"]) this[part].textContent = scene[part];
    const shape = JSON.stringify(scene.rows.map((row) => row.map((panel) => "html" in panel)));
    const isNewShape = shape !== this.shape;
    if (isNewView || isNewShape) this.build(scene.rows, isNewView);
    this.shape = shape;
    this.arrange(scene.rows);
    this.choice.update(this.cells, scene.rows.flat(), isNewView);
    this.bar.hidden = !scene.rows.length;
    this.player.update(scene.scrubber, isNewView);
    this.element.classList.toggle("can-play", !this.player.element.hidden);
    this.element.classList.toggle("can-enlarge", !this.choice.button.hidden);
    const { frame, count } = this.player;
    this.caption.update({ html: scene.caption, values: scene.values }, this.look, frame, count);
    const specs = scene.rows.flat();
    if (specs.some((spec) => spec.trails?.length)) this.addTrails(specs, before, look.dark, isDrag);
    await Promise.all(this.panels.map((panel, index) => panel.update(specs[index], this.look, frame, count, isDrag)));
    for (const element of this.element.querySelectorAll("[data-changes]")) {
      element.disabled = ["all", ...element.dataset.changes.split(" ")].some((key) => fixed.includes(key));
    }
    if (isNewView || isNewShape || isNewScreen) this.choice.fit();
    this.element.dataset.frame = this.player.frame;
    this.element.dataset.drawn = Number(this.element.dataset.drawn ?? 0) + 1;
  }

  build(rows, isNewView) {
    const old = this.panels;
    this.panels = rows.flat().map((spec, index) => {
      const Kind = "html" in spec ? MarkupPanel : PlotPanel;
      if (!isNewView && old[index] instanceof Kind) return old[index];
      return new Kind((...click) => this.report({ panel: index, click }));
    });
    for (const panel of old) if (!this.panels.includes(panel)) panel.remove();
    const cells = this.panels.map((panel) => make("div", { class: "cell" }, make("p", { class: "heading" }), make("p", { class: "pointer" }), panel.element, make("p", { class: "trail-key" }, FAINT.name)));
    this.cells = [...cells];
    this.rows.replaceChildren(...rows.map((row) => make("div", { class: "row" }, ...cells.splice(0, row.length))));
  }

  arrange(rows) {
    rows.flat().forEach((spec, index) => {
      const cell = this.cells[index];
      cell.style.setProperty("--width", spec.width);
      cell.firstChild.textContent = spec.title;
      cell.firstChild.hidden = !spec.heading;
      cell.children[1].textContent = spec.pointed?.words ?? "";
      cell.children[1].classList.toggle("ring", Boolean(spec.pointed?.ring));
      cell.classList.toggle("pointed", Boolean(spec.pointed?.whole));
    });
    const heights = rows.map((row) => Math.max(0, ...row.map((spec) => ("html" in spec && !spec.stretch ? 0 : spec.height))));
    heights.forEach((height, index) => this.rows.children[index].style.setProperty("--height", height));
    this.element.classList.toggle("fills", heights.some(Boolean));
  }

  /** Puts faint copies of some lines of the earlier scene under each plot that asks for them. */
  addTrails(specs, json, isDark, isDrag) {
    if (this.before?.json !== json || this.before.isDark !== isDark) {
      this.before = { json, isDark, specs: json ? unpack(json, isDark).rows.flat() : [] };
    }
    specs.forEach((spec, index) => {
      const old = this.before.specs.find(({ title, zoom_key }) => title === spec.title && zoom_key === spec.zoom_key);
      const [then, now] = [old, spec].map((each) => (each?.trails ?? []).map((at) => onFrame(each.data[at], LAST, LAST)));
      // Adding or removing a line draws the whole plot again, which would make a drag stumble.
      const stays = isDrag && this.cells[index].classList.contains("has-trail");
      const hasTrail = now.length > 0 && then.length > 0 && (stays || !equal(then, now));
      this.cells[index].classList.toggle("has-trail", hasTrail);
      if (!hasTrail) return;
      this.cells[index].style.setProperty("--trail", then[0].line.color);
      spec.data = [...then.map((trace) => ({ ...trace, ...FAINT })), ...spec.data];
    });
  }

  show(frame) {
    for (const panel of [...this.panels, this.caption]) panel.show(frame);
    this.element.dataset.frame = frame;
  }

  press(event) {
    const owners = "input, textarea, select, [role=slider], [role=tab], [role=radio], [role=dialog]";
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!event.target.closest?.(TYPED_IN) && !this.choice.button.hidden) {
      if (event.key?.toLowerCase() === "f") this.choice.enlargeNext();
      if (event.key === "Escape") this.choice.enlarge(false);
    }
    if (event.target.closest?.(owners)) return;
    if (event.key === " " && !event.target.closest?.("button, summary")) this.player.toggle();
    else if (event.key === "ArrowRight") this.player.step(1);
    else if (event.key === "ArrowLeft") this.player.step(-1);
    else return;
    event.preventDefault();
  }

  /** Takes it off the page. It can be given a scene again. */
  clear() {
    this.player.update(null, true);
    for (const panel of this.panels.splice(0)) panel.remove();
    this.name = this.latest = null;
    this.element.remove();
  }

  remove() {
    this.clear();
    this.resizes?.disconnect();
    removeEventListener("keydown", this.keys);
  }
}
