// What the other modules share about the page on show.

/** Fires on the document when a link is followed or a form is sent. */
export const VISITING = "berth:visiting";
/** Fires on the document when that is over, whether or not it brought a page. */
export const VISITED = "berth:visited";
/** Fires on the document after the stream has changed part of the page. */
export const UPDATED = "berth:updated";

/**
 * Returns an element that the shell always has.
 * @param {string} id
 * @returns {HTMLElement}
 */
export function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @param {string} html from Berth's own server
 * @returns {DocumentFragment}
 */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * Has a screen reader say the text when it next falls silent.
 * @param {string} text
 */
export function announce(text) {
  part("announcer").textContent = text;
}

/** Puts focus where a page begins, as loading it would. */
export function focusHeading() {
  part("main").querySelector("h1")?.focus({ preventScroll: true });
}

/** @param {"live" | "reconnecting" | "ended"} state */
export function showConnection(state) {
  const { dataset } = document.documentElement;
  if (dataset.connection === state) return;
  const before = dataset.connection;
  dataset.connection = state;
  if (state === "reconnecting") announce("Connection lost. Reconnecting.");
  if (state === "live" && before === "reconnecting") announce("Connected again.");
}
