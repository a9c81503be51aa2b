// A Plotly figure as a picture. Away from the page's tables and headings, it needs a legend of its own.

const LEGEND_ROOM = 44; // px
const isLine = (trace) => trace.mode?.includes("lines") && trace.line?.color;
const isListed = (trace) => Boolean(trace.name) && trace.showlegend !== false;
const stroke = ({ line }) => `${line.color} ${line.dash ?? "solid"}`;

/** Nameless lines under the names that they have in the stage's other charts, if all of them are named there. */
function withBorrowedNames(data, others) {
  const names = new Map(others.filter((each) => isListed(each) && isLine(each)).map((each) => [stroke(each), each.name]));
  const lines = data.filter(isLine);
  const strokes = new Set(lines.map(stroke));
  if (data.some(isListed) || strokes.size < 2 || lines.some((each) => !names.has(stroke(each)))) return data;
  const isFirst = (trace) => isLine(trace) && strokes.delete(stroke(trace));
  return data.map((trace) => (isFirst(trace) ? { ...trace, name: names.get(stroke(trace)), showlegend: true } : trace));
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
