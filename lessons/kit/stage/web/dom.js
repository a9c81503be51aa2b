// Small helpers for building the page. Text always goes in as text.

export const TYPED_IN = "textarea, select, input:not([type=range], [type=radio], [type=checkbox]), [role=dialog]";

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** Keeps the text node, since a new one makes the browser style much of the page again. */
export function setText(element, text) {
  if (!element.firstChild) element.append(text);
  else if (element.firstChild.data !== text) element.firstChild.data = text;
}

/** A value as text. `form` is ".3g", ".2f", ".0%" or ",", as in Python. */
export function format(value, form = ".3g") {
  if (typeof value !== "number") return String(value ?? "");
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "∞" : "−∞";
  if (form === ",") return value.toLocaleString("en-US");
  const digits = Number(form.slice(1, -1));
  const size = Math.abs(value);
  let text;
  if (form.endsWith("%")) text = `${(100 * value).toFixed(digits)}%`;
  else if (size >= 1e6 || (form.endsWith("g") && size > 0 && size < 1e-4)) {
    text = value.toExponential(Math.max(digits - 1, 0)).replace(/\.?0*e\+?/, "e");
  } else if (form.endsWith("f")) text = value.toFixed(digits);
  else text = String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
  return text.replace(/^-(?=[0.%]+$)/, "").replaceAll("-", "−");
}
