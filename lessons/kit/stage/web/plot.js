// One Plotly figure on the stage. It keeps the visitor's zoom and camera, and reports clicks.

import { make } from "./dom.js";
import { equal, moves, onFrame } from "./unpack.js";

const TOUCH = matchMedia("(pointer: coarse)");
const DOUBLE_CLICK_MS = 300;
// Axes are slow to draw. In a drag they catch up when the scenes pause, or at the latest after the longer time.
const [PAUSE_MS, LATEST_MS] = [150, 700];
const CONFIG = { displayModeBar: false, scrollZoom: false, doubleClick: "autosize", doubleClickDelay: DOUBLE_CLICK_MS, showTips: false };

function template({ ink, paper, font, size }) {
  const line = "rgba(128,136,152,0.55)";
  const grid = "rgba(128,136,152,0.16)";
  const axis = { gridcolor: grid, zerolinecolor: line, linecolor: line, automargin: true, title: { standoff: 6 } };
  const wall = { gridcolor: line, zerolinecolor: line, showbackground: false };
  return {
    layout: {
      font: { color: ink, family: font, size },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      margin: { l: 48, r: 12, t: 10, b: 40 },
      hovermode: "closest",
      hoverlabel: { bgcolor: paper, font: { color: ink, family: font, size } },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      xaxis: { ...axis, exponentformat: "power" },
      yaxis: { ...axis, exponentformat: "power" },
      scene: { xaxis: wall, yaxis: wall, zaxis: wall },
    },
  };
}

function merge(base, extra) {
  const isPlain = (value) => value?.constructor === Object;
  const merged = { ...base };
  for (const [key, value] of Object.entries(extra)) {
    merged[key] = isPlain(value) && isPlain(base[key]) ? merge(base[key], value) : value;
  }
  return merged;
}

/** The entries of a trace that may hold a value for each point. */
const points = (trace) => Object.entries(trace).filter(([key]) => ["x", "y", "text", "textposition", "hovertext"].includes(key));

const hasManyPlainDots = ({ _length, marker }) => _length > 20 && marker.symbol === "circle" && [marker.size, marker.color].every((each) => typeof each !== "object");

/** Raises every font that a figure sets to the least size that reads from the back of a room. */
function withLargeText(part, isFont = false) {
  if (Array.isArray(part)) return part.map((each) => withLargeText(each));
  if (part?.constructor !== Object) return part;
  const raised = ([key, value]) => [key, isFont && key === "size" ? Math.max(value, 16) || value : withLargeText(value, key.endsWith("font"))];
  return Object.fromEntries(Object.entries(part).map(raised));
}

function withoutScales(layout) {
  const bare = ([key, part]) => [key, /^[xy]axis/.test(key) ? { ...part, range: "range" in part, dtick: null } : part];
  return Object.fromEntries(Object.entries(layout).map(bare));
}

export class PlotPanel {
  constructor(onClick) {
    this.graph = make("div", { class: "graph", role: "img" });
    this.unzoom = make("button", { class: "unzoom", hidden: "", onclick: () => this.resetZoom() }, "Reset zoom");
    // On a touch screen a swipe scrolls the page, until the visitor asks to rotate a 3-D figure instead.
    this.rotate = make("button", { class: "rotate", "aria-pressed": "false" }, "Turn by touch");
    this.rotate.onclick = () => {
      this.rotate.ariaPressed = String(this.element.classList.toggle("rotating"));
    };
    this.element = make("div", { class: "plot" }, this.graph, this.unzoom, this.rotate);
    this.zoom = {};
    this.listenForClicks(onClick);
    this.resizes = new ResizeObserver(() => this.size !== this.measure() && (this.isDrag && this.size ? this.drawSoon() : this.draw()));
    this.resizes.observe(this.element);
  }

  measure() {
    return `${this.element.clientWidth} ${this.element.clientHeight}`;
  }

