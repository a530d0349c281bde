// Put before each of the other scripts, which are bodies of a function of `given`.
const watch = window.gateworkWatch;
const root = document.documentElement;
const style = (element, pseudo) => getComputedStyle(element, pseudo);
const tidy = (text) => text.replace(/\s+/g, " ").trim().toWellFormed();
const excerpt = (text) => tidy(tidy(text).slice(0, 50));
// `words` is the name of a phrase in messages.py, and its fields.
const fault = (kind, where, words, serious = true) => ({ kind, where, words, serious });

function where(element) {
  const steps = [];
  for (let at = element; at; at = at.parentElement) {
    if (at.getAttribute("id")) return [`#${CSS.escape(at.getAttribute("id"))}`, ...steps].join(" > ");
    const twins = [...(at.parentElement?.children ?? [])].filter((one) => one.localName === at.localName);
    const named = at.classList[0] ? `.${CSS.escape(at.classList[0])}` : "";
    steps.unshift(at.localName + named + (twins.length > 1 ? `:nth-of-type(${twins.indexOf(at) + 1})` : ""));
    if (["body", "head"].includes(at.localName)) break;
  }
  return steps.join(" > ");
}

function textNodes(top) {
  const walker = top.ownerDocument.createTreeWalker(top, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.data.trim() && !node.parentElement.closest("script, style, noscript")) nodes.push(node);
  }
  return nodes;
}

function isShown(element) {
  let opacity = 1;
  for (let at = element; at; at = at.parentElement) opacity *= style(at).opacity;
  return opacity > 0.05 && element.checkVisibility({ visibilityProperty: true });
}
