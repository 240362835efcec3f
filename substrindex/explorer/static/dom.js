// Builds elements. A string only ever becomes a text node, so corpus text cannot act as markup.

/** `h("a.phrase", {href}, child, ...)`. Names that start with "on" are listeners, and with "--" CSS variables. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== undefined && child !== null && child !== false) element.append(child);
  }
  return element;
}

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun, plural = `${noun}s`) => `${number(count)}\u00a0${count === 1 ? noun : plural}`;

/** Line breaks and controls as their printed signs, with no direction override left to reorder the page. */
export const printable = (text) =>
  text
    .replaceAll("\n", "↵")
    .replace(/[\0-\x1f]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)))
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "�");

/** As `printable`, and spaces at the edges show too. */
export const visible = (text) => printable(text).replace(/^\s+|\s+$/g, (spaces) => "␣".repeat(spaces.length));

/** As `visible`, cut to so many characters with a sign that it was. */
export function shortened(text, longest) {
  const characters = [...visible(text)];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : characters.join("");
}

/** Whether the key belongs to an input method. Safari ends the composition before it sends the Enter that did so. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** The key, if it may act as a shortcut. On a Korean or Thai layout it is the Latin letter in the same place. */
export function letterOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches?.("input, textarea")) return undefined;
  if (/^[ -~]+$/.test(event.key) && event.key !== "Process") return event.key.length > 1 ? event.key : event.key.toLowerCase();
  return event.code.match(/^Key(.)$/)?.[1].toLowerCase();
}
