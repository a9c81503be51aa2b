// The stage's Save menu: each figure as PNG or SVG, and the whole stage as one HTML file that plays offline.

import { own, plotlySource } from "./assets.js";
import { make } from "./dom.js";

const OFFLINE_MODULES = ["dom.js", "unpack.js", "plot.js", "markup.js", "player.js", "stage.js"];

const address = (parts, type) => URL.createObjectURL(new Blob(parts, { type }));
const read = async (name) => (await fetch(own(name))).text();

function offer(href, download) {
  make("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A diagram or table as an SVG image, with its styles written into it. */
function drawing({ element, look }) {
  const cell = element.parentElement;
  cell.style.display = "flex"; // a phone hides all but one cell, and a hidden one has no size
  const [width, height] = [element.scrollWidth, element.scrollHeight];
  const only = element.querySelector(":scope > svg:only-of-type:last-child");
  const source = only ?? element;
  const copy = source.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll("*")];
  const sheet = [...document.styleSheets].filter(({ href, ownerNode }) => href === own("stage.css").href || element.contains(ownerNode));
  const named = new Set(["color", "font-family", "font-size", "--ink", "--paper"]);
  const collect = (rules) => [...rules].forEach((rule) => {
    for (const name of rule.style ?? []) named.add(name);
    collect(rule.cssRules ?? []);
  });
  for (const { cssRules } of sheet) collect(cssRules);
  [source, ...source.querySelectorAll("*")].forEach((original, index) => {
    const style = getComputedStyle(original);
    const unmoved = original instanceof SVGElement && style.transform === "none"; // keep its transform attribute
    for (const name of named) {
      if (!(unmoved && name === "transform")) copies[index].style.setProperty(name, style.getPropertyValue(name));
    }
  });
  cell.style.display = "";
  const body = new XMLSerializer().serializeToString(copy);
  const inner = only ? body : `<foreignObject width="100%" height="100%">${body}</foreignObject>`;
  const sheetOfPaper = `<rect width="100%" height="100%" fill="${look.paper}"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${sheetOfPaper}${inner}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

async function picture(panel, format) {
  if (panel.picture) return panel.picture(format);
  const image = make("img", { src: drawing(panel) });
  if (format === "svg") return image.src;
  await image.decode();
  const canvas = make("canvas", { width: 2 * image.naturalWidth, height: 2 * image.naturalHeight });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

async function offlinePage({ json, look, panels }) {
  const asData = (text) => `data:text/javascript;charset=utf-8,${encodeURIComponent(text)}`;
  const sources = await Promise.all(OFFLINE_MODULES.map(read));
  const imports = Object.fromEntries(OFFLINE_MODULES.map((name, i) => [name, asData(sources[i].replaceAll('from "./', 'from "'))]));
  // "<" is escaped, so that nothing in the scene can close the script.
  const given = JSON.stringify([json, { ...look, size: 16 }]).replaceAll("<", "\\u003c");
  const plotly = panels.some((panel) => panel.graph) ? await (await plotlySource()).text() : "";
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Loop Lab</title><style>${await read("stage.css")}
body { margin: 1rem 2rem; font: 18px ${look.font}; color: ${look.ink}; background: ${look.paper}; --around: 2.5rem; --tallest: 100vh }</style><body>
<script>${plotly.replaceAll("</script", "<\\/script")}</script>
<script type="importmap">${JSON.stringify({ imports })}</script>
<script type="module">import { Stage } from "stage.js";
const stage = new Stage(); document.body.append(stage.element); stage.update(...${given});</script></html>`;
}

export function saveMenu(stage) {
  const list = make("div", { class: "choices" });
  const menu = make("details", { class: "save" }, make("summary", {}, "Save"), list);
  const line = (title, ...buttons) => make("div", {}, make("span", {}, title), ...buttons);
  const button = (title, format, suffix, build) => {
    const onclick = async () => {
      menu.open = false;
      offer(await build(), `looplab-${stage.scene.name}${suffix}.${format}`);
    };
    return make("button", { onclick, "aria-label": `${title} as ${format.toUpperCase()}` }, format.toUpperCase());
  };
  menu.ontoggle = () => {
    const figures = stage.panels.map((panel, index) => {
      const { title } = panel.panel;
      return line(title, ...["png", "svg"].map((format) => button(title, format, `-${index + 1}`, () => picture(panel, format))));
    });
    const page = async () => address([await offlinePage(stage)], "text/html");
    list.replaceChildren(...figures, line("All, to play offline", button("The stage", "html", "", page)));
  };
  menu.addEventListener("keydown", (event) => {
    if (event.key === "Escape") menu.open = false;
  });
  return menu;
}
