// A link in a box, with a button that copies it.

import { make } from "./dom.js";

export default function copyLink({ parentElement, data }) {
  const box = make("input", { readonly: "", value: data.link, "aria-label": "Link to this page" });
  const onclick = () => {
    box.select();
    // The newer clipboard API is missing on plain http, which is how a laptop serves a room.
    button.textContent = document.execCommand("copy") ? "Copied" : "Copy the selected link";
  };
  const button = make("button", { onclick, "aria-live": "polite" }, "Copy link");
  parentElement.querySelector(".copy")?.remove();
  parentElement.append(make("div", { class: "copy" }, box, button));
}
