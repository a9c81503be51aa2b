// Decides which scene the stage shows. Each run of the page brings one. A drag and a training run fetch more.

import { address, get } from "./api.js";

const AT_ONCE = 4; // requests. A browser has six connections to a server, and the news takes one.
const KEPT = 20e6; // characters of scenes
const PATIENCE = 15_000; // ms for a request
const PAUSE = 2000; // ms from a failed request to a plain run of the page
const LATE = 600; // ms after which a figure that lags behind its slider turns pale

export class Scenes {
  /** `draw` takes a scene's JSON, that of the scene before the last change, and whether a hand is dragging. `rerun` is for when no request can bring the wanted one. */
  constructor({ draw, rerun, markLate }) {
    Object.assign(this, { draw, rerun, markLate });
    this.kept = new Map(); // address → JSON, the oldest first
    this.asked = new Set();
    this.failed = new Set();
    this.dragged = new Map(); // key → text, for each slider that is ahead of the server
    this.wanted = []; // the addresses that the hand has reached since the one on show; the last is the present one
    this.nearby = [];
  }

  /** `about` has the lesson and the query of the scene that a run has brought. */
  arrive(about, json) {
    // A scene with a token depends on the visitor's uploads and runs, which any run may have changed.
    if (about.query.token) this.kept = new Map();
    const last = this.about && this.addressWith();
    this.about = about;
    if (last && last !== this.addressWith()) this.before = this.settled;
    this.settled = json;
    this.failed.clear();
    this.keep(this.addressWith(), json);
    this.want();
  }

  /** `nearby` has the values that the hand is likely to reach next. */
  drag(key, text, nearby) {
    if (!this.about?.live) return;
    this.dragged.set(key, text);
    this.want(nearby.map((other) => this.addressWith([...this.dragged, [key, other]])));
  }

  /** The slider shows the server's value again. */
  settle(key) {
    if (this.dragged.delete(key)) this.want();
  }

  addressWith(changes = [], file = "") {
    return address(`scene/${this.about.lesson}${file && `/${file}`}`, { ...this.about.query, ...Object.fromEntries(changes) });
  }

  want(nearby = []) {
    const now = this.addressWith(this.dragged);
    if (now !== this.wanted.at(-1)) this.wanted.push(now);
    this.nearby = nearby;
    this.proceed();
  }

  proceed() {
    const now = this.wanted.at(-1);
    for (const next of [now, ...this.nearby]) {
      const isKnown = this.kept.has(next) || this.asked.has(next) || this.failed.has(next);
      if (!isKnown && this.asked.size < AT_ONCE) this.fetch(next);
    }
    clearTimeout(this.pause);
    if (this.failed.has(now)) this.pause = setTimeout(this.rerun, PAUSE);
    this.frame ??= requestAnimationFrame(() => this.show());
  }

  async fetch(url) {
    const { kept } = this;
    this.asked.add(url);
    try {
      const json = await (await get(url, "application/json", AbortSignal.timeout(PATIENCE))).text();
      if (kept === this.kept) this.keep(url, json);
    } catch {
      if (kept === this.kept) this.failed.add(url);
    }
    this.asked.delete(url);
    if (!this.isStopped) this.proceed();
  }

  keep(url, json) {
    this.kept.delete(url);
    this.kept.set(url, json);
    let size = 0;
    for (const [each, { length }] of [...this.kept].toReversed()) if ((size += length) > KEPT) this.kept.delete(each);
  }

  /** Draws the latest of the wanted scenes that has come, so an answer that is overtaken is never shown. */
  async show() {
    const index = this.wanted.findLastIndex((url) => this.kept.has(url));
    if (index > 0 || this.wanted.length === 1) {
      this.late = clearTimeout(this.late);
      this.markLate(false);
    }
    this.wanted.splice(0, index);
    if (this.wanted.length > 1) this.late ??= setTimeout(() => this.markLate(true), LATE);
    this.frame = null;
    // A hand that passes its starting point is still dragging.
    this.isDrag = this.dragged.size > 0 && (this.isDrag || this.wanted[0] !== this.addressWith());
    if (index >= 0) this.refreshAfter(await this.draw(this.kept.get(this.wanted[0]), this.isDrag ? this.settled : this.before, this.isDrag));
  }

  /** The scene of a training run says after how many seconds it is out of date. */
  refreshAfter(seconds) {
    clearTimeout(this.refresh);
    const again = () => {
      this.kept.delete(this.wanted.at(-1));
      this.proceed();
    };
    if (seconds && !this.isStopped) this.refresh = setTimeout(again, 1000 * seconds);
  }

  stop() {
    this.isStopped = true;
    cancelAnimationFrame(this.frame);
    for (const timer of [this.pause, this.late, this.refresh]) clearTimeout(timer);
    this.markLate(false);
  }
}
