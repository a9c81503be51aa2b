// A slider that reports while it is dragged, with its value in a box that can be typed in.
//
// One report is on its way at a time. The next leaves when the server has answered, and carries the newest value.
// So a slow server only lowers the rate, and the last value always gets there.

import { make } from "./dom.js";
import { unsent } from "./presses.js";

const RESEND_MS = 4000; // a report can be lost with the connection
// A phone's keyboard must leave the text as it is typed.
const AS_TYPED = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
const sliders = new Map(); // by their controls' keys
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
    parent.append(this.element);
    this.lastFrom = {};

    this.range.oninput = () => this.moved(false);
    this.range.onchange = () => this.moved(true);
    this.range.onpointerdown = ({ button }) => {
      if (button !== 0) return; // a context menu would swallow the release
      this.box.blur(); // after a touch the box would keep its text, and later undo the drag with it
      this.isHeld = true;
      const ended = new AbortController();
      // A drag that returns to its start fires no change event, so its end is reported here.
      const released = () => {
        ended.abort();
        setTimeout(() => {
          this.isHeld = false;
          if (this.isMidDrag) this.moved(true);
          else this.follow();
        });
      };
      for (const name of ["pointerup", "pointercancel"]) addEventListener(name, released, { signal: ended.signal });
    };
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

  moved(isFinal) {
    const text = this.stops ? this.stops[this.range.value] : this.range.value;
    this.show(text);
    this.isMidDrag = !isFinal;
    // A key press is an input and a change at once, so its input needs no report of its own.
    if (isFinal || (this.isHeld && this.data.live)) this.report(text, isFinal);
  }

  typed() {
    if (!this.isTyping) return;
    this.isTyping = false;
    if (this.box.value.trim()) this.report(this.box.value.trim(), true);
    else this.show(this.data.text);
  }

  show(text) {
    this.range.ariaValueText = pretty(text);
    if (!this.isTyping && this.box.value !== pretty(text)) {
      this.box.value = pretty(text);
      if (this.box === document.activeElement) this.box.select();
    }
    this.box.style.width = `${Math.min(Math.max(text.length, 5), 12) + 2}ch`;
  }

  report(text, isFinal) {
    this.next = { text, final: isFinal };
    if (this.inFlight) return;
    const sent = new Promise((resolve) => (this.allSent = resolve));
    unsent.add(sent);
    sent.then(() => unsent.delete(sent));
    this.send();
  }

  send() {
    this.inFlight = { ...this.next, token: Math.random().toString(36).slice(2) };
    this.next = null;
    this.trigger("move", this.inFlight);
    this.timer = setInterval(() => this.resend(), RESEND_MS);
  }

  resend() {
    if (!this.element.isConnected) {
      clearInterval(this.timer);
      this.allSent();
    } else if (!document.querySelector("[data-test-script-state=running]")) this.trigger("move", this.inFlight);
  }

  /** A state comes to the slider itself or with the scene. Streamlit repeats old ones, as when the theme changes. */
  update(data, source) {
    if (this.lastFrom[source] === JSON.stringify(data)) return;
    this.lastFrom[source] = JSON.stringify(data);
    this.data = data;
    this.label.textContent = data.label;
    this.about.textContent = data.help;
    this.help.ariaLabel = `Help for ${data.label}`;
    this.box.ariaLabel = `${data.label}, exact value`;
    this.box.disabled = this.range.disabled = data.locked;
    if (this.inFlight && data.answer === this.inFlight.token) this.answered();
    this.follow();
  }

  answered() {
    clearInterval(this.timer);
    if (this.next) return this.send();
    this.inFlight = null;
    this.allSent();
    this.follow();
  }

  /** Takes the server's value, unless the visitor's hand is ahead of it. */
  follow() {
    if (this.inFlight || this.isHeld) return;
    const { stops, least, most, step, place, text } = this.data;
    this.stops = stops;
    Object.assign(this.range, { min: least, max: most, step });
    this.range.value = place;
    this.show(text);
  }
}

export const passOn = (data) => sliders.get(data.key)?.update(data, "scene");

export default function mount({ parentElement, data: [data], setTriggerValue }) {
  if (sliders.get(data.key)?.element.parentElement !== parentElement) sliders.set(data.key, new Slider(parentElement));
  Object.assign(sliders.get(data.key), { trigger: setTriggerValue }).update(data, "slider");
}
