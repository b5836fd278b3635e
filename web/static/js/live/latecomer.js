// A latecomer's name that is already listed: is it the same child, or another?

const question = document.getElementById("which");

function close() {
  question.hidden = true;
  for (const button of question.querySelectorAll("[data-match]")) button.remove();
}

// Whether the reply was that question, and has been put.
export function askedWhich({ command }, { error, matches }) {
  if (command.do !== "enlist" || !question) return false;
  close();
  if (!matches) return false;
  const another = question.querySelector("button");
  for (const { id, name } of matches) {
    const button = document.createElement("button");
    button.textContent = question.dataset.same.replace("{name}", () => name);
    Object.assign(button.dataset, { match: "", include: "#latecomer", send: JSON.stringify({ do: "enlist", same: id }) });
    another.before(button);
  }
  question.hidden = false;
  question.querySelector("p").textContent = error;
  question.scrollIntoView({ block: "nearest" });
  return true;
}

document.getElementById("latecomer")?.addEventListener("input", close);
