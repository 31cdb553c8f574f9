// What the order and the slips share: the puzzle, a grid of its cells, running and saving.

import { ask, element, on, seedOf } from "./common.js";

/** @typedef {{order: number[], slips?: number[]}} Design */

/** @type {import("./common.js").PuzzleChoice} */
let puzzle = { kind: "five_clues" };

/** @type {import("./common.js").Setup} */
export let setup = { side: 0, names: [], pins: [], orders: [], slips: [] };

/**
 * Each is called when another puzzle has been chosen.
 * @type {((isNewSize: boolean) => void)[]}
 */
export const followers = [];

export async function choosePuzzle() {
  const { value } = element("puzzle", HTMLSelectElement);
  const choice = Number(value) ? { kind: "generated", side: Number(value), seed: 1 } : { kind: value };
  /** @type {import("./common.js").Setup} */
  const next = await ask("setup", choice);
  const isNewSize = next.side !== setup.side;
  [puzzle, setup] = [choice, next];
  for (const stale of document.querySelectorAll(".result:has(table)")) stale.replaceChildren();
  for (const stale of document.querySelectorAll("pre[id]")) stale.toggleAttribute("hidden", true);
  for (const follow of followers) follow(isNewSize);
}

/**
 * Fills a grid with a button for each cell.
 * @param {HTMLElement} grid
 * @param {(cell: number) => void} pressed
 */
export function buildGrid(grid, pressed) {
  grid.style.setProperty("--side", String(setup.side));
  const buttons = setup.names.map((name, cell) => {
    const button = document.createElement("button");
    button.title = button.ariaLabel = name;
    button.classList.toggle("pinned", setup.pins.includes(cell));
    button.addEventListener("click", () => pressed(cell));
    return button;
  });
  grid.replaceChildren(...buttons);
  return buttons;
}

/**
 * @param {HTMLElement} button
 * @param {number} number
 * @param {number | null} shade from 0 to 1
 */
export function paint(button, number, shade) {
  button.textContent = String(number);
  button.classList.toggle("shaded", shade !== null);
  button.style.setProperty("--shade", String(shade ?? 0));
}

/**
 * Wires a tab's Run and Save.
 * @param {string} tab
 * @param {string} route
 * @param {() => Design} design
 */
export function runAndSave(tab, route, design) {
  on(`${tab}-run`, "click", async () => {
    const [button, result] = [element(`${tab}-run`, HTMLButtonElement), element(`${tab}-result`, HTMLElement)];
    const nodes = Number(element("nodes", HTMLSelectElement).value);
    const request = { puzzle, nodes, seed: seedOf("seed"), ...design() };
    [button.disabled, result.ariaBusy] = [true, "true"];
    try {
      /** @type {{html: string}} */
      const { html } = await ask(route, request);
      if (request.puzzle === puzzle) result.innerHTML = html;
    } finally {
      [button.disabled, result.ariaBusy] = [false, "false"];
    }
  });
  on(`${tab}-save`, "click", async () => {
    /** @type {{name: string, text: string, command: string}} */
    const { name, text, command } = await ask("constants", { puzzle, ...design() });
    const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    Object.assign(element(`${tab}-command`, HTMLElement), { textContent: command, hidden: false });
  });
}

on("puzzle", "change", choosePuzzle);
