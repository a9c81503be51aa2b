// What every page does in the browser, apart from its stage and its sliders.

import { onReconnection } from "./api.js";
import { listenForDownloads, takeFiles } from "./files.js";
import { joinHalfMoves } from "./history.js";
import { listenForKeys } from "./keys.js";
import { caughtUp, guardPresses } from "./presses.js";

let shownPage = null;
listenForKeys();
joinHalfMoves();
listenForDownloads();
onReconnection(caughtUp);

// An upload needs Streamlit's cookie, which a browser may refuse inside another site's page.
function lacksCookie() {
  try {
    return !top.location.href; // only a page of this site may read it
  } catch {
    return !document.cookie.includes("_streamlit_xsrf=");
  }
}

// A phone has no room for all the tabs, and a link may open one that is out of sight.
function showOpenTab() {
  const tab = document.querySelector(".st-key-tabs [aria-selected=true]");
  const strip = tab?.closest("[role=tablist]");
  strip?.scrollBy(tab.getBoundingClientRect().x - strip.getBoundingClientRect().x - (strip.clientWidth - tab.offsetWidth) / 2, 0);
}

// On a phone the menu is a drawer, which Streamlit leaves open over the page that was chosen.
addEventListener("click", ({ target }) => {
  if (target.closest?.("[data-testid=stSidebarNavLink]")) setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click());
});

export default function page({ data: [data], parentElement, setTriggerValue }) {
  guardPresses(data.answer, (token) => setTriggerValue("asked", token));
  takeFiles(data.token, data.file);
  // A new step, an experiment and its result are each read from the top.
  if (shownPage !== null && shownPage !== data.page) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  if (shownPage !== data.page) showOpenTab();
  shownPage = data.page;
  document.documentElement.classList.toggle("lacks-cookie", lacksCookie());
  parentElement.dataset.guarded = true;
}
