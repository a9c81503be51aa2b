// Names the chosen files that an upload box holds back for their size. The server never hears of those.

import { make } from "./dom.js";

let shown = null; // what holds the notice, and the box that it is about

function chosen({ target, dataTransfer }) {
  if (!shown || !target.closest?.(`[class*=st-key-${shown.box}-]`)) return;
  const large = [...((dataTransfer ?? target).files ?? [])].filter((file) => file.size > shown.megabytes * 1e6);
  const notice = ({ name }) =>
    make("p", { class: "notice", role: "alert" }, `${name} was left out. It is larger than ${shown.megabytes} MB.`);
  shown.container.replaceChildren(...large.map(notice));
}

for (const name of ["change", "drop"]) addEventListener(name, chosen, true);

export default function nameLargeFiles({ parentElement, data }) {
  const container = shown?.container.isConnected ? shown.container : make("div");
  parentElement.append(container);
  shown = { ...data, container };
}
