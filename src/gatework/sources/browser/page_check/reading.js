// Gathers whatever a visitor or a crawler could read, block by block, and every address.
// `given` holds the page's `source`, and its SVG files as `drawings`.
const ATTRIBUTES = ["alt", "title", "placeholder", "label", "aria-label", "aria-description",
  "aria-roledescription", "aria-valuetext"];
const INLINE = /^(a|abbr|b|bdi|cite|code|data|del|em|i|ins|kbd|mark|q|s|small|span|strong|sub|sup|time|tspan|u|wbr)$/;
const NOT_PROSE = /viewport|color|robots|referrer|generator|format-detection|^(og|twitter):(type|card|locale|url|image(:(width|height|type))?)$/;
const texts = new Map();
const parse = (text, type = "text/html") => new DOMParser().parseFromString(text, type).documentElement;

function add(text, place, tag) {
  const found = { text: tidy(text), where: place, tag };
  if (found.text) texts.set(JSON.stringify(found), found);
}

function addData(value, place) {
  if (typeof value !== "object") return add(String(value), place, "json-ld");
  for (const [key, part] of Object.entries(value ?? {})) {
    if (!["@context", "@type", "@id"].includes(key)) addData(part, place);
  }
}

function addGenerated(element, place) {
  for (const pseudo of ["::before", "::after", "::marker"]) {
    const content = style(element, pseudo).content.replace(/url\("(?:[^"\\]|\\.)*"\)/g, "");
    const strings = [...content.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map((match) => match[1]);
    const text = strings.join("").replace(/\\[0-9a-f]{1,6} ?/g, " ").replace(/\\(.)/g, "$1");
    if (/[\p{L}\p{N}]/u.test(text)) add(text, place, pseudo);
  }
}

function addBeside(element, place) {
  const name = element.localName;
  for (const attribute of ATTRIBUTES) add(element.getAttribute(attribute) ?? "", place, attribute);
  if (name === "input" && !/checkbox|radio/.test(element.type)) add(element.value, place, "value");
  if (name === "meta") {
    const key = ["name", "property", "itemprop"].map((one) => element.getAttribute(one)).find(Boolean);
    if (key && !NOT_PROSE.test(key)) add(element.getAttribute("content") ?? "", place, "meta");
  }
  if (name === "script" && element.type === "application/ld+json") {
    try {
      addData(JSON.parse(element.textContent), place);
    } catch {
      add(element.textContent, place, "json-ld");
    }
  }
  if (element.ownerDocument === document) addGenerated(element, place);
}

// Returns the element's text if it flows in its parent's line. A block's own text is added.
function read(element, file = "") {
  const name = element.localName;
  const place = file || where(element);
  addBeside(element, place);
  if (name === "script" || name === "style") return "";
  if (name === "br") return " ";
  const inner = name === "noscript" && !element.children.length
    ? parse(`<body>${element.textContent}`) : element.contentDocument?.documentElement;
  if (inner) return read(inner, place) + " ";
  const children = [...(element.shadowRoot?.childNodes ?? []),
    ...(name === "template" ? element.content ?? element : element).childNodes];
  const text = children
    .map((node) => (node.nodeType === 3 ? node.data : node.nodeType === 1 ? read(node, file) : ""))
    .join("");
  const { display, marginLeft, marginRight, paddingLeft } = style(element);
  const flows = element.namespaceURI === root.namespaceURI && display && display !== "none"
    ? /^(inline|ruby)/.test(display) : INLINE.test(name);
  if (flows && element.parentElement && !/^(h\d|p|li|dt|dd|noscript|template)$/.test(name)) {
    const apart = text.length > 1 && [marginLeft, marginRight, paddingLeft].some((one) => parseFloat(one) > 0);
    return apart ? ` ${text} ` : text;
  }
  add(text, place, name);
  return " ";
}

read(root);
// Timers are rung early, for text that would come later. What stays only briefly is passed over.
for (let round = 0, reads = 0; round < 300 && reads < 12 && watch.timers.size; round++) {
  const due = [...watch.timers.values()];
  if (due.some((timer) => timer.delay >= 300) && ++reads) read(root);
  for (const timer of due) {
    try {
      timer.run();
    } catch (error) {
      reportError(error);
    }
  }
  await null;
  if (!watch.timers.size) read(root);
}
// A crawler that runs no script reads what a script has since replaced.
const squeezed = (text) => text.replace(/\s/g, "");
const live = squeezed(root.textContent);
for (const node of textNodes(parse(given.source))) {
  if (/\p{L}/u.test(node.data) && !live.includes(squeezed(node.data))) {
    add(node.data, where(node.parentElement), node.parentElement.localName);
  }
}
for (const [path, drawing] of Object.entries(given.drawings)) read(parse(drawing), path);
for (const text of watch.painted) add(text, "canvas", "canvas");

const all = (selector) => [...document.querySelectorAll(selector)];
const address = (text) => (URL.canParse(text, document.baseURI) ? new URL(text, document.baseURI).href : "");
function link(element) {
  const written = element.getAttribute("href");
  const url = address(written);
  let id = url.split("#")[1] ?? "";
  try {
    id = decodeURIComponent(id);
  } catch {
    // Not an escape, so it stands as written.
  }
  const anchored = Boolean(document.getElementById(id) || document.getElementsByName(id).length);
  return { written, url, anchored, where: where(element) };
}
return {
  texts: [...texts.values()],
  links: all("a[href], area[href]").map(link),
  // Addresses that a browser may use later, or without a request that can be seen.
  loads: [
    ...all("link[rel*=preconnect], link[rel*=prefetch], link[rel*=icon]").map((one) => one.href),
    ...all("[src]").map((one) => address(one.getAttribute("src"))),
    ...all("form[action]").map((one) => address(one.getAttribute("action"))),
  ],
  undrawn: [...document.images]
    .filter((image) => image.complete && !image.naturalWidth)
    .map((image) => ({ url: image.currentSrc || image.src, where: where(image) })),
};
