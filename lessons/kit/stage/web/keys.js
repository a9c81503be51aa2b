// Keys that press a button wherever the focus is, unless something is being typed.

// Each names the Streamlit keys of its buttons. The first that is on the page is pressed.
const NEXT = ["next-step", "next-experiment"];
const BUTTONS = { n: NEXT, pagedown: NEXT, b: ["previous-step"], pageup: ["previous-step"], a: ["reveal"] };
const TYPED_IN = "textarea, select, input:not([type=range], [type=radio], [type=checkbox]), [role=dialog]";

const isPresenting = () => getComputedStyle(document.documentElement).getPropertyValue("--presenting") !== "";

addEventListener(
  "keydown",
  (event) => {
    const key = event.key?.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest?.(TYPED_IN)) return;
    // A presenter's remote control sends the page keys. For everyone else they scroll.
    if (!Object.hasOwn(BUTTONS, key) || (key.startsWith("page") && !isPresenting())) return;
    const button = BUTTONS[key].map((name) => document.querySelector(`.st-key-${name} button`)).find(Boolean);
    if (!button) return;
    event.preventDefault();
    button.click();
  },
  true,
);
