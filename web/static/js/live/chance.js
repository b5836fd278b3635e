// Asks how real dice or coins fell.
const dialog = document.getElementById("real-chance");

function ask(kind, labels, read) {
  const template = dialog.querySelector(`template[data-kind=${kind}]`);
  const rows = labels.map((label, index) => {
    const row = template.content.cloneNode(true);
    row.querySelector("b").textContent = label;
    for (const input of row.querySelectorAll("input")) input.name = `${kind}-${index}`;
    return row;
  });
  dialog.querySelector("h2").textContent = template.dataset.title;
  dialog.querySelector(".columns").replaceChildren(...rows);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const values = () => [...new FormData(dialog.querySelector("form")).values()].map(read);
    dialog.onclose = () => resolve(dialog.returnValue === "send" ? values() : null);
  });
}

// The fields that a control's move needs, or null if the person backed out.
export async function realChance({ rollers, tosses, ifTails }, acting) {
  if (rollers) {
    const name = (seat) => document.querySelector(`[data-act="${seat}"] b`).textContent;
    const dice = await ask("dice", rollers.replace("*", acting).split(" ").map(name), Number);
    return dice && { dice };
  }
  const labels = JSON.parse(tosses ?? "[]");
  if (!labels.length) return {};
  const coins = await ask("coins", labels, String);
  const more = coins?.includes("tails") && ifTails ? await ask("coins", JSON.parse(ifTails), String) : [];
  return coins && more && { coins: [...coins, ...more] };
}
