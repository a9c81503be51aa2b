// A slider whose figure follows the hand, with its value in a box that can be typed in.
//
// A drag asks only for scenes. Streamlit hears of the value when the slider is let go.

import { make } from "./dom.js";
import { isUnheard, report } from "./moves.js";

// A phone's keyboard must leave the text as it is typed.
const AS_TYPED = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
const REST_MS = 120; // A hand that has been still for so long may go on in either direction.
const sliders = new Map(); // by their controls' keys
let scenes = null;
const pretty = (text) => text.replaceAll("-", "−");

class Slider {
  constructor(parent) {
    const id = `slider-${Math.random().toString(36).slice(2)}`;
    this.label = make("label", { for: id });
    this.about = make("span", { id: `${id}-help`, role: "tooltip" });
    this.help = make("button", { class: "help", type: "button", "aria-describedby": this.about.id }, "?");
    this.box = make("input", { type: "text", class: "value", enterkeyhint: "done", ...AS_TYPED });
    this.range = make("input", { id, type: "range", "aria-describedby": this.about.id });
    this.element = make("div", { class: "slider" }, this.label, this.help, this.about, this.box, this.range);
    parent.querySelector(".slider")?.remove(); // its own, from before a twin took its place
    parent.append(this.element);

    this.range.oninput = () => this.moved();
    this.range.onchange = () => !this.isHeld && this.commit();
    this.range.onpointerdown = ({ button }) => {
      if (button !== 0) return; // a context menu would swallow the release
      this.box.blur(); // after a touch the box would keep its text, and later undo the drag with it
      this.holdUntil("pointerup", "touchend", "touchcancel");
      this.fetchAround(0);
    };
    // A key that is held down moves the slider like a hand.
    this.range.addEventListener("keydown", ({ repeat }) => repeat && this.holdUntil("keyup"));
    this.help.addEventListener("keydown", ({ key }) => key === "Escape" && this.help.blur());
    // Safari gives no focus to a button or a slider that is pressed.
    for (const part of [this.help, this.range]) part.onclick = () => part.focus({ preventScroll: true });
    // Typing replaces the value. Safari undoes the selection in the press that gives the focus, so select again.
    this.box.onfocus = () => this.box.select();
    this.box.onpointerdown = () => (this.hadFocus = this.box === document.activeElement);
    this.box.onclick = () => !this.hadFocus && !this.isTyping && this.box.select();
    this.box.oninput = () => (this.isTyping = true);
    this.box.addEventListener("keydown", ({ key }) => key === "Enter" && this.typed());
    this.box.onblur = () => this.typed();
  }

  holdUntil(...events) {
    if (this.isHeld) return;
    this.isHeld = true;
    const ended = new AbortController();
    const released = () => {
      ended.abort();
      setTimeout(() => ((this.isHeld = false), this.commit()));
    };
    for (const name of [...events, "blur"]) addEventListener(name, released, { signal: ended.signal });
  }

  /** The values so many stops from the present one, as far as the track goes. */
  stopsAt(...distances) {
    const { stops, least, most, step } = this.track;
    const positions = distances.map((distance) => Number((this.range.valueAsNumber + distance * step).toFixed(10)));
    return positions.filter((position) => least <= position && position <= most).map((position) => stops?.[position] ?? String(position));
  }

  moved() {
    const stride = Math.round((this.range.valueAsNumber - this.position) / this.track.step);
    this.position = this.range.valueAsNumber;
    this.show(this.stopsAt(0)[0]);
    // A quick hand jumps over the next stops, so fetching them would be wasted.
    const way = Math.sign(stride);
    scenes?.drag(this.data.key, this.text, Math.abs(stride) <= 2 ? this.stopsAt(way, 2 * way, 3 * way) : []);
    this.fetchAround(REST_MS);
  }

  fetchAround(afterMs) {
    clearTimeout(this.rest);
    this.rest = setTimeout(() => this.isHeld && scenes?.drag(this.data.key, this.text, this.stopsAt(1, -1, 2, -2, 3, -3, 4, -4)), afterMs);
  }

  /** Returns whether there was a new value to report. A drag that returns to its start has none. */
  commit() {
    const isNew = this.text !== (isUnheard(this.data.key) ? this.reported : this.data.text);
    if (isNew) report(this.data.key, (this.reported = this.text));
    else this.follow();
    return isNew;
  }

  typed() {
    if (!this.isTyping) return;
    this.isTyping = false;
    this.show(this.box.value.trim().replaceAll("−", "-") || this.text);
    this.commit();
  }

  show(text) {
    this.text = text;
    this.range.ariaValueText = pretty(text);
    if (!this.isTyping && this.box.value !== pretty(text)) {
      this.box.value = pretty(text);
      if (this.box === document.activeElement) this.box.select();
    }
    this.box.style.width = `${Math.min(Math.max(text.length, 5), 12) + 2}ch`;
  }

  update(data) {
    this.data = data;
    this.element.dataset.key = data.key;
    this.label.textContent = data.label;
    this.about.textContent = data.help;
    this.help.ariaLabel = `Help for ${data.label}`;
    this.box.ariaLabel = `${data.label}, exact value`;
    this.box.disabled = this.range.disabled = data.locked;
    this.follow();
  }

  /** Takes the server's value, unless the visitor's hand is ahead of it. */
  follow() {
    const { key, least, most, step, position, text } = this.data;
    if (this.track && (this.isHeld || isUnheard(key))) return;
    this.track = this.data;
    Object.assign(this.range, { min: least, max: most, step });
    this.range.value = position;
    this.position = this.range.valueAsNumber;
    this.show(text);
    scenes?.settle(key);
  }
}

/** Each run of the figure brings the state of every slider, so that they need no run of their own. */
export function connectSliders(states, figureScenes) {
  scenes = figureScenes;
  for (const data of states) sliders.get(data.key)?.update(data);
  for (const key of scenes.dragged.keys()) if (!states.some((data) => data.key === key)) scenes.settle(key);
}

/** For when no scene can be fetched. Returns whether any slider had a new value. */
export const reportHeldSliders = () => [...sliders.values()].some((slider) => slider.isHeld && slider.commit());

export default function mount({ parentElement, data: [data] }) {
  if (sliders.get(data.key)?.element.parentElement === parentElement) return;
  sliders.set(data.key, new Slider(parentElement));
  sliders.get(data.key).update(data);
}
