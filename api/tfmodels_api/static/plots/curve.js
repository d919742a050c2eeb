// A line through points, between two labelled axes.

import { svg } from "../dom.js";
import { scale } from "./scale.js";

const [WIDTH, HEIGHT] = [340, 200];
const CHARACTER_WIDTH = 6.5;
const MOST_MARKED = 30;

const longestLabel = ({ ticks }) => Math.max(...ticks.map(({ label }) => label.length));

// `gaps` are the stretches of x whose values are not finite. They are shaded.
export function curve(points, { title, xLabel, yLabel, gaps }) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => Number(point[axis])));
  const allXs = [...xs, ...gaps.flat().map(Number)];
  const xScale = scale(Math.min(...allXs), Math.max(...allXs), { integers: true });
  const yScale = scale(Math.min(...ys), Math.max(...ys));
  const xLabelWidth = longestLabel(xScale) * CHARACTER_WIDTH;
  const left = 24 + longestLabel(yScale) * CHARACTER_WIDTH;
  const [right, top, bottom] = [WIDTH - 4 - xLabelWidth / 2, 8, HEIGHT - 38];
  const x = (share) => left + share * (right - left);
  const y = (share) => bottom - share * (bottom - top);
  const places = xs.map((value, index) => [x(xScale.share(value)), y(yScale.share(ys[index]))]);
  // Labels that would touch are thinned out.
  const stride = Math.ceil(((xLabelWidth + 8) * (xScale.ticks.length - 1)) / (right - left));
  const text = (content, attributes) => svg("text", { "text-anchor": "middle", ...attributes }, content);

  return svg(
    "svg",
    { class: "curve", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    gaps.map((gap) => {
      const [from, to] = gap.map((value) => x(xScale.share(Number(value))));
      return svg("path", { class: "gap", d: `M${from} ${top}H${to}V${bottom}H${from}Z` });
    }),
    yScale.ticks.map(({ share, label }) => [
      svg("path", { class: "grid", d: `M${left} ${y(share)}H${right}` }),
      text(label, { class: "y-tick", x: left - 6, y: y(share), dy: "0.35em", "text-anchor": "end" }),
    ]),
    xScale.ticks.map(({ share, label }, index) => [
      svg("path", { class: "axis", d: `M${x(share)} ${bottom}v4` }),
      index % stride === 0 && text(label, { class: "x-tick", x: x(share), y: bottom + 16 }),
    ]),
    svg("path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` }),
    text(xLabel, { class: "axis-label", x: x(0.5), y: HEIGHT - 5 }),
    text(yLabel, { class: "axis-label", transform: `translate(11 ${y(0.5)}) rotate(-90)` }),
    svg("polyline", { points: places.join(" ") }),
    places.length <= MOST_MARKED && places.map(([cx, cy]) => svg("circle", { cx, cy, r: 2.5 })),
  );
}