  async update(panel, look, frame, count, isDrag) {
    if (panel.zoom_key !== this.panel?.zoom_key) this.zoom = {};
    const old = { ...this };
    Object.assign(this, { panel, look, frame, count, isDrag });
    this.moving = panel.data.flatMap((trace, index) => (moves(trace) ? [index] : []));
    this.graph.ariaLabel = panel.alt;
    this.element.classList.toggle("clickable", panel.on_click);
    this.element.classList.toggle("solid", "scene" in panel.layout);
    if (this.size === null) return; // It is hidden. Measuring it again would make the browser lay out the page.
    const changed = (isDrag || !this.behindSince) && this.changedLines(old, isDrag ? withoutScales : (layout) => layout);
    if (!changed) await this.draw();
    else {
      this.slide(changed, isDrag);
      if (this.behindSince || !equal(panel.layout, old.panel.layout)) this.drawSoon();
    }
  }

  drawSoon() {
    this.behindSince ??= performance.now();
    clearTimeout(this.drawDue);
    this.drawDue = setTimeout(() => this.draw(), Math.min(PAUSE_MS, this.behindSince + LATEST_MS - performance.now()));
  }

  /** The traces that differ from `old`'s, if they are lines on fixed axes and nothing else that `matters` differs. */
  changedLines(old, matters) {
    if (!this.size) return null;
    const [now, then] = [this, old].map(({ panel, look, frame, count }) => ({ look, ...onFrame(panel, frame, count) }));
    const frame = ({ data, layout, phone, look, zoom_key }) => [data.length, matters(layout), phone, look, zoom_key];
    if (!equal(frame(now), frame(then))) return null;
    const changed = now.data.flatMap((trace, index) => (equal(trace, then.data[index]) ? [] : [index]));
    const rest = (trace) => ({ ...trace, ...Object.fromEntries(points(trace).map(([key]) => [key, true])) });
    const slides = (index) => this.slides(index) && equal(rest(now.data[index]), rest(then.data[index]));
    return changed.every(slides) ? changed : null;
  }

  figure() {
    const { panel, frame, count, look } = this;
    const own = look.narrow() ? merge(panel.layout, panel.phone) : panel.layout;
    const layout = merge(onFrame(own, frame, count), structuredClone(this.zoom));
    Object.assign(layout, { width: this.element.clientWidth, height: this.element.clientHeight });
    layout.template = template(look);
    if (TOUCH.matches && !layout.scene) layout.dragmode = false;
    const figure = { data: onFrame(panel.data, frame, count), layout };
    return look.presenting ? withLargeText(figure) : figure;
  }

  async draw() {
    this.behindSince = clearTimeout(this.drawDue);
    // It has no size while it is hidden, and is drawn when it comes back.
    this.size = this.panel && this.element.clientWidth ? this.measure() : null;
    if (!this.size) return;
    this.unzoom.hidden = !Object.keys(this.zoom).length;
    const isNew = !this.graph.on;
    const { data, layout } = this.figure();
    for (const standIn of this.graph.querySelectorAll(".dots")) standIn.remove();
    const drawn = Plotly.react(this.graph, data, layout, CONFIG);
    if (isNew) {
      this.graph.on("plotly_relayout", (edit) => this.remember(edit));
      this.graph.on("plotly_relayouting", (edit) => edit["scene.camera"] && this.remember(edit));
    }
    await drawn;
  }

  show(frame) {
    this.frame = frame;
    if (!this.size || moves(this.panel.layout) || !this.moving.every((index) => this.slides(index))) this.draw();
    else this.slide(this.moving, true);
  }

  /** Whether a trace is a drawn line on fixed axes, in which nothing but x and y moves. */
  slides(index) {
    const { x, y, ...rest } = this.panel.data[index];
    const { type, visible, stackgroup, xaxis, yaxis } = this.graph._fullData[index];
    const fixed = (axis) => !this.graph._fullLayout[axis.replace(/^./, "$&axis")].autorange;
    return x && y && !moves(rest) && type === "scatter" && visible === true && !stackgroup && fixed(xaxis) && fixed(yaxis);
  }

