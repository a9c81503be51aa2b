// Tells Streamlit where each slider was let go.
//
// The moves are the stage's state, which goes with every request for a run, so none is lost when a run is cut short.

import { onReconnection } from "./api.js";

let unheard = []; // [number, key, text], the oldest first
let latest = 0;
let send = null;

export const isUnheard = (key) => unheard.some((move) => move[1] === key);

export function report(key, text) {
  unheard.push([(latest = Math.max(latest + 1, Date.now())), key, text]);
  send?.([...unheard]);
}

/** `number` is that of the last move that the server has. `sender` is null while the page has no stage. */
export function heard(number, sender) {
  unheard = unheard.filter(([each]) => each > number);
  if (sender && !send && unheard.length) sender([...unheard]);
  send = sender;
}

/** Another link or another server has taken over, and its values stand. */
export const forget = () => (unheard = []);

addEventListener("popstate", forget);
onReconnection(forget);
