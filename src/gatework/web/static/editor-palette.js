// The list of steps that can be added.

import { page } from "./console.js";

const $ = (id) => document.getElementById(id);
const buttons = () => [...$("offers").querySelectorAll("button")];

function filter() {
  const words = $("filter").value.toLowerCase().split(/\s+/);
  for (const offer of buttons()) {
    offer.hidden = !words.every((word) => offer.textContent.toLowerCase().includes(word));
  }
  for (const group of $("offers").querySelectorAll("section")) {
    group.hidden = !group.querySelector("button:not([hidden])");
  }
  $("no-offers").hidden = !buttons().length || buttons().some((offer) => !offer.hidden);
}

export async function openPalette() {
  $("filter").value = "";
  $("palette").showModal();
  try {
    if (!buttons().length) $("offers").replaceWith((await page("/palette")).getElementById("offers"));
    filter();
  } catch (error) {
    $("offers").firstElementChild.textContent = error.message;
  }
}

/** Call back with the {kind, name} that was picked. */
export function onPick(callback) {
  $("filter").addEventListener("input", filter);
  $("filter").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    // What is named so comes before what only mentions the word.
    const shown = buttons().filter((offer) => !offer.hidden), word = $("filter").value.trim().toLowerCase();
    (shown.find((offer) => offer.firstElementChild.textContent.toLowerCase().includes(word)) ?? shown[0])?.click();
  });
  $("palette").addEventListener("click", ({ target }) => {
    const offer = target.closest("[data-kind]");
    if (!offer) return;
    $("palette").close();
    callback(offer.dataset);
  });
}
