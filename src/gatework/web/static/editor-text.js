// The box with the YAML: its line numbers, its caret and its keys.

export const area = document.getElementById("text");
const numbers = document.getElementById("numbers");
const INDENT = "  ";
let escaped = false;

const rows = () => area.value.split("\n");
const startOf = (line) => rows().slice(0, line - 1).reduce((sum, row) => sum + row.length + 1, 0);
const lineAt = (index) => area.value.slice(0, index).split("\n").length;
export const caretLine = () => lineAt(area.selectionStart);

/** Unlike setting the value, this keeps the browser's undo. */
const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);

/** Number the lines, and colour those of these faults. */
export function number(problems, warnings) {
  const count = rows().length;
  while (numbers.children.length > count) numbers.lastChild.remove();
  for (let line = numbers.children.length + 1; line <= count; line++) {
    numbers.append(Object.assign(document.createElement("div"), { textContent: line }));
  }
  for (const one of numbers.querySelectorAll("[class]")) one.removeAttribute("class");
  for (const { line } of warnings) numbers.children[line - 1]?.setAttribute("class", "warn");
  for (const { line } of problems) numbers.children[line - 1]?.setAttribute("class", "bad");
}

function markLine(line) {
  numbers.querySelector("[data-here]")?.removeAttribute("data-here");
  numbers.children[line - 1]?.setAttribute("data-here", "");
}

/** Scroll to a line and put the caret there, without taking the focus. */
export function showLine(line) {
  // Nothing is selected, so that the next key loses no text.
  const at = startOf(line) + (rows()[line - 1] ?? "").length;
  area.setSelectionRange(at, at);
  area.scrollTo(0, (line - 1) * parseFloat(getComputedStyle(area).lineHeight) - area.clientHeight / 3);
  markLine(caretLine());
}

/** Call back when the user moves the caret to another line. */
export function onLine(callback) {
  for (const kind of ["click", "keyup"]) {
    area.addEventListener(kind, () => {
      if (numbers.children[caretLine() - 1]?.hasAttribute("data-here")) return;
      markLine(caretLine());
      callback();
    });
  }
}

function indent(outward) {
  const { selectionStart: start, selectionEnd: end } = area;
  if (start === end && !outward) return type(INDENT);
  const first = lineAt(start), last = lineAt(Math.max(start, end - 1));
  const old = rows().slice(first - 1, last).join("\n");
  const shifted = outward ? old.replace(/^ {1,2}/gm, "") : old.replace(/^(?=.)/gm, INDENT);
  if (shifted === old) return;
  const from = startOf(first);
  area.setSelectionRange(from, from + old.length);
  type(shifted);
  const caret = Math.max(from, start + shifted.length - old.length);
  if (start === end) area.setSelectionRange(caret, caret);
  else area.setSelectionRange(from, from + shifted.length);
}

area.addEventListener("keydown", (event) => {
  if (area.readOnly || event.isComposing || event.keyCode === 229 || event.key === "Shift") return;
  const leaving = escaped;
  escaped = event.key === "Escape";
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Tab" && !leaving) {
    event.preventDefault();
    indent(event.shiftKey);
  } else if (event.key === "Enter") {
    event.preventDefault();
    const row = area.value.slice(startOf(caretLine()), area.selectionStart);
    type(`\n${row.match(/^ */)[0]}${row.endsWith(":") ? INDENT : ""}`);
  }
});
area.addEventListener("blur", () => (escaped = false));
area.addEventListener("scroll", () => (numbers.scrollTop = area.scrollTop));
