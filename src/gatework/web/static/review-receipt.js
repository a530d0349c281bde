// The confirmation of a decision, with what can be done next.

import { t } from "./console.js";

const SHOWN_MS = 8000;
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** The link to the note that an outcome names, as a list of none or one. */
export const noteLink = ({ note }) => (note ? [{ text: t("Open the note", "打开笔记"), href: `/library/note?${new URLSearchParams({ path: note })}` }] : []);

/**
 * Say what happened, in place of the confirmation before. An offer has a `text`, and an `href` or
 * a function to `run`. A `lasting` one says what went wrong, and stays until it is closed or
 * there is news `about` the same item.
 */
export function tell(headline, { about = "", lines = [], offers = [], lasting = false } = {}) {
  const toasts = document.getElementById("toasts");
  for (const old of toasts.querySelectorAll(".receipt")) {
    if (!old.matches(".lasting") || old.dataset.about === about) old.remove();
  }
  const receipt = make("div", { className: `toast receipt${lasting ? " lasting" : ""}` });
  receipt.dataset.about = about;
  const offered = make("div", { className: "row" });
  for (const { text, href, run } of offers) {
    const onclick = () => {
      receipt.remove();
      run();
    };
    offered.append(href ? make("a", { textContent: text, href }) : make("button", { textContent: text, onclick }));
  }
  receipt.append(
    make("b", { textContent: headline }),
    ...lines.filter(Boolean).map((textContent) => make("p", { textContent })),
    offered,
    make("button", { className: "close", textContent: "✕", ariaLabel: t("Close", "关闭"), onclick: () => receipt.remove() }),
  );
  toasts.append(receipt);
  if (toasts.children.length > 3) toasts.firstElementChild.remove();
  const fade = () => (receipt.matches(":hover, :focus-within") ? setTimeout(fade, 1000) : receipt.remove());
  if (!lasting) setTimeout(fade, SHOWN_MS);
}
