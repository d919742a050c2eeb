// Reads {schema, formData} cases from standard input; prints each form as HTML, and its errors.
import { readFileSync } from "node:fs";
import Form from "@rjsf/core";
import { customizeValidator } from "@rjsf/validator-ajv8";
import Ajv2020 from "ajv/dist/2020.js";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";

const forms = JSON.parse(readFileSync(0, "utf8")).map(({ schema, formData }) => {
  const validator = customizeValidator({ AjvClass: Ajv2020 });
  const html = renderToStaticMarkup(createElement(Form, { schema, formData, validator }));
  return { html, errors: validator.validateFormData(formData, schema).errors };
});
console.log(JSON.stringify(forms));
