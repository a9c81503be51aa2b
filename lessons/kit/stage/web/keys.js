// Keys that press a button wherever the focus is, unless something is being typed.

import { TYPED_IN } from "./dom.js";

// Each names the Streamlit keys of its buttons. The first that is on the page is pressed.
const NEXT = ["next-step", "next-experiment"];
const BUTTONS = { n: NEXT, pagedown: NEXT, b: ["previous-step"], pageup: ["previous-step"], a: ["reveal"] };

export const isPresenting = () => getComputedStyle(document.documentElement).getPropertyValue("--presenting") !== "";

function pressButton(event) {
  const key = event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest?.(TYPED_IN)) return;
  // A presenter's remote control sends the page keys. For everyone else they scroll.
  if (!Object.hasOwn(BUTTONS, key) || (key.startsWith("page") && !isPresenting())) return;
  const button = BUTTONS[key].map((name) => document.querySelector(`.st-key-${name} button`)).find(Boolean);
  if (!button) return;
  event.preventDefault();
  button.click();
}

// A presenter's keys must keep working after a slider, a tab or a button has been used, and after a dialog
// has handed the focus back to its button. So Space never presses anything, and a click leaves no focus.
const release = () => !document.activeElement.closest(`${TYPED_IN}, [role=listbox]`) && document.activeElement.blur();

function play(event) {
  if (event.key !== " " || !isPresenting() || event.target.closest?.(TYPED_IN)) return;
  event.preventDefault();
  event.stopPropagation();
  release();
  if (!event.repeat) document.querySelector(".st-key-stage .play")?.click();
}

export function listenForKeys() {
  addEventListener("keydown", pressButton, true);
  addEventListener("keydown", play, true);
  addEventListener("click", ({ detail }) => detail > 0 && isPresenting() && setTimeout(release), true);
}
