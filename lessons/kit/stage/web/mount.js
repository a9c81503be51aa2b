// Keeps a stage in a component's element. Streamlit calls the component on every run and change of theme.

import { loadPlotly, loadStyles } from "./assets.js";
import { isPresenting } from "./keys.js";
import { Stage } from "./stage.js";

const stages = new WeakMap();

function look(element, presenting) {
  const style = getComputedStyle(element);
  const paper = style.getPropertyValue("--st-background-color").trim();
  return {
    paper,
    ink: style.getPropertyValue("--st-text-color").trim(),
    font: style.getPropertyValue("--st-font").trim(),
    size: presenting ? 17 : 13,
    presenting,
    dark: parseInt(paper.slice(3, 5), 16) < 128,
  };
}

/** What display.py sent: a line about the page, and then the scene's JSON, which may be empty. */
export function read(data) {
  const [about, json] = new TextDecoder().decode(data).split("\n");
  return [JSON.parse(about), json];
}

/** `prepare` is called once, with the new stage. */
export function stageIn(parent, prepare = () => {}) {
  if (!stages.has(parent)) {
    const stage = new Stage({ hasKeys: () => isPresenting() || stage.element.contains(document.activeElement) });
    stages.set(parent, stage);
    prepare(stage);
    // What stands above the stage can change its height, as a room's line or a verdict does.
    stage.resizes = new ResizeObserver(() => stage.look?.presenting && requestAnimationFrame(() => stage.choice.fit()));
    for (const element of [document.body, parent.closest("[data-testid=stMainBlockContainer]")]) stage.resizes.observe(element);
  }
  return stages.get(parent);
}

/** Returns a function that draws scenes in the page's present theme, and passes over one that is already on show. */
export function painter(parent, { name, fixed, presenting }) {
  const [stage, now] = [stageIn(parent), look(parent, presenting)];
  const setting = JSON.stringify([name, fixed, now]);
  return async (json, before, isDrag) => {
    if (json === stage.latest && setting === stage.setting && before === stage.latestBefore && isDrag === stage.isDrag) return;
    Object.assign(stage, { latest: json, setting, latestBefore: before, isDrag });
    const scene = JSON.parse(json);
    const hasPlot = scene.rows.some((row) => row.some((panel) => "data" in panel));
    await Promise.all([loadStyles(), hasPlot && loadPlotly(scene.plotly)]).catch((error) => {
      stage.latest = null; // so that the next run tries again
      throw error;
    });
    // A newer scene may have come while we waited.
    if (json !== stage.latest || setting !== stage.setting || !parent.isConnected) return;
    if (!stage.element.isConnected) parent.append(stage.element);
    await stage.update(json, now, { name, fixed, before, isDrag });
  };
}
