// Calls the server. Every request goes through `send`.

import { h } from "./dom.js";
import { encode, redraw } from "./state.js";
import { keep, onKept, recall } from "./storage.js";
import { Refusal, calm, tryAgain, warn } from "./warning.js";

const PATIENCE_MS = 4000;
const SLOW = "The server is taking long to answer. The page is still waiting for it.";
const GONE = "The server does not answer. Your decisions are kept; run “substrindex serve” again.";
const LOCKED = "Open the address that “substrindex serve” printed: it holds the token, which is new at each start.";
/** What the page calls the parameters that the server's messages begin with. */
const LABELS = {
  q: "The search",
  text: "The text",
  min_length: "Least length",
  min_count: "Least count",
  "--where": "The filter",
  "--window": "The window",
  start: "The line",
};
/** The library's remedies speak of the command line. */
const REMEDIES = { "repeat --where for each condition": "add a filter for each", "repeat --where": "add two filters" };

/** The calls that found the server gone. Another call's answer leaves their places empty, so it keeps the warning. */
const unanswered = new Set();
let overdue = 0;
let explored;

function refusal(message) {
  let worded = message.replace(/^[-\w]+(?= )/, (name) => LABELS[name] ?? name[0].toUpperCase() + name.slice(1));
  for (const [theirs, ours] of Object.entries(REMEDIES)) worded = worded.replace(theirs, ours);
  return new Refusal(`${worded}.`);
}

/** `upload` is a file or a string. With one, the values go in the address. */
async function send(call, values, { upload, read = "json", token = recall("token") } = {}) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (upload) headers["Content-Type"] = "application/octet-stream";
  const address = upload ? `api/${call}?${encode(values)}` : `api/${call}`;
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    overdue++;
    warn(SLOW, redraw);
  }, PATIENCE_MS);
  let response, answer;
  try {
    response = await fetch(address, { method: "POST", headers, body: upload ?? encode(values) });
    answer = await (response.ok ? response[read]() : response.json().catch(() => ({})));
  } catch {
    unanswered.add(call);
    throw new Error(GONE);
  } finally {
    clearTimeout(timer);
    if (isOverdue && !--overdue) calm(SLOW);
  }
  if (response.status === 401) throw new Error(LOCKED);
  const files = response.headers.get("Explored");
  explored ??= files;
  // The server came back with other files, whose rows must not get these files' decisions.
  if (files && files !== explored) await new Promise(() => location.reload());
  if (unanswered.delete(call)) calm(GONE);
  calm(LOCKED);
  if (!response.ok) throw answer.error ? refusal(answer.error) : new Error(`The server failed (${response.status}).`);
  return answer;
}

export const ask = (call, values = {}, upload = undefined) => send(call, values, { upload });

export async function download(name, call, values, upload) {
  const href = URL.createObjectURL(await send(call, values, { upload, read: "blob" }));
  h("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The address's token is kept only if it works, so an old bookmark does not displace a good one. */
async function connect() {
  const token = new URLSearchParams(location.search).get("token");
  const info = token && (await send("info", {}, { token }).catch(() => null));
  if (info && keep("token", token)) history.replaceState(history.state, "", location.pathname + location.hash);
  return info || ask("info").catch((error) => new Promise((retry) => warn(error.message, retry)).then(connect));
}

// Opening a restarted server's address in another tab mends this one too.
onKept((name) => name === "token" && tryAgain());

/** What is being explored: `index` (as `substrindex info` describes it, or null), `verbs`, `reviews` and `limits`. */
export const served = await connect();

/** A model has no text, and the page leaves out what would be read from it. */
export const hasText = served.index?.model === false;

export const views = Object.keys(served.index?.views ?? {});

export const clustersIn = (view) => served.index.views[view].clusters;
