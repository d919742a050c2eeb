// What a message holds, field by field, and a file's records, a few at a time.

import { $, button, code, disclosure, element, fill, note } from "../dom.js";
import { findingList } from "../result/findings.js";
import { count, number, sentence } from "../words.js";

const PAGE = 5;
// A larger message would be read again only to find that it is too long to show. A graph has
// a summary of its own, so only a very small one is shown as well.
const [LARGEST_MESSAGE, LARGEST_GRAPH] = [100_000, 2000];

let turnTo = null;

function fieldRow({ name, kind, count: total, values, pictures }) {
  const isText = kind === "bytes" || kind === "string";
  const picture = (src) => element("img", { src, alt: `A picture in ${name}` });
  const value = (text) => element("span", { className: "value" }, text || '""');
  const content = [
    isText ? values.map(value) : values.join(", "),
    total === 0 && element("span", { className: "quiet" }, "empty"),
    total > values.length && element("span", { className: "quiet" }, ` … ${count(total, "value")}`),
    pictures.length > 0 && element("div", { className: "pictures" }, pictures.map(picture)),
  ];
  // A long path breaks after a dot or a slash.
  const parts = name.split(/(?<=[./])/).map((part) => [part, element("wbr", {})]);
  const heading = element("th", { scope: "row", title: kind }, code(parts));
  return element("tr", {}, heading, element("td", {}, content));
}

const fieldsTable = (title, { fields, truncated }) => [
  fields.length
    ? element("table", { className: "content", ariaLabel: title }, element("tbody", {}, fields.map(fieldRow)))
    : note("No field is set."),
  truncated && note("It has more fields. Convert it to see them all."),
];

function pageView({ previews, findings }, start) {
  const views = Array.from({ length: PAGE }, (_, index) => {
    const record = start + index;
    const preview = previews.find((each) => each.record === record);
    const faults = findings.filter((each) => each.record === record);
    if (!preview && !faults.length) return null;
    const title = `Record ${record}`;
    const content = preview && fieldsTable(title, preview);
    return element("div", { className: "block" }, element("h3", {}, title), findingList(faults), content);
  });
  // A fault that ends the file is why later records are missing.
  return views.some(Boolean) ? views : [note(`There is no record ${start}.`), findingList(findings)];
}

function showRecords(total, ask) {
  let [start, turn] = [0, 0];
  const page = element("div", { ariaLive: "polite" });
  const field = element("input", { inputMode: "numeric", pattern: "[0-9,]{1,15}", required: true });
  const previous = button("Previous", () => start > 0 && turnTo(Math.max(start - PAGE, 0)));
  const next = button("Next", () => next.ariaDisabled !== "true" && turnTo(start + PAGE));
  function onsubmit(event) {
    event.preventDefault();
    turnTo(Number(field.value.replaceAll(",", "")));
  }
  const label = element("label", { className: "check" }, "Go to record", field);
  const pager = element("form", { className: "row", onsubmit }, label, element("button", {}, "Go"));
  pager.append(element("span", { className: "row end" }, previous, next));
  turnTo = async (record) => {
    const myTurn = ++turn;
    field.value = start = record;
    previous.ariaDisabled = start === 0;
    try {
      // One more than is shown tells whether the file goes on. `total` leaves out damaged records.
      const answer = await ask({ start, count: PAGE + 1 });
      if (myTurn !== turn) return;
      const all = [...answer.previews, ...answer.findings];
      next.ariaDisabled = !all.some((each) => each.record >= start + PAGE);
      fill(page, pageView(answer, start));
    } catch (problem) {
      if (myTurn === turn) fill(page, note(sentence(problem.message)));
    }
  };
  const facts = element("span", { className: "quiet" }, `${number(total)}, numbered from 0`);
  fill($("content"), element("h2", {}, "Records ", facts), pager, page);
  turnTo(0);
}

async function showMessage({ size, features, graphs, rankings }, ask) {
  const hasOwnView = graphs.length > 0 || rankings.length > 0;
  if (!features.length && size > (hasOwnView ? LARGEST_GRAPH : LARGEST_MESSAGE)) return;
  // The summary stands without this, so a failure needs no word.
  const [preview] = (await ask({ count: 1 }).catch(() => ({}))).previews ?? [];
  if (!preview) return;
  const content = () => fieldsTable("Content", preview);
  const isWhole = !preview.truncated && preview.fields.every((each) => each.count === each.values.length);
  if (isWhole) fill($("fields"));
  const isFolded = hasOwnView || $("fields").hasChildNodes();
  fill($("content"), isFolded ? disclosure("Show each field", content) : [element("h2", {}, "Content"), content()]);
}

// `ask` gives the service's answer for the records from `start` on.
export function showContent(summary, ask) {
  if (summary.records !== null) showRecords(summary.records, ask);
  else showMessage(summary, ask);
}

// For a finding or a summary that names a record. It leads nowhere until the records are shown.
export const recordButton = (record, text = `record ${record}`) =>
  button(
    text,
    async () => {
      if (!$("content").querySelector("form")) return;
      await turnTo(record);
      $("content").focus({ preventScroll: true });
      $("content").scrollIntoView({ block: "start" });
    },
    "link record",
  );
