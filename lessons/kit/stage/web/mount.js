// Streamlit calls this on every rerun and change of theme. The stage is built once and then updated.

import { loadPlotly, loadStyles } from "./assets.js";
import { isPresenting } from "./keys.js";
import { saveMenu } from "./save.js";
import { passOn } from "./slider.js";
import { Stage } from "./stage.js";

const stages = new WeakMap();

function look(element) {
  const style = getComputedStyle(element);
  const paper = style.getPropertyValue("--st-background-color").trim();
  return {
    paper,
    ink: style.getPropertyValue("--st-text-color").trim(),
    font: style.getPropertyValue("--st-font").trim(),
    size: isPresenting() ? 17 : 13,
    dark: parseInt(paper.slice(3, 5), 16) < 128,
  };
}

function create(parent) {
  const stage = new Stage({ hasKeys: () => isPresenting() || stage.element.contains(document.activeElement) });
  stage.bar.append(saveMenu(stage));
  stages.set(parent, stage);
  return stage;
}

export default async function mount({ parentElement, data, setTriggerValue }) {
  const stage = stages.get(parentElement) ?? create(parentElement);
  const [sliders, json] = new TextDecoder().decode(data).split("\n");
  JSON.parse(sliders).forEach(passOn);
  stage.latest = json;
  stage.report = (event) => setTriggerValue("event", event);
  const { rows, plotly } = JSON.parse(json);
  const hasPlot = rows.some((row) => row.some((panel) => "data" in panel));
  await Promise.all([loadStyles(), hasPlot && loadPlotly(plotly)]);
  // A newer scene may have come while we waited.
  if (json === stage.latest && parentElement.isConnected) {
    if (!stage.element.isConnected) parentElement.append(stage.element);
    const now = look(parentElement);
    const unchanged = json === stage.json && Object.keys(now).every((key) => now[key] === stage.look[key]);
    if (!unchanged) await stage.update(json, now);
  }
  return () => !parentElement.isConnected && stage.remove();
}
