// A note saves itself. What the server hasn't got is kept in the tab, so a lock-out loses nothing.
const form = document.getElementById("note");
const status = document.getElementById("saving");
const KEY = `note-${form.dataset.note}`;
const FIELDS = ["format", "shared", "observed", "assessment", "plan"];
const AUTOSAVE_MS = 800;
const RETRY_MS = 5000;
// Aside turned these words down. Any other error may be a proxy's, or about the sign-in.
const TURNED_DOWN = [400, 413, 500];
let timeout, saving;
// A save with no reply may have landed. It is sent again as it was, which finds out, before any other.
let unanswered;

const typed = () => JSON.stringify(Object.fromEntries(FIELDS.map((name) => [name, form.elements[name].value])));

function say(state, sentence = status.dataset[state]) {
  status.textContent = sentence;
  status.className = state === "failed" ? "problem" : "hint";
}

// Not put off by more typing, so that someone who never pauses is saved too.
function later(ms) {
  timeout ??= setTimeout(async () => {
    await saving;
    timeout = null;
    saving = save();
  }, ms);
}

async function save() {
  const { sent, body } = (unanswered ??= { sent: typed(), body: new FormData(form) });
  keep();
  // Signing in again, in any tab, changes the token.
  const token = document.cookie.match(/aside_csrf=(\w+)/)?.[1];
  if (token) body.set("csrfmiddlewaretoken", (form.elements.csrfmiddlewaretoken.value = token));
  try {
    const response = await fetch(form.dataset.url, { method: "POST", body, redirect: "error" });
    if (TURNED_DOWN.includes(response.status)) {
      unanswered = null;
      return sent === typed() ? say("failed") : changed();
    }
    const { revision, preview, error } = await response.json();
    unanswered = null;
    if (error) return say("failed", error);
    form.elements.revision.value = revision;
    form.elements.shared_was.value = JSON.parse(sent).shared;
    redraw(preview);
    if (sent !== typed()) return changed();
    sessionStorage.removeItem(KEY);
    say("saved");
  } catch {
    say("failed");
    later(RETRY_MS);
  }
}

// An answer about a name may have been ticked since this was drawn, and its own save is to come.
function redraw(html) {
  const preview = document.getElementById("preview");
  const ticked = [...preview.querySelectorAll(":checked")].filter((each) => !each.defaultChecked);
  const focused = preview.contains(document.activeElement) && document.activeElement.id;
  preview.innerHTML = html;
  for (const { id } of ticked) if (form.elements[id]) form.elements[id].checked = true;
  if (focused) document.getElementById(focused)?.focus();
}

function keep() {
  sessionStorage.setItem(KEY, JSON.stringify({ fields: JSON.parse(typed()), revision: form.elements.revision.value, sent: unanswered?.sent }));
}

function changed() {
  keep();
  say("saving");
  later(AUTOSAVE_MS);
}

form.addEventListener("input", ({ target }) => (FIELDS.includes(target.name) || target.type === "radio") && changed());

// Saves first, so that the form has the latest revision and the tab keeps nothing once it is signed.
let flushed = false;
form.addEventListener("submit", async (event) => {
  if (flushed) return;
  event.preventDefault();
  clearTimeout(timeout);
  await saving;
  if (unanswered) await save();
  if (sessionStorage.getItem(KEY)) await save();
  flushed = true;
  setTimeout(() => form.requestSubmit()); // once this event has finished
});

addEventListener("pagehide", () => {
  if (!flushed && sessionStorage.getItem(KEY)) navigator.sendBeacon(form.dataset.url, new FormData(form));
});

// On a slow network, someone can start typing before this script arrives.
const asServed = (field) => field.defaultValue ?? field.querySelector("[selected]")?.value;
const typedEarly = FIELDS.some((name) => form.elements[name].value !== asServed(form.elements[name]));
const kept = JSON.parse(sessionStorage.getItem(KEY));
const landed = kept?.sent && FIELDS.every((name) => JSON.parse(kept.sent)[name].trim() === form.elements[name].value.trim());
if (!typedEarly && (landed || kept?.revision === form.elements.revision.value)) {
  for (const name of FIELDS) form.elements[name].value = kept.fields[name];
  later(0);
} else if (kept && FIELDS.some((name) => kept.fields[name].trim() !== form.elements[name].value.trim())) {
  const unsaved = document.getElementById("unsaved");
  unsaved.hidden = false;
  unsaved.querySelector("textarea").value = FIELDS.slice(1).map((name) => kept.fields[name]).join("\n\n");
} else {
  sessionStorage.removeItem(KEY);
}
if (typedEarly) changed();
