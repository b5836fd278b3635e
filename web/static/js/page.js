// Small behaviours that any page can ask for with a data attribute.

// Capturing, so that a "no" stops the click before anything else acts on it.
document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && (event.detail > 1 || !confirm(question))) {
    event.preventDefault();
    event.stopPropagation();
  }
  const copier = event.target.closest("[data-copy]");
  if (copier) navigator.clipboard.writeText(copier.dataset.copy).then(() => (copier.textContent = copier.dataset.done));
  if (event.target.closest("[data-leave-the-rest]")) {
    for (const no of event.target.form.querySelectorAll('.name-questions [value="no"]')) {
      if (!no.closest("fieldset").querySelector(":checked")) no.click();
    }
  }
  if (event.target.closest("[data-back]")) history.back();
  if (event.target.closest("[data-print]")) print();
}, true);

// A double click must not schedule two sessions.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  // A form can wait on fields elsewhere, whose changes would otherwise be silently left behind.
  const fields = form.dataset.after ? [...document.querySelectorAll(form.dataset.after)] : [];
  if (fields.some((field) => field.value !== field.defaultValue || field.checked !== field.defaultChecked)) {
    event.preventDefault();
    return alert(form.dataset.unsaved);
  }
  if (event.timeStamp - (form.submittedAt ?? -Infinity) < 1500) event.preventDefault();
  else form.submittedAt = event.timeStamp;
});

const zone = document.querySelector("[data-local-zone]");
const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone?.value === "UTC" && zone.querySelector(`[value="${localZone}"]`)) zone.value = localZone;

// An export's row replaces itself until its file is ready.
async function follow(id) {
  let row;
  while ((row = document.getElementById(id))?.dataset.poll) {
    await new Promise((resolve) => setTimeout(resolve, 300));
    const response = await fetch(row.dataset.poll).catch(() => null);
    if (response?.redirected || response?.status === 404) return null;
    if (response?.ok) row.outerHTML = await response.text();
  }
  return row;
}

const wanted = new URLSearchParams(location.search).get("download");
if (wanted) history.replaceState(null, "", location.href.replace(/download=[^&]*&?/, ""));
for (const { id } of document.querySelectorAll("[id^=export-], #backup-status")) {
  follow(id).then((row) => id === `export-${wanted}` && row?.querySelector("a")?.click());
}
