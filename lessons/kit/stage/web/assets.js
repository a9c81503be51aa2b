// Fetches the stage's style sheet and plotly.js from this app, once a page.

import { make } from "./dom.js";

const once = (job) => {
  let promise;
  // Forget a failure, so that the next rerun tries again.
  return (...given) => (promise ??= job(...given).catch((error) => ((promise = null), Promise.reject(error))));
};

const attach = (tag, attributes) =>
  new Promise((onload, onerror) => document.head.append(make(tag, { ...attributes, onload, onerror })));

export const own = (name) => new URL(name, import.meta.url);

// The server offers two folders, under names that differ only in their last word.
const PLOTLY_FOLDER = own(".").href.replace(/web\/$/, "plotly/");

export const loadStyles = once(() => attach("link", { rel: "stylesheet", href: own("stage.css") }));

export const plotlySource = once(async (version) => {
  // Streamlit gives this file no age, so a browser would fetch it again for every page unless it is told not to.
  const address = new URL(`plotly.min.js.gz?${version}`, PLOTLY_FOLDER);
  let response = await fetch(address, { cache: "force-cache" });
  if (!response.ok) response = await fetch(address, { cache: "reload" }); // it may have kept an error
  const script = await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).blob();
  return new Blob([script], { type: "text/javascript;charset=utf-8" });
});

export const loadPlotly = once(async (version) => attach("script", { src: URL.createObjectURL(await plotlySource(version)) }));
