// Reads {schema, documents} cases from standard input; prints strict Ajv's verdicts on each.
import { readFileSync } from "node:fs";
import Ajv2020 from "ajv/dist/2020.js";

const verdicts = JSON.parse(readFileSync(0, "utf8")).map(({ schema, documents }) => {
  const ajv = new Ajv2020({ strict: true, inlineRefs: false, code: { optimize: false } });
  const validate = ajv.compile(schema);
  return documents.map((document) => validate(document));
});
console.log(JSON.stringify(verdicts));
