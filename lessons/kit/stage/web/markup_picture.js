// A diagram, formula or table as a picture: a copy of it is laid out whole, out of sight, and then written down.

import { make } from "./dom.js";
import { pageFonts, pageStyles } from "./page_styles.js";
import { withoutControls } from "./still.js";

const INHERITED = ["font-family", "font-size", "font-weight", "line-height", "letter-spacing", "--around"];
const PAINT = ["fill", "stroke", "stop-color", "opacity", "fill-opacity", "stroke-opacity", "visibility", "paint-order"];
const LINE = ["stroke-width", "stroke-dasharray", "stroke-dashoffset", "stroke-linecap", "stroke-linejoin", "vector-effect"];
const TEXT = ["font-size", "font-weight", "font-style", "text-anchor", "dominant-baseline", "text-decoration-line"];

const serialize = (node) => new XMLSerializer().serializeToString(node);

/** The panel's drawing, if it is all SVG. A menu in it is no obstacle, since its choice can be written as text. */
export function soleDrawing(element) {
  const [only, ...more] = [...element.children].filter((child) => child.localName !== "style");
  const holdsHtml = only?.querySelector("foreignObject > :not(select, still-select)");
  return only?.localName === "svg" && !more.length && !holdsHtml ? only : null;
}

/** Puts a copy of the panel in the page, large enough that nothing in it scrolls. */
function layOut(panel, stage) {
  const { element } = panel;
  const cell = element.parentElement;
  cell.style.display = "flex"; // a phone hides all but one cell, and a hidden one has no size
  const { width, height } = element.getBoundingClientRect();
  cell.style.display = "";
  const copy = withoutControls(element.cloneNode(true));
  Object.assign(copy.style, { flex: "none", width: `${width}px`, height: panel.panel.stretch ? `${height}px` : "" });
  const shell = make("div", { class: stage.element.className, style: stage.element.style.cssText }, copy);
  const inherited = getComputedStyle(stage.element);
  for (const name of INHERITED) shell.style.setProperty(name, inherited.getPropertyValue(name));
  Object.assign(shell.style, { width: "max-content", minHeight: 0, position: "fixed", left: "-100000px" });
  shell.style.textRendering = "geometricPrecision"; // letters that snap to pixels are uneven once enlarged
  document.body.append(shell);
  for (const part of [copy, ...copy.querySelectorAll("*")].reverse()) {
    if (!/auto|scroll/.test(getComputedStyle(part).overflow)) continue;
    Object.assign(part.style, { overflow: "hidden", maxHeight: "none" });
    if (part.scrollWidth > part.clientWidth) part.style.minWidth = `${part.scrollWidth}px`;
    if (part.scrollHeight > part.clientHeight) part.style.minHeight = `${part.scrollHeight}px`;
  }
  return shell;
}

/** HTML inside an SVG, which only a browser can draw. It is the way to a PNG. */
async function asHtml(shell) {
  const root = `:root { font-size: ${getComputedStyle(document.documentElement).fontSize} !important }`;
  const copy = shell.cloneNode(true);
  for (const style of copy.querySelectorAll("style")) style.remove();
  copy.style.position = "static";
  copy.append(make("style", {}, await pageFonts(), pageStyles(), root));
  return `<foreignObject width="100%" height="100%">${serialize(copy)}</foreignObject>`;
}

/** Browsers give a mixed colour as color(srgb …), which other programs don't read. */
const asRgb = (value) =>
  value.replace(/color\(srgb (\S+) (\S+) ([^\s)]+)(?: \/ (.+))?\)/, (_, r, g, b, alpha = 1) => {
    return `rgba(${[r, g, b].map((part) => Math.round(255 * part))},${alpha})`;
  });

/** An SVG `<text>` where a menu's choice stands. */
function menuAsText(frame) {
  const range = new Range();
  range.selectNodeContents(frame.firstElementChild);
  const box = range.getBoundingClientRect();
  const { x, y } = new DOMPoint(box.x + box.width / 2, box.y + 0.78 * box.height).matrixTransform(frame.getScreenCTM().inverse());
  const { color, fontSize } = getComputedStyle(frame.firstElementChild);
  const text = document.createElementNS(frame.namespaceURI, "text");
  const attributes = { x, y, fill: color, stroke: "none", "font-size": fontSize, "text-anchor": "middle" };
  for (const [name, value] of Object.entries(attributes)) text.setAttribute(name, value);
  text.append(frame.textContent.trim());
  return text;
}

/** A copy of a part of a drawing, with what the style sheets did to it written as plain attributes. */
function plain(part, above) {
  if (!(part instanceof Element)) return part.cloneNode();
  const style = getComputedStyle(part);
  if (style.display === "none" && part instanceof SVGGraphicsElement) return "";
  if (part.localName === "foreignObject") return menuAsText(part);
  const copy = part.cloneNode();
  for (const name of copy.getAttributeNames()) if (/^(class|style|data-|aria-)/.test(name)) copy.removeAttribute(name);
  for (const name of [...PAINT, ...LINE, ...TEXT]) {
    const value = style.getPropertyValue(name);
    const stated = name === "opacity" || part.hasAttribute(name) || value !== above?.getPropertyValue(name);
    if (stated) copy.setAttribute(name.replace("decoration-line", "decoration"), asRgb(value));
  }
  if (style.transform !== "none" && part.localName !== "svg" && part.getScreenCTM) {
    const { a, b, c, d, e, f } = part.parentNode.getScreenCTM().inverse().multiply(part.getScreenCTM());
    if (a * d === b * c) return ""; // scaled down to nothing
    copy.setAttribute("transform", `matrix(${[a, b, c, d, e, f].map((each) => Number(each.toFixed(4)))})`);
  }
  copy.append(...[...part.childNodes].map((child) => plain(child, style)));
  return copy;
}

function asDrawing(drawing, font) {
  const copy = plain(drawing);
  const { width, height } = drawing.getBoundingClientRect();
  for (const [name, value] of Object.entries({ width, height, "font-family": font })) copy.setAttribute(name, value);
  return serialize(copy);
}

/** The panel as it stands, as the text of an SVG and its size. With a `font`, it is made of shapes and text alone. */
export async function markupPicture(panel, stage, font) {
  const shell = layOut(panel, stage);
  try {
    const svg = font ? asDrawing(soleDrawing(shell.firstChild), font) : await asHtml(shell);
    const { width, height } = shell.getBoundingClientRect();
    return { svg, width: Math.ceil(width), height: Math.ceil(height) };
  } finally {
    shell.remove();
  }
}
