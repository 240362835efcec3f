// Calls the server.

import { encode } from "./state.js";

const address = new URL(location);
if (address.searchParams.has("token")) localStorage.setItem("token", address.searchParams.get("token"));
history.replaceState(history.state, "", address.pathname + address.hash);

export async function ask(call, values = {}) {
  let response;
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}` };
  try {
    response = await fetch(`api/${call}`, { method: "POST", headers, body: encode(values) });
  } catch {
    throw new Error("The server does not answer; start `substrindex serve` again.");
  }
  const answer = await response.json().catch(() => ({ error: `The server failed (${response.status}).` }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** What is being explored: `index` (as `substrindex info` describes it, or null), `verbs` and `limits`. */
export const served = await ask("info");

export const views = Object.keys(served.index?.views ?? {});

export const clustersIn = (view) => served.index.views[view].clusters;
