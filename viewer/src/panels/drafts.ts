// Unsaved scenario texts, by the scenario's name, in the browser's storage for this address and port.
// Storage may be full or forbidden. The editor also asks before the page is left, so no text is lost unannounced.

const keyOf = (name: string): string => `covey draft of ${name}`;

export function loadDraft(name: string): string | undefined {
  try {
    return localStorage.getItem(keyOf(name)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Without a text, forgets the draft. */
export function storeDraft(name: string, text: string | undefined): void {
  try {
    if (text === undefined) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), text);
  } catch {
    // See above.
  }
}
