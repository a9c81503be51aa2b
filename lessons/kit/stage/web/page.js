// What every page does in the browser, apart from its stage and its sliders.

import "./keys.js";
import { guardPresses } from "./presses.js";

let place = null;

export default function page({ data, parentElement, setTriggerValue }) {
  guardPresses(data.answer, (token) => setTriggerValue("asked", token));
  // A new step or experiment is read from its top.
  if (place !== null && place !== data.place) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  place = data.place;
  parentElement.dataset.guarded = true;
}
