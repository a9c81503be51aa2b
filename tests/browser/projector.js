// Measures a page in the presenter's view. It returns a line for each fault.
() => {
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const common = (a, b) => ({
    left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
  });
  const area = ({ left, top, right, bottom }) => Math.max(right - left, 0) * Math.max(bottom - top, 0);
  const seen = (element, box) => {
    for (let above = element.parentElement; above; above = above.parentElement) {
      if (getComputedStyle(above).overflow !== "visible") box = common(box, above.getBoundingClientRect());
    }
    return common(box, screen);
  };

  for (const main of all(".st-key-stage .cell.picked")) {
    const share = area(seen(main, main.getBoundingClientRect())) / area(screen);
    if (share < 0.25) faults.push(`The main panel takes ${Math.round(100 * share)}% of the screen.`);
    for (const markup of main.querySelectorAll(".markup")) {
      if (markup.scrollWidth > markup.clientWidth + 2) faults.push("The main panel must be scrolled sideways.");
    }
  }
  const needed = { "The player": ".st-key-stage .player", Reveal: ".st-key-reveal button", "The question": ".st-key-vote" };
  for (const [name, selector] of Object.entries(needed)) {
    for (const element of all(selector)) {
      const box = element.getBoundingClientRect();
      if (area(seen(element, box)) < 0.99 * area(box)) faults.push(`${name} is not in view.`);
    }
  }

  const texts = [];
  const walker = document.createTreeWalker(document.querySelector("[data-testid=stMain]"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, element] = [walker.currentNode, walker.currentNode.parentElement];
    const style = getComputedStyle(element), words = node.data.replaceAll("\u200b", "").trim();
    const isDrawn = element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && style.color !== "rgba(0, 0, 0, 0)";
    // An exponent or an index is smaller than its line, as in any book, and may stand over its neighbour.
    const isScript = element.closest("sub, sup, .msupsub, .mtight, .katex-mathml, .js-plotly-plot tspan[dy]:not(.line), tspan[baseline-shift]");
    if (!words || !isDrawn || isScript || element.closest("style, title, option, [data-testid=stIconMaterial]")) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    const matrix = element.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(style.fontSize) * Math.hypot(matrix.a, matrix.b);
    const isUpright = Math.abs(matrix.b) < 0.01;
    for (const box of range.getClientRects()) {
      if (area(seen(element, box)) < 4) continue;
      if (size < 15.9) faults.push(`“${words.slice(0, 30)}” has ${size.toFixed(1)} px.`);
      // A line's box is taller than its letters.
      const [middle, half] = [(box.top + box.bottom) / 2, isUpright ? 0.35 * size : box.height / 2];
      const letters = { left: box.left + 1, right: box.right - 1, top: middle - half, bottom: middle + half };
      const isSlanted = !isUpright && Math.abs(matrix.a) > 0.01;
      if (!isSlanted) texts.push({ words: words.slice(0, 30), box: seen(element, letters), formula: element.closest(".katex") });
    }
  }
  texts.forEach((a, index) => {
    for (const b of texts.slice(index + 1)) {
      if (area(common(a.box, b.box)) > 12 && !(a.formula && a.formula === b.formula)) faults.push(`“${a.words}” overlaps “${b.words}”.`);
    }
  });
  return [...new Set(faults)];
}
