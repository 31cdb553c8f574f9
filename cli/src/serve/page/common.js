// What all tabs use: the document, the server, and one place for errors.

/**
 * @typedef {{kind: string, side?: number, seed?: number}} PuzzleChoice
 * @typedef {{name: string, cells: number[]}} Order
 * @typedef {{side: number, names: string[], pins: number[], orders: Order[], slips: number[]}} Setup
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * Asks the server, with a POST if there is a body.
 * @template T
 * @param {string} name
 * @param {object} [body]
 * @returns {Promise<T>}
 */
export async function ask(name, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${name}`, body && post).catch(() => {
    throw new Error("The server does not answer. Is eii serve still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Runs an action, and shows its error if it has one.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  const banner = element("error", HTMLElement);
  try {
    await action();
    banner.hidden = true;
  } catch (error) {
    banner.textContent = error instanceof Error ? error.message : String(error);
    banner.hidden = false;
  }
}

/**
 * @param {string} id
 * @param {string} event
 * @param {() => unknown} action
 */
export function on(id, event, action) {
  element(id, HTMLElement).addEventListener(event, () => attempt(action));
}

/** @param {string} id */
export function seedOf(id) {
  const input = element(id, HTMLInputElement);
  if (!input.validity.valid) throw new Error(`Give a whole number from ${input.min} to ${input.max}.`);
  return input.valueAsNumber;
}

/**
 * Fills a menu, and keeps its choice if that is still on offer.
 * @param {HTMLSelectElement} menu
 * @param {string[]} names
 * @param {string} [usual]
 */
export function offer(menu, names, usual) {
  const chosen = menu.value || usual;
  menu.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}
