// Calls every route through the types that openapi-typescript makes of our document.
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

declare const process: { argv: string[] };
const [baseUrl, model] = process.argv.slice(2);
const client = createClient<paths>({ baseUrl });
const called: string[] = [];
client.use({ onRequest: ({ schemaPath }) => void called.push(schemaPath) });

function ok<T>({ data, error }: { data?: T; error?: components["schemas"]["ProblemDocument"] }): T {
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

const graph = { node: [{ name: "a", op: "NoOp", input: ["^missing"] }] };
const any = { body: graph, params: { path: { type: "GraphDef" } } };
const kernel: components["schemas"]["KernelDef"] = { op: "Relu", deviceType: "GPU" };
// @ts-expect-error: a typed body refuses a misspelt field.
const misspelt: components["schemas"]["KernelDef"] = { deviceTyp: "GPU" };
const bytes = Uint8Array.from(atob(model), (character) => character.charCodeAt(0));
const form = new FormData();
form.set("file", new Blob([bytes]), "saved_model.pb");

for (const verb of ["validate", "convert"] as const) {
  ok(await client.POST(`/v1/${verb}/tensorflow.KernelDef`, { body: kernel }));
  ok(await client.POST(`/v1/${verb}/tensorflow.DeviceLocality`, { body: { busId: 1 } }));
  ok(await client.POST(`/v1/${verb}/tensorflow.eager.QueueItem`, { body: { handleToDecref: { opId: "7" } } }));
  ok(await client.POST(`/v1/${verb}/xla.AutotuningLog`, { body: { devicePciBusId: "0" } }));
  ok(await client.POST(`/v1/${verb}/org.platanios.tensorflow.proto.AutotuningLog`, { body: { results: [] } }));
  ok(await client.POST(`/v1/${verb}/org.nd4j.ir.ArgDescriptor`, { body: { name: "axis" } }));
}
const text = { params: { query: { to: "text" } }, parseAs: "text" } as const;
const answers = {
  rule: ok(await client.POST("/v1/validate/{type}", any)).findings[0].rule,
  recognised: ok(await client.POST("/v1/validate", { body: graph })).type,
  json: ok(await client.POST("/v1/convert/{type}", any)),
  text: ok(await client.POST("/v1/convert", { body: kernel, ...text })),
  nodes: ok(await client.POST("/v1/inspect/{type}", any)).graphs[0].nodes,
  uploaded: ok(await client.POST("/v1/inspect", { bodySerializer: () => form, body: {} })).type,
  contract: ok(await client.POST("/v1/contract", { bodySerializer: () => bytes, body: "" })).title,
  firstType: ok(await client.GET("/v1/types")).types[0].name,
  firstFormat: ok(await client.GET("/v1/formats")).formats[0].name,
  firstTarget: ok(await client.GET("/v1/targets")).targets[0],
  largestBody: ok(await client.GET("/v1/limits")).max_body_bytes,
  isIndexed: "tensorflow.KernelDef" in ok(await client.GET("/v1/schemas")),
  schema: ok(await client.GET("/v1/schemas/{type}", { params: { path: { type: "KernelDef" }, query: { mode: "plain" } } })).$id,
  health: ok(await client.GET("/healthz")).status,
  refusal: (await client.POST("/v1/convert/tensorflow.KernelDef", { body: misspelt })).error?.status,
};
console.log(JSON.stringify({ called, answers }));
