// Requests to the service. Addresses are relative, so the page works behind a path prefix.

import { reworded } from "./advice.js";
import { byteSize } from "./words.js";

// A failed request, in words for the user, with what the service's problem document adds.
export class Problem extends Error {
  constructor(message, { status, limit, findings = [], candidates = [] } = {}) {
    super(reworded(message));
    Object.assign(this, { status, limit, findings, candidates });
  }
}

// An int64 past 2^53 would be rounded as a Number.
const keepLargeIntegers = (key, value, context) =>
  Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(context?.source)
    ? BigInt(context.source)
    : value;

async function send(url, options = {}, files = []) {
  let response, content;
  try {
    response = await fetch(url, options);
    content = await response.blob();
  } catch {
    throw new Problem(await whyUnsent(files));
  }
  if (response.ok) return { headers: response.headers, content };
  if (response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    const problem = await asJson({ content });
    throw new Problem(problem.detail, problem);
  }
  const status = `${response.status} ${response.statusText}`.trim();
  throw new Problem(`A server in front of the service answered ${status}.`, { limit: response.status === 413 });
}

// A browser says "Failed to fetch" whatever the cause, even if it could not read the file.
async function whyUnsent(files) {
  for (const file of files) {
    try {
      await file.slice(0, 1).arrayBuffer();
    } catch {
      return `The file ${file.name} has changed on disk since it was opened, or cannot be read. Open it again.`;
    }
  }
  return "The service did not answer. It may have stopped, or the network may be down.";
}

export async function asJson({ content }) {
  const text = await content.text();
  try {
    return JSON.parse(text, keepLargeIntegers);
  } catch {
    throw new Problem("The answer did not come from the service. A proxy may want you to sign in.");
  }
}

export const get = async (url) => asJson(await send(url));

// A browser sends a whole body before it reads a refusal, which could take minutes.
const limits = get("v1/limits").catch(() => ({}));

// Sends the input to a route. Options that are empty or false are left out.
export async function post(verb, { body, folder, name, type, format }, options, signal) {
  const { max_body_bytes: most } = await limits;
  if (body.size > most) {
    const why = `the input has ${byteSize(body.size)}, and this service takes ${byteSize(most)}`;
    throw new Problem(`${why} (TFMODELS_MAX_BODY_BYTES)`, { limit: true });
  }
  const query = Object.entries({ filename: name, from: format, ...options }).filter(([, value]) => value);
  const route = type ? `${verb}/${encodeURIComponent(type)}` : verb;
  // A file's own media type comes from its name, which may mislead.
  const headers = { "Content-Type": "application/octet-stream" };
  const files = body instanceof File ? [body] : folder?.files;
  return send(`v1/${route}?${new URLSearchParams(query)}`, { method: "POST", body, headers, signal }, files);
}
