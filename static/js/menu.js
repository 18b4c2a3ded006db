// The recipe editor's rows, and typing par levels down a list.

const lines = document.getElementById("recipe-lines");

function keepABlankLine() {
  if (lines.lastElementChild?.querySelector("[name=item]").value === "") return;
  lines.append(document.getElementById("blank-line").content.cloneNode(true));
  htmx.process(lines.lastElementChild);
}

lines?.addEventListener("input", keepABlankLine);
lines?.addEventListener("click", ({ target }) => {
  target.closest("[data-remove]")?.closest("li").remove();
  keepABlankLine();
});

// Typing a level is choosing to buy by it.
document.addEventListener("input", ({ target }) => {
  if (target.matches(".buying [name=minimum]") && target.value) target.form.elements.basis.value = "par";
});

// Enter goes on to the next item's level. Leaving the field is what saves it.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".buying input")) return;
  event.preventDefault();
  const levels = [...document.querySelectorAll(".buying [name=minimum]")];
  const below = levels.slice(levels.indexOf(event.target.form.elements.minimum) + 1);
  event.target.blur();
  below.find((level) => getComputedStyle(level).visibility === "visible")?.focus();
});
