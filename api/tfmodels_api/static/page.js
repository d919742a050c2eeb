// Starts the page. Each module attaches its own listeners.

import "./input/editor.js";
import "./input/opening.js";
import "./result/judging.js";
import { $, element, fill } from "./dom.js";
import { updateControls } from "./input/controls.js";
import { restoreDraft } from "./input/draft.js";
import { setFormats } from "./result/conversion.js";
import { get } from "./service.js";

const options = (values) => values.map((value) => element("option", { value }, value));

restoreDraft();
try {
  const [{ types }, { formats }, { targets }] = await Promise.all(
    ["v1/types", "v1/formats", "v1/targets"].map(get),
  );
  $("types").append(...options(types.map(({ name }) => name)));
  $("from").append(...options(formats.filter(({ readable }) => readable).map(({ name }) => name)));
  $("target").append(...options(targets.toReversed()));
  updateControls(); // A draft's format and target had no options until now.
  setFormats(formats);
} catch (problem) {
  fill($("notice"), `The lists of types, formats and releases did not load. ${problem.message}`);
}
