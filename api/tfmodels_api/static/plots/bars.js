// Horizontal bars from zero. They are HTML, not SVG, so that long names fit any width.

import { element } from "../dom.js";
import { scale } from "./scale.js";

// Longer names get a line of their own, since they may differ only near their ends.
const longestBeside = () => (innerWidth < 480 ? 16 : 32);

function placed(property, share, made) {
  made.style[property] = `${share * 100}%`;
  return made;
}

// Each row has a `name`, a `value` and that value as `text`.
export function bars(rows, { title, nameLabel, valueLabel, integers = false }) {
  const longest = Math.max(...rows.map(({ value }) => value));
  const { share, ticks } = scale(0, longest, { intervals: 3, integers });
  const isStacked = rows.some(({ name }) => name.length > longestBeside());
  const span = (className, ...children) => element("span", { className }, children);
  return element(
    "div",
    { className: isStacked ? "bars stacked" : "bars", role: "img", ariaLabel: title },
    span("axis-label name", nameLabel),
    rows.map(({ name, value, text }) => [
      element("span", { className: "name", title: name }, name),
      span("track", placed("width", share(value), span("bar"))),
      span("value", text),
    ]),
    span("ticks", ticks.map((tick) => placed("left", tick.share, span("", tick.label)))),
    span("axis-label under", valueLabel),
  );
}
