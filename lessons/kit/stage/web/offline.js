// The whole stage as one HTML file that plays without the server. saved_page.py fills the same template.

import { own, plotlyAddress } from "./assets.js";
import { pageFonts } from "./page_styles.js";

const read = async (name) => (await fetch(own(name))).text();

/** An import map's entries for a module and for all that it imports. */
async function modules(name, found = {}) {
  if (name in found) return found;
  const source = await read(name);
  found[name] = `data:text/javascript;charset=utf-8,${encodeURIComponent(source.replaceAll('from "./', 'from "'))}`;
  for (const [, other] of source.matchAll(/from "\.\/(.+?)"/g)) await modules(other, found);
  return found;
}

export async function offlinePage({ json, look, panels, scene }) {
  const plotly = panels.some((panel) => panel.graph) ? await read(plotlyAddress(scene.plotly)) : "";
  const parts = {
    styles: (await pageFonts()) + (await read("stage.css")),
    plotly: plotly.replaceAll("</script", "<\\/script"),
    modules: JSON.stringify({ imports: await modules("saved_page.js") }),
    // "<" is escaped, so that nothing in the scene can close the script.
    given: JSON.stringify([json, look, location.href]).replaceAll("<", "\\u003c"),
  };
  return (await read("saved_page.html")).replaceAll(/\$(\w+)/g, (_, name) => parts[name]);
}
