// Previews a list as it changes. The file never leaves its input, so the server need not keep it.
const form = document.getElementById("roster");
const preview = document.getElementById("preview");
const file = form.elements.file;
const SETTLE_MS = 300;
let asking, timeout;
// What has been changed by hand, by its control's id. A long list has too many controls to send all.
const fixes = new Map();
let fixedOn; // the fingerprint of the list that they were made on

const valueOf = (control) => (control.type === "checkbox" ? String(control.checked) : control.value);
const kindOf = (id) => id.split("-")[0];

function forget(...kinds) {
  for (const id of fixes.keys()) if (kinds.includes(kindOf(id))) fixes.delete(id);
}

function remember(control) {
  if (control.id === "sheet") fixes.clear();
  if (control.id === "heading-row") forget("column", "section");
  if (control.id === "column-section") forget("section");
  // Other sections' students join the skipped rows, which must not stay unfolded above the chosen ones.
  if (control.id === "section") document.getElementById("passed-over")?.removeAttribute("id");
  const value = valueOf(control);
  if (value === control.dataset.usual) fixes.delete(control.id);
  else fixes.set(control.id, { value, who: control.dataset.who });
}

// Editing the list renumbers its rows, so each correction follows its student's name.
function carryOver() {
  const controls = [...preview.querySelectorAll("[data-fix]")];
  const earlier = [...fixes];
  fixes.clear();
  for (const [id, fix] of earlier) {
    const same = controls.filter((each) => fix.who && each.dataset.who === fix.who && kindOf(each.id) === kindOf(id));
    if (same.length === 1 && fix.value !== same[0].dataset.usual) fixes.set(same[0].id, fix);
  }
  if (fixes.size) post();
}

function redraw(html) {
  const { id: focused, selectionStart, selectionEnd } = document.activeElement;
  const folds = [...preview.querySelectorAll("details[id]")];
  preview.innerHTML = html;
  const fingerprint = form.elements.previewed?.value;
  if (fingerprint === fixedOn) {
    for (const { id, open } of folds) document.getElementById(id)?.toggleAttribute("open", open);
  } else if (fingerprint) carryOver();
  fixedOn = fingerprint;
  for (const [id, { value }] of fixes) {
    const control = document.getElementById(id); // it may have been changed while this was on its way
    if (control?.type === "checkbox") control.checked = value === "true";
    else if (control) control.value = value;
  }
  const again = document.getElementById(focused);
  again?.focus({ preventScroll: true });
  if (again?.type === "text") again.setSelectionRange(selectionStart, selectionEnd);
}

// The preview stays, with its corrections and its Save button.
function complain(sentence, again) {
  const problem = Object.assign(document.createElement("p"), { id: "failure", className: "problem" });
  problem.setAttribute("role", "alert");
  problem.append(sentence, " ");
  if (again) {
    const button = Object.assign(document.createElement("button"), { type: "button", onclick: again });
    button.append(form.dataset.retry);
    problem.append(button);
  }
  preview.prepend(problem);
}

async function send(saving, signal) {
  const body = new FormData(form);
  for (const [id, { value }] of fixes) body.set(id, value);
  if (saving) body.set("save", "");
  return fetch(location.pathname, { method: "POST", body, signal });
}

// Signing in again, in another tab, changes the token that this page must send.
async function renewToken(signal) {
  const response = await fetch(location.pathname, { signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const token = page.querySelector("#roster [name=csrfmiddlewaretoken]");
  if (token) form.elements.csrfmiddlewaretoken.value = token.value;
  return token;
}

async function post(saving) {
  asking?.abort();
  document.getElementById("failure")?.remove();
  if (file.files[0]?.size > file.dataset.limit) {
    preview.replaceChildren();
    return complain(form.dataset.tooLarge);
  }
  const { signal } = (asking = new AbortController());
  const button = saving ? form.elements.save : null;
  const fail = (sentence) => complain(sentence, () => post(saving));
  let saved = false;
  if (button) button.disabled = true;
  try {
    let response = await send(saving, signal);
    if (response.status === 403 && (await renewToken(signal))) response = await send(saving, signal);
    saved = response.status === 201;
    if (saved) {
      form.elements.visit.value += "+"; // after Back, another list is another group
      return location.assign(response.headers.get("Location"));
    }
    if (response.redirected || response.status === 403) return fail(form.dataset.signedOut);
    if (!response.ok) return fail(form.dataset.failed);
    redraw(await response.text());
  } catch (error) {
    if (error.name !== "AbortError") fail(form.dataset.failed);
  } finally {
    if (button) button.disabled = saved;
  }
}

form.addEventListener("input", ({ target }) => {
  if (target.matches("[data-fix]")) remember(target);
  if (target.matches("[data-local], [name=name], [name=kind]")) return;
  if (target.name === "names") file.value = "";
  clearTimeout(timeout);
  timeout = setTimeout(post, SETTLE_MS);
});
preview.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-offer]")) return;
  const box = document.getElementById(target.dataset.for);
  box.value = target.dataset.offer;
  remember(box);
  box.focus();
  post();
});
// Enter after correcting one name must not save a list that is only half checked.
preview.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  clearTimeout(timeout);
  post("save" in form.elements);
});
if (form.elements.names.value || file.value) post();
