// The page's styles and fonts as CSS that stands alone, for whatever is saved from it.

/** The rules that hold now. A picture has a viewport of its own, so nothing may depend on that. */
function rulesInForce(rules) {
  return [...rules].flatMap((rule) => {
    if (!(rule instanceof CSSMediaRule)) return [rule];
    return matchMedia(rule.conditionText).matches ? rulesInForce(rule.cssRules) : [];
  });
}

const inPixels = (css) =>
  css.replaceAll(/\b([\d.]+)[sdl]?v([wh])\b/g, (_, size, axis) => `${(size * (axis === "w" ? innerWidth : innerHeight)) / 100}px`);

/** A font's rule with its file inside, if the page uses it. In another font, the text would not fit its boxes. */
async function embedded({ style, cssText, parentStyleSheet }) {
  const unquoted = (name) => name.replaceAll('"', "");
  const isIt = (face) => face.status === "loaded" && unquoted(face.family) === unquoted(style.getPropertyValue("font-family"));
  const file = cssText.match(/url\("(.*?)"\)/)?.[1];
  if (!file || ![...document.fonts].some(isIt)) return "";
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetch(new URL(file, parentStyleSheet.href ?? document.baseURI))).blob());
  await new Promise((done) => reader.addEventListener("load", done));
  return cssText.replace(file, reader.result);
}

function pageRules() {
  const ours = [...document.styleSheets].filter(({ href }) => !href || href.startsWith(location.origin));
  return rulesInForce(ours.flatMap(({ cssRules }) => [...cssRules]));
}

const isFont = (rule) => rule instanceof CSSFontFaceRule;

export const pageFonts = async () => (await Promise.all(pageRules().filter(isFont).map(embedded))).join("");

export const pageStyles = () => pageRules().map((rule) => (isFont(rule) ? "" : inPixels(rule.cssText))).join("");
