// The whole stage as one HTML file that plays without the server.

import { own, plotlySource } from "./assets.js";
import { pageFonts } from "./page_styles.js";
import { stillScene } from "./still.js";

const NOTE = "This is a saved copy of a Loop Lab figure. To change its settings, open it in Loop Lab.";

const read = async (name) => (await fetch(own(name))).text();

/** An import map's entries for a module and for all that it imports. */
async function modules(name, found = {}) {
  if (name in found) return found;
  const source = await read(name);
  found[name] = `data:text/javascript;charset=utf-8,${encodeURIComponent(source.replaceAll('from "./', 'from "'))}`;
  for (const [, other] of source.matchAll(/from "\.\/(.+?)"/g)) await modules(other, found);
  return found;
}

export async function offlinePage({ json, look, panels }) {
  // "<" is escaped, so that nothing in the scene can close the script.
  const given = JSON.stringify([stillScene(json, location.href), { ...look, size: 16 }]).replaceAll("<", "\\u003c");
  const plotly = panels.some((panel) => panel.graph) ? await (await plotlySource()).text() : "";
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Loop Lab</title><style>${await pageFonts()} * { box-sizing: border-box } ${await read("stage.css")}
body { margin: 1rem 2rem; font: 16px/1.6 ${look.font}; color: ${look.ink}; background: ${look.paper}; --around: 4rem; --tallest: 100vh }
</style><body><small>${NOTE}</small>
<script>${plotly.replaceAll("</script", "<\\/script")}</script>
<script type="importmap">${JSON.stringify({ imports: await modules("stage.js") })}</script>
<script type="module">import { Stage } from "stage.js";
const stage = new Stage(); document.body.prepend(stage.element); stage.update(...${given});</script></html>`;
}
