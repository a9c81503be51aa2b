// Keeps a student's progress in this browser. progress.py describes the record and checks what we send.

const NAME = "looplab.progress";
const VERSION = 1;
const applied = new Set();
let record = null;

function fresh() {
  const browser = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
  return { version: VERSION, browser: browser.join(""), name: "", experiments: {} };
}

// Storage can be refused, as in some iframes. Progress then lasts until the page is closed.
function load() {
  try {
    const stored = JSON.parse(localStorage.getItem(NAME));
    if (stored?.version > VERSION) return (record ??= { ...fresh(), unsaved: true }); // leave a later release's record whole
    if (stored?.version === VERSION && stored.browser && stored.experiments) record = stored;
  } catch (error) {
    console.warn("Progress could not be read.", error);
  }
  return (record ??= fresh());
}

function save() {
  try {
    if (!record.unsaved) localStorage.setItem(NAME, JSON.stringify(record));
  } catch (error) {
    console.warn("Progress could not be saved.", error);
  }
}

export default function remember({ data, setTriggerValue }) {
  load();
  // Each edit is applied once, on top of what other tabs have saved since.
  for (const { stamp, experiment, fields } of data.edits.filter((edit) => !applied.has(edit.stamp))) {
    applied.add(stamp);
    Object.assign(experiment ? (record.experiments[experiment] ??= {}) : record, fields);
  }
  save();
  if (data.ask) setTriggerValue("record", record);
}
