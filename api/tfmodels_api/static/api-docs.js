// A plugin that mends two faults of Swagger UI, for /docs.

// Swagger UI copies a schema into every place that refers to it, which takes many seconds where
// types hold each other. Those types are shown by name, and stand whole under "Schemas".
function withoutCycles(document) {
  const { schemas } = document.components;
  const nameOf = (reference) => reference.split("/").pop();
  const heldBy = (name) =>
    [...JSON.stringify(schemas[name]).matchAll(/"\$ref":"([^"]+)"/g)].map(([, to]) => nameOf(to));
  const recursive = Object.keys(schemas).filter((name) => {
    const reached = new Set(heldBy(name));
    for (const each of reached) heldBy(each).forEach((held) => reached.add(held));
    return reached.has(name);
  });
  return JSON.parse(JSON.stringify(document), (key, value) => {
    const name = value?.$ref && nameOf(value.$ref);
    if (!recursive.includes(name)) return value;
    return { type: "object", title: name, description: value.description ?? "" };
  });
}

function mendSwaggerUi() {
  const updateJsonSpec = (update) => (document) => update(withoutCycles(document));
  // Else the fields of a form are shown as the JSON body, and `{}` is sent.
  const setRequestContentType = (set, system) => (choice) => {
    system.oas3Actions.setRequestBodyValue({ value: undefined, pathMethod: choice.pathMethod });
    return set(choice);
  };
  return {
    statePlugins: {
      spec: { wrapActions: { updateJsonSpec } },
      oas3: { wrapActions: { setRequestContentType } },
    },
  };
}
