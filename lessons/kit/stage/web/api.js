// Asks the routes of server/routes.py, and notices when the server has come back.

// Relative to this script, so that it holds under any path prefix.
const API = new URL("../../api/", import.meta.url);

/** The keys are sorted, so that equal settings have one address in every cache. */
export function address(path, query) {
  const keys = new URLSearchParams(query);
  keys.sort();
  return `${API}${path}?${keys}`;
}

/** Rejects unless the answer is ours. A proxy that blocks the route may send a page of its own with status 200. */
export async function get(url, type, signal) {
  const response = await fetch(url, { signal });
  if (!response.ok || !response.headers.get("Content-Type")?.startsWith(type)) throw new Error(`${url} gave ${response.status}.`);
  return response;
}

/** After a restart, the new server knows nothing of this page until it has run once. */
export function onReconnection(act) {
  const [app, attribute] = [document.querySelector("[data-testid=stApp]"), "data-test-connection-state"];
  new MutationObserver(() => app.getAttribute(attribute) === "CONNECTED" && act()).observe(app, { attributeFilter: [attribute] });
}
