// What is shown is in the address, as "#page?name=value". The browser never sends that part to a server.

export function encode(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => value !== undefined && value !== null));
}

export function href(page, values = {}) {
  const query = String(encode(values));
  return `#${page}${query ? `?${query}` : ""}`;
}

export function current() {
  const [, page, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { page, values: new URLSearchParams(query) };
}

/** The present address with some values changed. Null removes one. */
export function changed(changes) {
  const { page, values } = current();
  const kept = Object.fromEntries([...values.keys()].map((name) => [name, values.getAll(name)]));
  return href(page, { ...kept, ...changes });
}

export const redraw = () => dispatchEvent(new Event("redraw"));

/** Going to where the page is asks again. */
export function go(address) {
  if (new URL(address, location).href === location.href) redraw();
  else location.hash = address;
}

/** Record values in the address, with no new step in the history and nothing drawn again. */
export function remember(changes) {
  history.replaceState(history.state, "", changed(changes));
}
