// Saves the files that files.py and the scenes offer.

import { address, get } from "./api.js";
import { make } from "./dom.js";

let token = null;
let delivered = null;
let isReplaying = false;

export function offer(href, name) {
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function download(url) {
  const response = await get(url, "application/octet-stream");
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  offer(URL.createObjectURL(await response.blob()), name);
}

/** Keeps the press of a file's button from Streamlit, unless the route fails. */
function pressed(click) {
  const button = click.target.closest?.("[class*=st-key-download-] button");
  if (!button || isReplaying) return;
  click.stopPropagation();
  const [, key] = button.closest("[class*=st-key-download-]").className.match(/st-key-(download-\S+)/);
  download(address(`file/${key}`, { token })).catch(() => {
    isReplaying = true;
    button.click();
    isReplaying = false;
  });
}

export const listenForDownloads = () => addEventListener("click", pressed, true);

/** `file` is one that came with the page. Streamlit repeats it when the theme changes. */
export function takeFiles(pageToken, file) {
  token = pageToken;
  if (!file || file.id === delivered) return;
  delivered = file.id;
  const bytes = Uint8Array.from(atob(file.data), (letter) => letter.charCodeAt(0));
  offer(URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" })), file.name);
}
