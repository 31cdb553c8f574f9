// Choosing the depths at which slips open.

import { buildGrid, followers, paint, runAndSave, setup } from "./bench.js";
import { element, offer, on } from "./common.js";
import { sketch } from "./sketch.js";

const orderMenu = element("slips-order", HTMLSelectElement);

/** @type {number[]} */
let opens = [];
/** @type {HTMLElement[]} */
let buttons = [];

function order() {
  return setup.orders[orderMenu.selectedIndex]?.cells ?? sketch();
}

/** @param {number[]} depths */
export function drawSlips(depths = opens) {
  opens = depths.toSorted((a, b) => a - b);
  order().forEach((cell, depth) => {
    const allowed = opens.filter((open) => open <= depth).length;
    paint(buttons[cell], depth, allowed ? allowed / opens.length : null);
    buttons[cell].classList.toggle("marked", opens.includes(depth));
  });
  element("slips-depths", HTMLElement).textContent =
    "A cell's number is its depth, the pieces laid before it. " +
    (opens.length ? `Slips open at ${opens.join(", ")}.` : "No slip opens.");
}

/** @param {number} cell */
function toggle(cell) {
  const depth = order().indexOf(cell);
  drawSlips(opens.includes(depth) ? opens.filter((open) => open !== depth) : [...opens, depth]);
}

on("slips-order", "change", () => drawSlips());
on("slips-preset", "click", () => drawSlips(setup.slips));
on("slips-clear", "click", () => drawSlips([]));
runAndSave("slips", "slips", () => ({ order: order(), slips: opens }));

followers.push((isNewSize) => {
  buttons = buildGrid(element("slips-grid", HTMLElement), toggle);
  offer(orderMenu, [...setup.orders.map(({ name }) => name), "your sketch"], "comb");
  drawSlips(isNewSize ? setup.slips : opens);
});
