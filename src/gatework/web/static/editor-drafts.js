// Unsaved texts, which this browser keeps through a reload, Back and a change of language.

const PREFIX = "workflow-draft:";

// A browser may refuse storage, or have none left.
function attempt(work, otherwise) {
  try {
    return work();
  } catch {
    return otherwise;
  }
}

/** Return {text, version} or null. The version is that of the file from which it began. */
export const draftOf = (name) => attempt(() => JSON.parse(localStorage.getItem(PREFIX + name)), null);

/** Keep a draft, or with null forget it. Returns whether that worked. */
export const keepDraft = (name, draft) => attempt(() => {
  if (draft) localStorage.setItem(PREFIX + name, JSON.stringify(draft));
  else localStorage.removeItem(PREFIX + name);
  return true;
}, false);

export const draftNames = () => attempt(() =>
  Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length)), []);
