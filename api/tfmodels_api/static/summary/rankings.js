// Autotuning results: a bar for each config's run time.

import { element, inBatches, note } from "../dom.js";
import { bars } from "../plots/bars.js";
import { byteSize, count, joined, number } from "../words.js";
import { block, foldedTable, shortened, table, tableBlock } from "./blocks.js";

const MOST_BARS = 10;
const FIRST_RANKINGS = 6;
const UNITS = ["ns", "µs", "ms", "s"];

const COLUMNS = [
  ["Instruction", ({ instruction }) => instruction, "name"],
  ["Device", ({ device }) => device, "words"],
  ["Config", ({ config }) => config, "name"],
  ["Run time (ns)", ({ nanoseconds }) => nanoseconds !== null && number(nanoseconds), "number"],
  ["Scratch", (config) => config.scratch_bytes > 0 && byteSize(config.scratch_bytes), "number"],
  ["Failure", ({ failure }) => failure, "words"],
];

function runTimeBars(configs) {
  const longest = Math.max(1, ...configs.map(({ nanoseconds }) => Number(nanoseconds)));
  const power = Math.min(Math.floor(Math.log10(longest) / 3), UNITS.length - 1);
  const rows = configs.map(({ config, instruction, nanoseconds }) => {
    const value = Number(nanoseconds) / 1000 ** power;
    const text = `${Number(value.toPrecision(4))} ${UNITS[power]}`;
    return { name: joined(config, instruction), value, text };
  });
  const valueLabel = `run time (${UNITS[power]})`;
  return bars(rows, { title: "Run time of each config", nameLabel: "config", valueLabel });
}

function rankingView({ instruction, device, configs }) {
  const timed = configs.filter(({ nanoseconds, failure }) => nanoseconds > 0 && !failure);
  const failed = configs.filter(({ failure }) => failure).length;
  const untimed = configs.length - timed.length - failed;
  const facts = joined(
    device,
    count(configs.length, "config"),
    failed && `${number(failed)} failed`,
    untimed && `${number(untimed)} with no run time`,
    timed.length > MOST_BARS && `the ${MOST_BARS} fastest shown`,
  );
  return element(
    "figure",
    {},
    element("figcaption", {}, instruction && element("h4", {}, shortened(instruction)), note(facts)),
    timed.length
      ? [runTimeBars(timed.slice(0, MOST_BARS)), foldedTable("Run times", configs, COLUMNS)]
      : configs.length > 0 && table("Run times", configs, COLUMNS),
  );
}

export function rankingsView(rankings) {
  // One bar for each instruction would compare nothing.
  if (rankings.length > 1 && rankings.every(({ configs }) => configs.length === 1)) {
    const winners = rankings.map(({ configs, ...ranking }) => ({ ...configs[0], ...ranking }));
    return tableBlock("Winners", winners, COLUMNS);
  }
  const list = element("div", {});
  const more = inBatches(list, rankings, FIRST_RANKINGS, rankingView);
  return rankings.length > 0 && block("Run times", list, more);
}
