// Reads {schema, documents} cases from standard input; prints what zod makes of each document.
import { readFileSync } from "node:fs";
import { z } from "zod";

const results = JSON.parse(readFileSync(0, "utf8")).map(({ schema, documents }) => {
  const imported = z.fromJSONSchema(schema);
  return documents.map((document) => imported.safeParse(document).data ?? null);
});
console.log(JSON.stringify(results));
