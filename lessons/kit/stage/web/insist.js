// Repeats a report that the server has not answered.
//
// Streamlit drops a request when the next one comes, and of several that leave together it answers only one.
// It calls a component again only when the component's data has changed, so nothing else would notice the loss.

const FIRST_WAIT = 2000; // ms; it doubles each time, so a busy server is not made busier
const timers = new Map();

/** Calls `report` now, and again for as long as it returns true. The next call with this `name` replaces it. */
export function insist(name, report, wait = FIRST_WAIT) {
  clearTimeout(timers.get(name));
  if (report()) timers.set(name, setTimeout(insist, wait, name, report, 2 * wait));
}
