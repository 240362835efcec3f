// What lasts in the browser. localStorage belongs to one port, where a cookie would go to every port of the host.

/** What the browser refused to keep, being full or set to keep nothing. It lasts until the page is left. */
const unkept = new Map();

export function recall(name) {
  try {
    return unkept.has(name) ? unkept.get(name) : JSON.parse(localStorage.getItem(`substrindex/${name}`));
  } catch {
    return null;
  }
}

/** Whether it will last. */
export function keep(name, value) {
  try {
    localStorage.setItem(`substrindex/${name}`, JSON.stringify(value));
    unkept.delete(name);
  } catch {
    unkept.set(name, value);
  }
  return !unkept.has(name);
}

/** Calls the listener with the name of whatever another tab keeps. */
export const onKept = (listener) => addEventListener("storage", ({ key }) => listener(key?.replace("substrindex/", "")));

// The token is still in the address, but anything else would be lost.
addEventListener("beforeunload", (event) => [...unkept.keys()].some((name) => name !== "token") && event.preventDefault());
