// Tells Streamlit where each slider was let go.
//
// The moves are the stage's state, which goes with every request for a run, so none is lost when a run is cut short.

import { onReconnection } from "./api.js";

let unheard = []; // [number, key, text], the oldest first
let latest = 0;
let send = null;

function wait(moves) {
  unheard = moves;
  document.documentElement.toggleAttribute("data-unheard", moves.length > 0); // the figure may be ahead of the link
}

export const isUnheard = (key) => unheard.some((move) => move[1] === key);

export function report(key, text) {
  wait([...unheard, [(latest = Math.max(latest + 1, Date.now())), key, text]]);
  send?.(unheard);
}

/** `number` is that of the last move that the server has. `sender` is null while the page has no stage. */
export function heard(number, sender) {
  wait(unheard.filter(([each]) => each > number));
  if (sender && !send && unheard.length) sender(unheard);
  send = sender;
}

/** Another link or another server has taken over, and its values stand. */
export const forget = () => wait([]);

addEventListener("popstate", forget);
onReconnection(forget);
