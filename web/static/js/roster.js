// Previews a list as it changes. The file never leaves its input, so the server need not keep it.
const form = document.getElementById("roster");
const preview = document.getElementById("preview");
const file = form.elements.file;
const SETTLE_MS = 300;
let asking, timeout;

function complain(sentence) {
  const problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert" });
  problem.append(sentence);
  preview.replaceChildren(problem);
}

async function post(submitter) {
  asking?.abort();
  if (file.files[0]?.size > file.dataset.limit) return complain(form.dataset.tooLarge);
  asking = new AbortController();
  const options = { method: "POST", body: new FormData(form, submitter), signal: asking.signal };
  if (submitter) submitter.disabled = true;
  try {
    const response = await fetch(location.pathname, options);
    if (response.status === 201) return location.assign(response.headers.get("Location"));
    if (!response.ok || response.redirected) return complain(form.dataset.failed);
    const html = await response.text();
    const focused = document.activeElement.id;
    preview.innerHTML = html;
    document.getElementById(focused)?.focus();
  } catch (error) {
    if (error.name !== "AbortError") complain(form.dataset.failed);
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
  post(event.submitter);
});
if (form.elements.names.value || file.value) post();
