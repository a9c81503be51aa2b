// Keeps one named text in this browser for the server. browser_store.py describes the exchange.

import { insist } from "./requests.js";

const refused = new Map(); // what storage would not take, as in some iframes. It lasts until the page is closed.
const checks = new Map();

function read(name) {
  try {
    if (!refused.has(name)) return localStorage.getItem(name);
  } catch {
    refused.set(name, null);
  }
  return refused.get(name);
}

function write(name, text) {
  try {
    localStorage.setItem(name, text);
    refused.delete(name);
  } catch {
    refused.set(name, text);
  }
}

// Another tab has written.
addEventListener("storage", ({ key }) => checks.get(key)?.());

export default function remember({ data, parentElement, setTriggerValue }) {
  const { name, heard, known, wanted, blocked } = data;
  const exchange = () => {
    if (!parentElement.isConnected) return false;
    if (heard && wanted !== null && read(name) === known) write(name, wanted);
    const text = read(name);
    const isNews = !heard || text !== (wanted ?? known) || blocked !== refused.has(name);
    if (isNews) setTriggerValue("stored", { text, blocked: refused.has(name) });
    return isNews;
  };
  checks.set(name, () => insist(name, exchange));
  insist(name, exchange);
}
