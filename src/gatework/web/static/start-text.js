// Telling a text to work on from a request, a link or a path, and the dialog that edits one.

const LINK = /^https?:\/\/\S+$/i;
const LONGEST_REQUEST = 2000;
const dialog = document.getElementById("text-dialog");
const area = document.getElementById("text");

const words = (text) => text.trim().split(/\s+/);
// In UTF-8, so that fewer Chinese characters than letters count as long.
const size = (text) => new Blob([text]).size;

export const linksIn = (text) => (words(text).every((word) => LINK.test(word)) ? words(text) : null);

/** Whether a paste into the main box is too long to be the request itself. */
export function isLong(text) {
  if (text.length > LONGEST_REQUEST) return true;
  const prose = words(text).filter((word) => !LINK.test(word)).join(" ");
  return size(prose) > (text.trim().includes("\n") ? 160 : 300);
}

/** Whether what stands in a file's field is the text itself, and not where to find it. */
export function isProse(typed) {
  const text = typed.trim();
  if (!text || linksIn(text)) return false;
  if (text.includes("\n") || text.length > 260 || text.includes("://")) return true;
  if (/^"?([a-z]:[/\\]|[~.]*[/\\])|\.[a-z]\w{0,9}"?$|[/\\]$/i.test(text)) return false;
  return /[.!?。！？，；]$|[,;] |[。，；]/.test(text) || words(text).length > 4 || (/\p{sc=Han}{13}/u.test(text));
}

/** Resolve to the `text` and the `choice`: "use", "request", or nothing if it was cancelled. */
export function editText(text, { mayBeRequest }) {
  area.value = text;
  dialog.querySelector("[value=request]").hidden = !mayBeRequest || text.length > LONGEST_REQUEST;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => resolve({ choice: area.value.trim() && dialog.returnValue, text: area.value });
    dialog.addEventListener("close", closed, { once: true });
  });
}
