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

export const loadStyles = once(() => attach("link", { rel: "stylesheet", href: own("stage.css") }));

// The server offers two folders, under names that begin alike.
export const plotlyAddress = (version) => own(".").href.replace(/web-\w+\/$/, `plotly-${version}/plotly.min.js`);

export const loadPlotly = once((version) => attach("script", { src: plotlyAddress(version), charset: "utf-8" }));
