// A Plotly figure as a picture. Away from the page's tables and headings, it needs a legend of its own.

const LEGEND_ROOM = 44; // px
const isLine = (trace) => (trace.mode ?? "lines").includes("lines") && trace.line?.color;
const isListed = (trace) => Boolean(trace.name) && (trace.showlegend !== false || trace.meta === "trail");

/** Lists a chart's unlisted lines, if the stage's other charts have one name for each of their colours. */
function withBorrowedNames(data, others) {
  const named = others.filter((trace) => isListed(trace) && isLine(trace));
  const namesOf = (colour) => [...new Set(named.filter(({ line }) => line.color === colour).map(({ name }) => name))];
  const isWanted = (trace) => isLine(trace) && !isListed(trace);
  const colours = new Set(data.filter(isWanted).map(({ line }) => line.color));
  if (colours.size < 2 || [...colours].some((colour) => namesOf(colour).length !== 1)) return data;
  const isFirst = (trace) => isWanted(trace) && colours.delete(trace.line.color);
  return data.map((trace) => (isFirst(trace) ? { ...trace, name: namesOf(trace.line.color)[0], showlegend: true } : trace));
}

/** The figure as it stands, as the text of an SVG and its size. `font` is one that the picture's viewer will have. */
export async function chartPicture(panel, stage, font) {
  const figure = panel.figure();
  const others = stage.panels.flatMap((other) => (other.graph && other !== panel ? other.figure().data : []));
  const data = withBorrowedNames(figure.data, others).map((trace) => ({ ...trace, showlegend: isListed(trace) }));
  const showlegend = data.filter(isListed).length > 1 || Boolean(figure.layout.showlegend);
  const layout = { ...figure.layout, showlegend, font: { ...figure.layout.font, family: font } };
  const width = Math.max(layout.width, 560);
  const height = Math.max(layout.height, 280) + (showlegend ? LEGEND_ROOM : 0);
  const svg = await Plotly.toImage({ data, layout }, { format: "svg", width, height, scale: 1, imageDataOnly: true });
  return { svg, width, height };
}
