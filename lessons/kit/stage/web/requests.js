// Makes sure that what our components tell Streamlit is heard.

const FIRST_WAIT = 2000; // ms; it doubles each time, so a busy server is not made busier
const timers = new Map();
let last = Promise.resolve();

/**
 * Wraps `setTriggerValue` or `setStateValue`, so that each call is a request of its own.
 * Streamlit joins the calls that come before its next timer, and then runs the fragment of only one of them.
 */
export function separately(send) {
  const sendAndWait = (call) => new Promise((resolve) => (send(...call), setTimeout(resolve)));
  return (...call) => (last = last.then(() => sendAndWait(call)).catch(reportError));
}

/**
 * Calls `report` now, and again for as long as it returns true. The next call with this `name` replaces it.
 * Streamlit drops a request when the next one comes, and calls a component again only if its data has changed.
 */
export function insist(name, report, wait = FIRST_WAIT) {
  clearTimeout(timers.get(name));
  if (report()) timers.set(name, setTimeout(insist, wait, name, report, 2 * wait));
}