  // Draws only these lines again. Plotly's own calls go over the whole figure first, which takes most of a frame.
  slide(moving, isPassing) {
    const { graph } = this;
    for (const index of moving) {
      const now = Object.fromEntries(points(onFrame(this.panel.data[index], this.frame, this.count)));
      Object.assign(graph.data[index], now);
      const trace = Object.assign(graph._fullData[index], now, { _length: Math.min(now.x.length, now.y.length) });
      const placed = trace._module.calc(graph, trace);
      if (!placed.length) placed.push({});
      Object.assign(placed[0], { trace, t: graph.calcdata[index][0].t });
      graph.calcdata[index] = placed;
      const { mode } = this.panel.data[index];
      const hasStandIn = isPassing && mode === "lines+markers" && hasManyPlainDots(trace);
      if (mode) trace.mode = hasStandIn ? "lines" : mode;
      // One trace, into its own layer. Given a list, Plotly drops the other layers and reorders this one.
      const subplot = graph._fullLayout._plots[trace.xaxis + trace.yaxis];
      trace._module.plot(graph, subplot, [placed], subplot.plot.select(".scatterlayer"), { duration: 0 });
      placed[0].node3?.select(".dots").remove();
      if (hasStandIn) this.standInForDots(placed, subplot);
    }
  }

  /** Plotly styles each dot by itself, which is slow. So one outline stands in for them until the line rests. */
  standInForDots(placed, { xaxis, yaxis }) {
    const { node3, trace } = placed[0];
    const dots = placed.filter(({ x, y }) => Number.isFinite(x + y)).map(({ x, y }) => `M${xaxis.c2p(x)},${yaxis.c2p(y)}h0`);
    const look = { stroke: trace.marker.color, "stroke-width": trace.marker.size, "stroke-linecap": "round" };
    node3.append("path").attr({ class: "dots", d: dots.join(""), ...look });
    if (this.behindSince) return;
    clearTimeout(this.drawDue);
    this.drawDue = setTimeout(() => this.draw(), PAUSE_MS);
  }

  remember(edit) {
    if (Object.keys(edit).some((path) => path.endsWith(".autorange"))) return this.resetZoom();
    for (const [path, value] of Object.entries(edit)) {
      const [part, key] = path.split(".");
      if (key === "camera") this.zoom[part] = { camera: value };
      if (key?.startsWith("range")) this.zoom[part] = { range: [...this.graph.layout[part].range], autorange: false };
    }
    this.unzoom.hidden = !Object.keys(this.zoom).length;
  }

  resetZoom() {
    this.zoom = {};
    this.draw();
  }

  // Plotly reports clicks on data points only, so find the point from the axes instead.
  listenForClicks(onClick) {
    const pressed = (down) => {
      const isSecond = Boolean(this.pendingClick);
      clearTimeout(this.pendingClick);
      this.pendingClick = null;
      const released = (up) => {
        const { xaxis, yaxis } = this.graph._fullLayout ?? {};
        if (!this.panel.on_click || !xaxis || Math.hypot(up.x - down.x, up.y - down.y) > 4) return;
        const box = this.graph.getBoundingClientRect();
        const [x, y] = [up.x - box.left - xaxis._offset, up.y - box.top - yaxis._offset];
        if (x < 0 || x > xaxis._length || y < 0 || y > yaxis._length) return;
        const point = [xaxis.p2d(x), yaxis.p2d(y)];
        // A double click zooms out, so a click counts only once it is clear that no second one follows.
        if (!isSecond) this.pendingClick = setTimeout(() => ((this.pendingClick = null), onClick(...point)), DOUBLE_CLICK_MS);
      };
      if (down.button === 0) addEventListener("pointerup", released, { once: true, capture: true });
    };
    this.graph.addEventListener("pointerdown", pressed, true);
  }

  remove() {
    this.resizes.disconnect();
    clearTimeout(this.drawDue);
    Plotly.purge(this.graph);
  }
}
