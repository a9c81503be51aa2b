// A diagram, formula or table on the stage. Its marked parts follow the scrubber; scene.py lists the marks.

import { format, make, setText } from "./dom.js";
import { Sources } from "./sources.js";
import { entry, onFrame } from "./unpack.js";

const words = (text) => text.split(" ");
const STYLE = /<style>(.*?)<\/style>/gs;

function within(spans, frame) {
  return words(spans).some((span) => {
    const [first, last = first] = span.split("-").map(Number);
    return span !== "" && first <= frame && frame <= last;
  });
}

export class MarkupPanel {
  constructor(onClick) {
    this.element = make("div", { class: "markup" });
    this.style = make("style");
    this.sources = new Sources(this.element);
    const on = (name, handle) => this.element.addEventListener(name, handle);
    for (const name of ["pointerover", "focusin"]) on(name, (event) => this.light(event.target));
    on("pointerleave", (event) => event.pointerType === "mouse" && this.light(null));
    on("change", (event) => event.target.matches("select") && onClick(event.target.value));
    const activate = ({ target }) => {
      const marked = target.closest("[data-click]");
      if (marked) onClick(marked.dataset.click);
    };
    on("click", activate);
    on("keydown", (event) => {
      if (event.key === "Enter" && !event.target.matches("button")) activate(event);
    });
  }

  update(panel, look, frame, count) {
    if (panel.html !== this.panel?.html) {
      const focusable = () => [...this.element.querySelectorAll("select, button, [tabindex]")];
      const focused = focusable().indexOf(document.activeElement);
      this.unlight();
      this.write(panel.html);
      this.sources.read();
      focusable()[focused]?.focus();
      this.marked = [...this.element.querySelectorAll("[data-show], [data-set], [data-frames]")];
    }
    for (const element of this.element.querySelectorAll(".pointed")) element.classList.remove("pointed");
    const part = panel.pointed?.part && `"${CSS.escape(panel.pointed.part)}"`;
    const pointed = part ? this.element.querySelectorAll(`[data-link~=${part}], [data-part~=${part}]`) : [];
    for (const element of pointed) element.classList.add("pointed");
    Object.assign(this, { panel, look, count });
    this.element.classList.toggle("stretch", Boolean(panel.stretch));
    if (panel.alt) Object.assign(this.element, { role: "group", ariaLabel: panel.alt, tabIndex: 0 });
    this.show(frame);
  }

  /** Its styles stay in place if they can, since a new style sheet makes the browser go over the whole page. */
  write(html) {
    const css = Array.from(html.matchAll(STYLE), ([, rules]) => rules).join("");
    if (css !== this.style.textContent) this.style.textContent = css;
    for (const node of Array.from(this.element.childNodes)) if (node !== this.style) node.remove();
    if (css && !this.style.parentNode) this.element.append(this.style);
    this.element.insertAdjacentHTML("beforeend", html.replaceAll(STYLE, ""));
  }

  show(frame) {
    const value = (name) => {
      const frames = this.panel.values[name];
      return frames.$how ? onFrame(frames, frame, this.count) : entry(frames, frame);
    };
    if (this.panel.html.includes("--frame")) this.element.style.setProperty("--frame", frame);
    for (const element of this.marked) {
      const { show, form, set, frames } = element.dataset;
      if (show) setText(element, format(value(show), form));
      if (frames !== undefined) element.classList.toggle("now", within(frames, frame));
      for (const [attribute, name] of set ? words(set).map((pair) => pair.split(":")) : []) {
        if (attribute.startsWith("--")) element.style.setProperty(attribute, value(name));
        else element.setAttribute(attribute, value(name));
      }
    }
  }

  /** Lights everything on the stage that shares a name with `target`. */
  light(target) {
    const stage = this.element.closest(".stage");
    const names = target?.closest("[data-link]")?.dataset.link;
    if (names === stage.litNames) return;
    stage.litNames = names;
    stage.classList.toggle("has-lit", Boolean(names));
    for (const element of stage.querySelectorAll(".lit")) element.classList.remove("lit");
    for (const name of names ? words(names) : []) {
      for (const element of stage.querySelectorAll(`[data-link~="${CSS.escape(name)}"]`)) element.classList.add("lit");
    }
  }

  /** Call it before its marks go, or the stage would think that one of them is still lit. */
  unlight() {
    if (this.element.querySelector(".lit")) this.light(null);
  }

  remove() {
    this.unlight();
  }
}
