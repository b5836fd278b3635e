// Previews a list as it changes. The file never leaves its input, so the server need not keep it.
const form = document.getElementById("roster");
const preview = document.getElementById("preview");
const file = form.elements.file;
const SETTLE_MS = 300;
let asking, timeout;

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
    const html = await response.text();
    const focused = document.activeElement.id;
    preview.innerHTML = html;
    document.getElementById(focused)?.focus();
  } catch (error) {
    if (error.name !== "AbortError") fail(form.dataset.failed);
  } finally {
    if (button) button.disabled = saved;
  }
}

form.addEventListener("input", ({ target }) => {
  if (target.matches("[data-local], [name=name], [name=kind]")) return;
  if (target.name === "names") file.value = "";
  clearTimeout(timeout);
  timeout = setTimeout(post, SETTLE_MS);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  clearTimeout(timeout);
  post("save" in form.elements);
});
if (form.elements.names.value || file.value) post();
