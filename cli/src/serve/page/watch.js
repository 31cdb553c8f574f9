// The hunt, as the server draws it.

import { ask, attempt, element } from "./common.js";

const EVERY_MS = 2000;
const hunt = element("hunt", HTMLElement);

/** @type {string[]} */
let shown = [];

async function refresh() {
  /** @type {{folder: string, sections: string[]}} */
  const { folder, sections } = await ask("hunt");
  element("folder", HTMLElement).textContent = folder;
  element("waiting", HTMLElement).hidden = sections.length > 0;
  // Only what has changed is replaced, so that a selection or an open table lasts.
  sections.forEach((html, nth) => {
    if (nth >= hunt.children.length) {
      hunt.insertAdjacentHTML("beforeend", html);
    } else if (html !== shown[nth]) {
      const wasOpen = hunt.children[nth].querySelector("details[open]") !== null;
      hunt.children[nth].outerHTML = html;
      hunt.children[nth].querySelector("details")?.toggleAttribute("open", wasOpen);
    }
  });
  [...hunt.children].slice(sections.length).forEach((section) => section.remove());
  shown = sections;
  document.title = hunt.querySelector("h1")?.textContent ?? "eii";
}

/** Keeps the tab fresh while it can be seen, and asks seldom of a hunt that is slow to read. */
export async function watch() {
  const began = performance.now();
  if (!document.hidden && !hunt.closest("[hidden]")) await attempt(refresh);
  setTimeout(watch, Math.min(30_000, Math.max(EVERY_MS, 10 * (performance.now() - began))));
}
