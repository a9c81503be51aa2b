// Takes the controls that need the server out of a diagram, for a picture or a page that is saved.

import { make } from "./dom.js";

/** Whether a button only offers a change. Others also tell something, as the chosen option or a row's name does. */
function onlyOffers(button) {
  if (button.ariaPressed === "true") return false;
  return "changes" in button.dataset || (button.ariaPressed === null && !button.children.length && !button.disabled);
}

/** Removes the buttons under `root` that only offer a change. The other buttons and the menus become text. */
export function withoutControls(root) {
  for (const control of root.querySelectorAll("button, select")) {
    const isMenu = control.localName === "select";
    if (!isMenu && onlyOffers(control)) control.remove();
    else {
      const looks = [...control.attributes].filter(({ name }) => /^(class|style|id|data-|aria-pressed)/.test(name));
      const content = isMenu ? [control.selectedOptions[0]?.text ?? ""] : control.childNodes;
      const attributes = Object.fromEntries(looks.map(({ name, value }) => [name, value]));
      control.replaceWith(make(`still-${control.localName}`, attributes, ...content));
    }
  }
  for (const style of root.querySelectorAll("style")) {
    style.textContent = style.textContent.replaceAll(/(?<![\w.#=-])(button|select)(?![\w-])/g, "still-$1");
  }
  for (const element of root.querySelectorAll("[data-click], [data-changes]")) {
    for (const name of ["data-click", "data-changes", "role", "tabindex"]) element.removeAttribute(name);
  }
  return root;
}

/** A scene's JSON with nothing left in it that would ask the server. Links lead to the app at `base`, if there is one. */
export function stillScene(json, base) {
  const still = (html) => {
    const template = make("template");
    template.innerHTML = html;
    for (const link of template.content.querySelectorAll("a[href]")) {
      if (base) link.setAttribute("href", new URL(link.getAttribute("href"), base));
      else link.removeAttribute("href");
    }
    withoutControls(template.content);
    return template.innerHTML;
  };
  const scene = JSON.parse(json);
  scene.caption = still(scene.caption);
  for (const panel of scene.rows.flat()) {
    if ("html" in panel) panel.html = still(panel.html);
    panel.on_click = false;
  }
  return JSON.stringify(scene);
}
