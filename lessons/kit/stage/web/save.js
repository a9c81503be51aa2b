// The stage's Save menu: the scene's files, each figure as a picture, and the whole stage as one HTML file that plays offline.

import { chartPicture } from "./chart_picture.js";
import { make } from "./dom.js";
import { offer } from "./files.js";
import { markupPicture, soleDrawing } from "./markup_picture.js";
import { offlinePage } from "./offline.js";

const COMMON_FONT = "Arial, Helvetica, sans-serif";
const [MARGIN, HEADING] = [10, 24]; // px

const address = (text, type) => URL.createObjectURL(new Blob([text], { type }));

/** SVG is offered only where it would hold shapes and text, and not HTML or the pixels of a 3-D view. */
function formats({ graph, element, panel }) {
  if (panel.stays && panel.for_control) return []; // a slider's note
  if (graph) return "scene" in panel.layout ? ["png"] : ["png", "svg"];
  if (soleDrawing(element)) return ["png", "svg"];
  const rest = element.cloneNode(true);
  for (const part of rest.querySelectorAll("style, button")) part.remove();
  const onlyButtons = element.querySelector("button") && !rest.textContent.trim();
  return onlyButtons ? [] : ["png"];
}

/** A picture on the page's paper, under its heading if it has one there. */
function onPaper({ svg, width, height }, { title, heading }, { paper, ink }) {
  const top = MARGIN + (heading ? HEADING : 0);
  const ruler = Object.assign(make("canvas").getContext("2d"), { font: `bold 14px ${COMMON_FONT}` });
  const least = heading ? Math.ceil(ruler.measureText(title).width) : 0;
  const [wide, tall] = [Math.max(width, least) + 2 * MARGIN, top + height + MARGIN];
  const words = new XMLSerializer().serializeToString(new Text(title));
  const look = `fill="${ink}" font-family="${COMMON_FONT}" font-size="14" font-weight="bold"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${wide}" height="${tall}" viewBox="0 0 ${wide} ${tall}">
<title>${words}</title><rect width="${wide}" height="${tall}" fill="${paper}"/>
${heading ? `<text x="${MARGIN}" y="${MARGIN + 14}" ${look}>${words}</text>` : ""}
<svg x="${MARGIN}" y="${top}" width="${width}" height="${height}" overflow="visible">${svg}</svg></svg>`;
}

async function picture(panel, stage, format) {
  const drawn = panel.graph
    ? await chartPicture(panel, stage, COMMON_FONT)
    : await markupPicture(panel, stage, format === "svg" && COMMON_FONT);
  const svg = onPaper(drawn, panel.panel, stage.look);
  if (format === "svg") return address(svg, "image/svg+xml");
  // A canvas refuses to give back HTML that was drawn from a blob's address.
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = make("canvas", { width: 2 * image.naturalWidth, height: 2 * image.naturalHeight });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

/** `saveFile` takes the name of one of the scene's downloads. */
export function saveMenu(stage, saveFile) {
  const list = make("div", { class: "choices" });
  const menu = make("details", { class: "save" }, make("summary", {}, "Save"), list);
  const line = (title, ...buttons) => make("div", {}, make("span", {}, title), ...buttons);
  const button = (title, format, suffix, build) => {
    const onclick = async () => {
      menu.open = false;
      offer(await build(), `looplab-${stage.name}${suffix}.${format}`);
    };
    return make("button", { onclick, "aria-label": `${title} as ${format.toUpperCase()}` }, format.toUpperCase());
  };
  menu.ontoggle = () => {
    if (!menu.open) return list.replaceChildren();
    const figures = stage.panels.flatMap((panel, index) => {
      const { title } = panel.panel;
      const buttons = formats(panel).map((format) => button(title, format, `-${index + 1}`, () => picture(panel, stage, format)));
      return buttons.length ? [line(title, ...buttons)] : [];
    });
    const page = async () => address(await offlinePage(stage), "text/html");
    const files = stage.scene.files.map(([label, name]) => make("button", { onclick: () => ((menu.open = false), saveFile(name)) }, label));
    list.replaceChildren(...files, ...figures, line("All, to play offline", button("The stage", "html", "", page)));
  };
  menu.addEventListener("keydown", (event) => {
    if (event.key === "Escape") menu.open = false;
  });
  return menu;
}
