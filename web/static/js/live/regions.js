// Morphs the server's HTML into the page, leaving alone whatever belongs to the person using it.

import { catchUp } from "./answers.js";

const LOCAL = new Set(["open", "checked", "hidden", "aria-disabled"]);
const shown = {};

const options = {
  morphStyle: "innerHTML",
  callbacks: {
    beforeNodeMorphed(node, latest) {
      if (node.matches?.("[data-answer]")) catchUp(node, latest);
      return !node.matches?.("[data-keep], [data-answer]");
    },
    // Hiding a control even for a moment would take the focus from it.
    beforeAttributeUpdated: (name, node) =>
      !LOCAL.has(name) && !(name === "disabled" && node.dataset.act),
  },
};

// A whole frame has every region in it; any other has just those that changed.
export function drawRegions(regions, whole) {
  for (const element of document.querySelectorAll("[data-region]")) {
    const name = element.dataset.region;
    const html = regions[name] ?? (whole ? "" : shown[name]);
    if (html === shown[name]) continue;
    shown[name] = html;
    Idiomorph.morph(element, html, options);
  }
}

const revealable = () => [...document.querySelectorAll("[data-reveal]")];
let revealed = revealable().map(({ id }) => id);

// Brings a new scene, contest or question into sight, unless someone is in the middle of typing.
export function revealNews() {
  const fresh = revealable().find(({ id }) => !revealed.includes(id));
  revealed = revealable().map(({ id }) => id);
  const field = document.activeElement;
  if (!(field.matches("[data-draft], textarea") && field.value)) fresh?.scrollIntoView({ block: "nearest" });
}

// After a refusal, a menu still shows the choice that was not accepted.
export function resetMenus() {
  for (const option of document.querySelectorAll("select[data-send] option")) {
    option.selected = option.defaultSelected;
  }
}
