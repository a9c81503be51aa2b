// A view's figure. It joins the stage, the sliders beside it and the scenes that they ask for to Streamlit.

import { download } from "./files.js";
import { painter, read, stageIn } from "./mount.js";
import { forget, heard } from "./moves.js";
import { saveMenu } from "./save.js";
import { Scenes } from "./scenes.js";
import { connectSliders, reportHeldSliders } from "./slider.js";

let page = {}; // a page has one figure: its element, its name, its scenes, and the function that paints them

function begin(parent, name) {
  page.scenes?.stop();
  if (page.name) forget();
  const stage = stageIn(parent, (made) => made.bar.append(saveMenu(made, saveFile)));
  const scenes = new Scenes({
    draw: (...scene) => page.paint(...scene).then(() => stage.scene?.refresh),
    rerun: () => reportHeldSliders() || stage.report({}),
    markLate: (isLate) => (stage.element.ariaBusy = String(isLate)),
  });
  page = { parent, name, stage, scenes };
}

// A panel may belong to a slider, and shows once that is taken in hand.
for (const name of ["pointerdown", "focusin"]) {
  addEventListener(name, ({ target }) => page.stage?.choice.follow(target.closest?.(".slider")?.dataset.key));
}

function saveFile(file) {
  const { scenes, stage } = page;
  download(scenes.addressWith(scenes.dragged, file)).catch(() => stage.report({ file }));
}

function end(parent) {
  stageIn(parent).remove();
  if (page.parent !== parent) return;
  page.scenes.stop();
  page = {};
  heard(Infinity, null);
}

export default function figure({ parentElement, data, setStateValue, setTriggerValue }) {
  const [about, json] = read(data);
  const name = `${about.name} ${Boolean(json)}`;
  if (page.parent !== parentElement || page.name !== name) begin(parentElement, name);
  page.paint = painter(parentElement, about);
  page.stage.report = (event) => setTriggerValue("event", event);
  heard(about.heard, (moves) => setStateValue("moves", moves.map((move) => [...move, about.session])));
  parentElement.classList.toggle("no-scene", !json);
  if (json) page.scenes.arrive(about, json);
  else page.stage.clear();
  connectSliders(about.sliders, page.scenes);
  return () => !parentElement.isConnected && end(parentElement);
}
