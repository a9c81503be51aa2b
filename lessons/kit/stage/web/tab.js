// Tells the server which browser tab this is, so that a reloaded tab can be told from a second one.

import { insist } from "./requests.js";

const NAME = "looplab.tab";
let id = crypto.getRandomValues(new Uint32Array(3)).join("-");

// A duplicated tab gets a copy of sessionStorage. So the id is there only from one page to the next.
function storing(act) {
  try {
    act();
  } catch {
    // Without storage, as in some iframes, a reloaded tab counts as a new one.
  }
}

storing(() => ((id = sessionStorage.getItem(NAME) ?? id), sessionStorage.removeItem(NAME)));
addEventListener("pagehide", () => storing(() => sessionStorage.setItem(NAME, id)));
addEventListener("pageshow", () => storing(() => sessionStorage.removeItem(NAME)));

export default function tell({ data, parentElement, setTriggerValue }) {
  insist(NAME, () => {
    const isNews = data.known !== id && parentElement.isConnected;
    if (isNews) setTriggerValue("told", id);
    return isNews;
  });
}
