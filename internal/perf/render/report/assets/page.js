// Every finding and figure is in the page itself. This adds tips, filters, flame graphs and the choice of a chart.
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

// A query's words are its parts, such as "tunnel" or "n=100". Of a pasted line of results, only the name counts.
function wordsOfQuery(query) {
  const name = query.match(/^\s*Benchmark(\S+)/)?.[1] ?? query;
  return plain(name).split(/[\s,\/]+/).filter(word => word);
}

const plain = text => text.toLowerCase().replace(/\s*=\s*/g, "=");

// A number must match whole, so 100 does not find 1000. The start of a commit's hash is enough.
function patternOf(word) {
  if (/^[0-9a-f]{7,}$/.test(word)) return new RegExp(`\\b(${word}\\b|(?=[0-9a-f]{40})${word})`);
  const literal = word.replace(/[^\w]/g, "\\$&");
  return new RegExp((/^\d/.test(word) ? "(?<!\\d)" : "") + literal + (/\d$/.test(word) ? "(?!\\d)" : ""));
}

// A filter keeps the rows that hold every word typed, in what they show or in their benchmark's name.
function addFilter(filter) {
  const input = filter.querySelector("input");
  const rows = [...filter.parentElement.querySelectorAll("tbody tr, .change")];
  const textOf = row => plain([...row.querySelectorAll(".words, .subject, [data-keywords]")].map(cell => cell.dataset.keywords ?? cell.textContent).join(" "));
  const rowsWith = words => {
    const patterns = words.map(patternOf);
    return new Set(rows.filter(row => {
      const text = textOf(row);
      return patterns.every(pattern => pattern.test(text));
    }));
  };
  input.addEventListener("input", () => {
    const words = wordsOfQuery(input.value);
    let found = rowsWith(words);
    // A row may lack the GOMAXPROCS suffix that a pasted name has.
    if (found.size === 0) found = rowsWith(words.map(word => word.replace(/(.)-\d+$/, "$1")));
    for (const row of rows) row.hidden = !found.has(row);
    filter.querySelector("output").value = `${found.size} of ${rows.length} rows`;
  });
  filter.hidden = false;
}

// Each flame graph is a page with a script of its own, so loading them all would slow the report down.
function loadWhenOpened(template) {
  template.closest("details").addEventListener("toggle", () => template.replaceWith(template.content), {once: true});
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

// A phone shows only a few sizes of a table, so the one that was tapped in a map is brought into view.
function showSizeOf(cell) {
  const view = document.getElementById(cell.hash.slice(1));
  if (!view.matches(".view")) return;
  showView(view);
  document.querySelector(".tapped")?.classList.remove("tapped");
  const heading = view.querySelectorAll("th")[cell.dataset.column];
  heading.classList.add("tapped");
  heading.scrollIntoView({inline: "end"});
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
document.querySelectorAll("details template").forEach(loadWhenOpened);
document.querySelectorAll(".map a").forEach(cell => cell.addEventListener("click", () => showSizeOf(cell)));
addEventListener("hashchange", followLink);
followLink();
