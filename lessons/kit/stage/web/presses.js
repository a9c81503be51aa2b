// A press that follows typing waits until the page has caught up with what was typed.
//
// A box sends its text when it loses the focus, which is at the very start of the press. The page is then
// drawn again under the finger, so the press would be lost, or would act on the old text.

const PRESSABLE = "button, a[href]";
const PATIENCE = 15_000; // ms; a page that gets no answer must not stay dead
const SLIP = 12; // px that a finger may move in a press

let ask = null; // sends a token, which the server returns once it has drawn the whole page
let latest = null; // the last token sent
const waiting = []; // its return ends every wait, also that of an earlier press
let edits = 0; // counts keystrokes
let answered = 0; // and how many of them the page is known to show
let isReplaying = false;
let isHeld = false; // the present press is ours to deliver

const isBox = (element) => element.matches?.("textarea, input:is([type=text], [type=number])");
// A form sends its boxes with its button, and the player and the menus send nothing that is typed.
// Safari opens its file picker only during the press itself.
const EXEMPT = "[data-testid=stForm], .stage .player, [role=combobox], [role=listbox], [data-testid=stFileUploader]";
const isExempt = (element) => element.closest(EXEMPT);

/** Asks for a run of the whole page, and waits until it is drawn. */
export async function caughtUp() {
  const upTo = edits;
  await new Promise((resolve) => setTimeout(resolve)); // the box's own request goes first
  await new Promise((resolve) => {
    waiting.push(resolve);
    ask((latest = `${upTo} ${Date.now()}`));
  });
  answered = Math.max(answered, upTo);
}

const describe = (element) => `${element.ariaLabel} ${element.textContent}`;

async function deliver(target) {
  const [name, hadFocus] = [describe(target), target === document.activeElement];
  await Promise.race([caughtUp(), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  // Streamlit may have replaced the button meanwhile.
  const now = target.isConnected ? target : [...document.querySelectorAll(PRESSABLE)].find((each) => describe(each) === name);
  if (hadFocus) now?.focus();
  isReplaying = true;
  now?.click();
  isReplaying = false;
}

function mustWait({ target }) {
  const pressed = target.closest?.(PRESSABLE);
  return !isReplaying && answered < edits && pressed && !isExempt(pressed) && !pressed.closest(".slider") && pressed;
}

function pressBegan(down) {
  // A press with a modifier key opens a new tab, which a later click could not do.
  const target = down.button === 0 && !(down.ctrlKey || down.metaKey || down.shiftKey) && mustWait(down);
  isHeld = Boolean(target);
  if (!target) return;
  if (isBox(document.activeElement)) document.activeElement.blur(); // a touch would leave the focus there
  const ended = new AbortController();
  const end = (up) => {
    ended.abort();
    const isOnIt = up.pointerType === "mouse" && target.contains(up.target);
    if (up.type === "pointerup" && (isOnIt || Math.hypot(up.x - down.x, up.y - down.y) <= SLIP)) deliver(target);
  };
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, end, { capture: true, signal: ended.signal });
}

function clicked(click) {
  const byKeyboard = click.detail === 0 && mustWait(click);
  if (isReplaying || !(byKeyboard || (isHeld && click.detail > 0))) return;
  isHeld = false;
  click.preventDefault();
  click.stopImmediatePropagation();
  if (byKeyboard) deliver(byKeyboard);
}

addEventListener("input", ({ target }) => (edits += isBox(target) && !isExempt(target) ? 1 : 0), true);
addEventListener("pointerdown", pressBegan, true);
addEventListener("click", clicked, true);

/** `answer` is the last token that the server has returned. */
export function guardPresses(answer, send) {
  ask = send;
  if (answer !== latest) return;
  // The rest of the page arrived before this, and is on the screen by the next frame.
  for (const resolve of waiting.splice(0)) requestAnimationFrame(() => setTimeout(resolve));
}
