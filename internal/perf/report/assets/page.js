// Every finding and figure is in the page itself. This adds tips, filters and the choice of a chart.
"use strict";
document.documentElement.classList.add("scripted");

function addTips() {
  const tip = document.getElementById("tip");
  const show = event => {
    const target = event.target.closest("[data-tip]");
    tip.hidden = !target;
    if (!target) return;
    tip.textContent = target.getAttribute("aria-label");
    tip.style.left = "0";
    const box = target.getBoundingClientRect();
    const rightmost = document.documentElement.clientWidth - tip.offsetWidth - 4;
    const centred = box.left + box.width / 2 - tip.offsetWidth / 2;
    tip.style.left = scrollX + Math.max(4, Math.min(centred, rightmost)) + "px";
    tip.style.top = scrollY + box.bottom + 8 + "px";
  };
  document.addEventListener("pointerover", show);
  document.addEventListener("focusin", show);
  document.addEventListener("keydown", event => {
    if (event.key === "Escape") tip.hidden = true;
  });
}

// A filter keeps the rows that hold every word typed. A number must match whole, so 100 does not find 1000.
function addFilter(filter) {
  const input = filter.querySelector("input");
  const rows = [...filter.parentElement.querySelectorAll("tbody tr, .change")];
  const wordsOf = row => [...row.querySelectorAll(".words, .subject")].map(cell => cell.textContent).join(" ").toLowerCase();
  const holds = (text, word) => /^\d+$/.test(word) ? text.split(/\D+/).includes(word) : text.includes(word);
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/[\s,=\/]+/);
    for (const row of rows) {
      const text = wordsOf(row);
      row.hidden = !words.every(word => holds(text, word));
    }
    filter.querySelector("output").value = `${rows.filter(row => !row.hidden).length} of ${rows.length} rows`;
  });
  filter.hidden = false;
}

// A view's data-choice has a number for each row of buttons: that of the button that stands for it.
const choiceOf = view => view.dataset.choice.split(" ");

function showView(view) {
  const explorer = view.closest(".explorer");
  explorer.querySelector(".chosen").classList.remove("chosen");
  view.classList.add("chosen");
  explorer.querySelectorAll("[role=radiogroup]").forEach((buttons, row) => {
    buttons.querySelectorAll("input")[choiceOf(view)[row]].checked = true;
  });
}

// Not every combination was measured, so a button leads to the nearest view that has it.
function addChoices(explorer) {
  const rows = [...explorer.querySelectorAll("[role=radiogroup]")];
  explorer.addEventListener("change", event => {
    const wanted = rows.map(buttons => buttons.querySelector(":checked").value);
    const changed = rows.indexOf(event.target.closest("[role=radiogroup]"));
    const agreement = view => choiceOf(view).filter((value, row) => value === wanted[row]).length;
    const views = [...explorer.querySelectorAll(".view")].filter(view => choiceOf(view)[changed] === wanted[changed]);
    const nearest = views.reduce((best, view) => agreement(view) > agreement(best) ? view : best);
    showView(nearest);
    history.replaceState(null, "", "#" + nearest.id);
  });
  explorer.querySelector(".choices").hidden = false;
  showView(explorer.querySelector(".chosen"));
}

function followLink() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.matches(".view")) {
    showView(target);
    target.scrollIntoView();
  } else if (target?.matches("details")) {
    target.open = true;
  }
}

addTips();
document.querySelectorAll(".filter").forEach(addFilter);
document.querySelectorAll(".explorer").forEach(addChoices);
addEventListener("hashchange", followLink);
followLink();
