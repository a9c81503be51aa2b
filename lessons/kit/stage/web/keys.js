// Keys that press a button wherever the focus is, unless something is being typed.

import { TYPED_IN } from "./dom.js";

// Each names the Streamlit keys of its buttons. The first that is on the page is pressed.
const NEXT = ["next-step", "next-experiment"];
const BUTTONS = { n: NEXT, pagedown: NEXT, b: ["previous-step"], pageup: ["previous-step"], a: ["reveal"] };

export const isPresenting = () => getComputedStyle(document.documentElement).getPropertyValue("--presenting") !== "";

/** For a presenter, a page key is never typing, and neither is a letter after the digits of a slider's value. */
function isTyping({ target, key }) {
  const isCommand = key?.startsWith("Page") || (target.matches?.(".slider .value") && /\d/.test(target.value));
  return target.closest?.(TYPED_IN) && !(isPresenting() && isCommand && !target.closest("[role=dialog]"));
}

function pressButton(event) {
  const key = event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || isTyping(event)) return;
  // A presenter's remote control sends the page keys. For everyone else they scroll.
  if (!Object.hasOwn(BUTTONS, key) || (key.startsWith("page") && !isPresenting())) return;
  const button = BUTTONS[key].map((name) => document.querySelector(`.st-key-${name} button`)).find(Boolean);
  if (!button) return;
  event.preventDefault();
  if (isPresenting()) document.activeElement.blur(); // which also applies a value that was being typed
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

/** A box or a menu that has done its job gives the keys back. */
function releaseWhenDone({ type, key, target }) {
  const isDone = { keydown: key === "Enter" && target.matches?.("input"), change: target.matches?.("select"), pointerup: target.closest?.("[role=option]") }[type];
  if (!isDone || !isPresenting()) return;
  // Streamlit's menu takes the focus back as it closes.
  for (const ms of [0, 200]) setTimeout(() => !document.activeElement.closest("[role=dialog], [aria-expanded=true]") && document.activeElement.blur(), ms);
}

export function listenForKeys() {
  addEventListener("keydown", pressButton, true);
  addEventListener("keydown", play, true);
  for (const name of ["keydown", "change", "pointerup"]) addEventListener(name, releaseWhenDone, true);
  addEventListener("click", ({ detail }) => detail > 0 && isPresenting() && setTimeout(release), true);
}
