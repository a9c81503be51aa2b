// Starts the stage in saved_page.html, where there is no server to ask.

import { Stage } from "./stage.js";
import { stillScene } from "./still.js";

export function play(json, look, base) {
  Object.assign(document.body.style, { fontFamily: look.font, color: look.ink, background: look.paper });
  const stage = new Stage();
  document.body.prepend(stage.element);
  stage.update(stillScene(json, base), { ...look, size: 16 });
}
