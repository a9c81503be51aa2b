// Play, pause, step, speed and the scrubber. None of them asks the server for anything.

import { format, make, setText } from "./dom.js";

const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  "Step back": "M6 6h2v12H6zm3.5 6 8.5 6V6z",
  "Step forward": "M6 18l8.5-6L6 6zM16 6h2v12h-2z",
};
const SPEEDS = [0.25, 0.5, 1, 2, 4];

function label(button, name) {
  button.ariaLabel = button.title = name;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  return button;
}

export class Player {
  /** `onFrame` is called for every new frame, and `onRelease` when the visitor settles on one. */
  constructor(onFrame, onRelease) {
    Object.assign(this, { onFrame, onRelease, frame: 0, count: 1, playing: false });
    const button = (name, onclick) => label(make("button", { onclick }), name);
    this.toggler = button("Play", () => this.toggle());
    this.toggler.className = "play";
    this.range = make("input", { type: "range", min: 0 });
    this.range.oninput = () => {
      this.stop();
      this.seek(Number(this.range.value));
    };
    this.range.onchange = () => onRelease(this.frame);
    this.readout = make("span", { class: "readout" });
    this.speed = make("select", { "aria-label": "Speed" }, ...SPEEDS.map((times) => new Option(`${times}×`, times)));
    this.speed.value = 1;
    const steps = [button("Step back", () => this.step(-1)), button("Step forward", () => this.step(1))];
    this.element = make("div", { class: "player" }, this.toggler, ...steps, this.range, this.readout, this.speed);
  }

  /** Takes a new scene's scrubber. Over time it keeps its place; over a setting it goes to that setting. */
  update(scrubber, isNewView) {
    const old = this.scrubber;
    const moved = old && !isNewView && old.label === scrubber?.label && this.frame !== this.start;
    const same = moved && String(old.values) === String(scrubber.values) && old.start === scrubber.start;
    this.scrubber = scrubber;
    this.count = scrubber?.values.length || 1;
    this.element.hidden = !scrubber;
    this.start = scrubber ? Math.min((scrubber.start + this.count) % this.count, this.count - 1) : 0;
    const held = this.range.matches(":active");
    if (moved && (same || held || !scrubber.control)) this.frame = Math.min(this.frame, this.count - 1);
    else {
      this.stop();
      this.frame = this.start;
    }
    if (!scrubber) return;
    this.range.max = this.count - 1;
    this.range.ariaLabel = `Scrubber: ${scrubber.label}`;
    const widest = Math.max(...Array.from(scrubber.values, (value) => format(value, scrubber.form).length));
    this.readout.style.minWidth = `${0.9 * (scrubber.label.length + 1 + widest)}ch`;
    this.write();
  }

  write() {
    const { label: name, values, form } = this.scrubber;
    this.range.value = this.frame;
    const text = `${name} ${format(values[this.frame], form)}`;
    this.range.ariaValueText = text;
    setText(this.readout, text);
  }

  seek(frame) {
    frame = Math.max(0, Math.min(frame, this.count - 1));
    if (frame === this.frame || !this.scrubber) return;
    this.frame = frame;
    this.write();
    this.onFrame(frame);
  }

  step(by) {
    this.stop();
    this.seek(this.frame + by);
    this.onRelease(this.frame);
  }

  toggle() {
    if (!this.playing) return this.play();
    this.stop();
    this.onRelease(this.frame);
  }

  play() {
    if (!this.scrubber) return;
    if (this.frame === this.count - 1) this.seek(0);
    this.playing = true;
    label(this.toggler, "Pause");
    let [position, last] = [this.frame, performance.now()];
    const tick = (now) => {
      // Go by the clock, so that a slow laptop drops frames and stays level with the projector.
      position += ((Math.max(now - last, 0) / 1000) * this.speed.value * this.count) / this.scrubber.seconds;
      last = now;
      this.seek(Math.floor(position));
      if (this.frame === this.count - 1) this.toggle();
      else this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  stop() {
    if (!this.playing) return;
    this.playing = false;
    cancelAnimationFrame(this.request);
    label(this.toggler, "Play");
  }
}
