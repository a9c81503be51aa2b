// Calls a component, and copes with its twin from the last run.
//
// When a page's layout changes, Streamlit may mount the old copy of a component once more, and call it after the
// new one. It then removes the old copy, which would leave the new one without its figure, its news or its slider.

import { separately } from "./requests.js";

const calls = new Map(); // element → its name and its last call, the latest last

export function call(component, parts) {
  const { parentElement, setStateValue, setTriggerValue } = parts;
  if (!parentElement.isConnected) return undefined;
  const name = parentElement.closest("[data-testid=stElementContainer]").className.match(/st-key-\S+/)?.[0];
  calls.delete(parentElement);
  calls.set(parentElement, { name, again: () => call(component, parts) });
  const cleanUp = component({ ...parts, setStateValue: separately(setStateValue), setTriggerValue: separately(setTriggerValue) });
  return async () => {
    (await cleanUp)?.();
    if (parentElement.isConnected) return;
    const twins = [...calls].filter(([, each]) => each.name === name);
    calls.delete(parentElement);
    if (twins.at(-1)?.[0] === parentElement) twins.findLast(([element]) => element.isConnected)?.[1].again();
  };
}
