// Draws `profile`, which page.go describes. A figure is [new] or, in a diff, [new, old].
const NEW = 0, OLD = 1;
const PRINTED_LINES = 4; // of source, on each side of the chosen or hottest one
const byId = id => document.getElementById(id);
const graph = byId('graph');
const functions = profile.functions;
const fullName = fn => (fn.folders ?? '') + fn.name;
const boxes = linkBoxes(profile.boxes);
const root = boxes[0];
const isDiff = root.figure.length == 2;
const isCount = profile.unit == 'statements';

let zoomed = root;       // the box that fills the width
let current = root;      // the box that the keyboard is on
let chosen = null;       // the function whose source is shown
let matches = new Set(); // the functions that the search found
let drawn = [];          // the boxes on screen, left to right within a row

function linkBoxes(rows) {
  const path = [];
  return rows.map(([depth, index, changed, ...figure]) => {
    const box = {depth, fn: functions[index], changed, figure, caller: path[depth - 1], callees: []};
    box.caller?.callees.push(box);
    path[depth] = box;
    return box;
  });
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Figures

// format rounds to the first digit that chance could change, as the tables do.
function format(value, side) {
  if (isCount && Number.isInteger(value)) return value.toFixed(0);
  const error = relativeError(value, side);
  const [step, names] = {
    nanoseconds: [1000, [' ns', ' µs', ' ms', ' s']],
    bytes: [1024, [' B', ' KiB', ' MiB', ' GiB']],
  }[profile.unit] ?? [1, ['']];
  let power = 0;
  for (; power < names.length - 1 && Math.abs(value) >= step - 0.5; power++) value /= step;
  return digits(value, error) + names[power];
}

function relativeError(value, side) {
  return value ? Math.min(1, Math.sqrt(profile.worth[side] / Math.abs(value))) : 0;
}

function digits(value, error) {
  const text = value == 0 || Math.abs(value) >= 99.95 ? value.toFixed(0) : value.toPrecision(3);
  const place = Math.floor(Math.log10(Math.abs(value) * error));
  if (place <= -(text.split('.')[1]?.length ?? 0)) return text;
  return (Math.round(value / 10 ** place) * 10 ** place).toFixed(Math.max(0, -place));
}

function share(value, side) {
  if (!root.figure[side]) return '0%';
  const percent = 100 * value / root.figure[side];
  return percent.toFixed(percent * relativeError(value, side) >= 1 ? 0 : 1) + '%';
}

function describe(figure, changed) {
  if (!isDiff) return `${format(figure[NEW], NEW)} (${share(figure[NEW], NEW)})`;
  const both = `old ${format(figure[OLD], OLD)}, new ${format(figure[NEW], NEW)}`;
  if (!changed) return both;
  const ratio = Math.max(...figure) / Math.min(...figure);
  const error = Math.hypot(...figure.map(relativeError));
  // A ratio that rounds to 1 would say that nothing changed.
  const amount = +digits(ratio, error) == 1 ? ((figure[NEW] / figure[OLD] - 1) * 100).toPrecision(2).replace('-', '') + '% ' : digits(ratio, error) + '× ';
  return `${both}: ${isFinite(ratio) ? amount : ''}${direction(figure)}`;
}

function direction(figure) {
  return figure[NEW] < figure[OLD] ? 'cheaper' : 'dearer';
}

function tint(target, className, strength) {
  target.classList.add(className);
  target.style.setProperty('--strength', Math.round(25 + 75 * Math.min(strength, 1)) + '%');
}

// The graph

// measure gives each box a width. In a diff that can cover both sides, so that what vanished is still seen.
function measure() {
  const side = {new: NEW, old: OLD}[byId('widths')?.value];
  for (const box of boxes.toReversed()) {
    const own = side === undefined ? Math.max(...box.figure) : box.figure[side];
    box.width = Math.max(own, box.callees.reduce((sum, callee) => sum + callee.width, 0));
  }
}

function draw() {
  const hadFocus = graph.contains(document.activeElement);
  const pixels = graph.clientWidth || 1000; // a closed part of a report has no width yet
  drawn = [];
  for (let box = zoomed.caller; box; box = box.caller) place(box, 0, 1, pixels);
  drawn.reverse();
  for (const pending = [[zoomed, 0, 1]]; pending.length > 0;) {
    let [box, left, width] = pending.shift();
    place(box, left, width, pixels);
    for (const callee of box.callees) {
      const part = callee.width / zoomed.width;
      if (part * pixels >= 0.5) pending.push([callee, left, part]);
      left += part;
    }
  }
  graph.replaceChildren(...drawn.map(box => box.button));
  graph.style.setProperty('--rows', drawn.at(-1).depth + 1);
  byId('reset').disabled = zoomed == root;
  moveTo(drawn.includes(current) ? current : zoomed, hadFocus);
}

function place(box, left, width, pixels) {
  const button = box.button ??= buttonFor(box);
  button.textContent = caption(box.fn.name, width * pixels);
  button.tabIndex = -1;
  button.style.left = 100 * left + '%';
  button.style.width = 100 * width + '%';
  button.classList.toggle('caller', box.depth < zoomed.depth);
  button.classList.toggle('match', matches.has(box.fn));
  button.classList.toggle('chosen', box.fn == chosen);
  drawn.push(box);
}

function buttonFor(box) {
  const label = `${fullName(box.fn)}: ${describe(box.figure, box.changed)}`;
  const button = element('button', {className: 'box', title: label, ariaLabel: label});
  button.style.setProperty('--depth', box.depth);
  if (box.changed) {
    tint(button, direction(box.figure), 1 - Math.min(...box.figure) / Math.max(...box.figure));
  } else if (!isDiff && box != root) {
    button.classList.add('layer' + (box.fn.layer ?? 0));
  }
  button.onclick = () => zoomTo(box);
  button.onpointerenter = () => byId('detail').textContent = label;
  return button;
}

// caption drops the package, and then the receiver, from a name that does not fit.
function caption(name, pixels) {
  if (pixels < 24) return '';
  const fits = text => text.length * 6.5 < pixels;
  const unqualified = name.replace(/^[\w%-]+\./, '');
  return [name, unqualified].find(fits) ?? unqualified.replace(/^\(.*?\)\./, '');
}

function moveTo(box, takeFocus) {
  if (!box) return;
  current.button?.setAttribute('tabindex', -1);
  current = box;
  box.button.tabIndex = 0;
  byId('detail').textContent = box.button.title;
  if (takeFocus) box.button.focus();
}

// zoomTo leaves an entry in the browser's history, so that Back undoes the zoom.
// In a report's frame it does not, since such entries would outlast the closing of the graph.
function zoomTo(box) {
  if (box != zoomed && self == top) history.pushState(boxes.indexOf(box), '');
  showBox(box);
}

function showBox(box) {
  zoomed = current = box;
  if (box != root) showSource(box.fn);
  draw();
}

function neighbour(step) {
  const row = drawn.filter(box => box.depth == current.depth);
  return row[row.indexOf(current) + step];
}

graph.onkeydown = event => {
  const target = {
    ArrowUp: () => current.caller,
    ArrowDown: () => drawn.find(box => box.caller == current),
    ArrowLeft: () => neighbour(-1),
    ArrowRight: () => neighbour(1),
    Home: () => root,
  }[event.key];
  if (!target || event.altKey) return;
  event.preventDefault();
  moveTo(target(), true);
};

// Search

// find takes the query as plain text, since Go's names are full of ( * and ), and else as a regular expression.
function find(query) {
  const text = query.toLowerCase().replace(/\[.*\]/, '[…]');
  const candidates = functions.slice(1);
  const found = candidates.filter(fn => fullName(fn).toLowerCase().replace(/\[.*\]/, '[…]').includes(text));
  if (found.length > 0) return found;
  try {
    const pattern = new RegExp(query, 'i');
    return candidates.filter(fn => pattern.test(fn.name) || pattern.test(fullName(fn)));
  } catch {
    return [];
  }
}

function search() {
  const query = byId('search').value.trim();
  matches = new Set(query ? find(query) : []);
  const sum = root.figure.map(() => 0);
  for (const box of boxes) {
    const counted = box.caller?.underMatch;
    box.underMatch = counted || matches.has(box.fn);
    if (box.underMatch && !counted) box.figure.forEach((value, side) => sum[side] += value);
  }
  let message = `${matches.size} ${matches.size == 1 ? 'function matches' : 'functions match'}: ${describe(sum)}`;
  if (matches.size == 0) message = query ? 'No function matches.' : '';
  byId('matches').textContent = message;
  draw();
}

function zoomToWidestMatch() {
  const [widest] = boxes.filter(box => matches.has(box.fn) && box.width > 0).sort((a, b) => b.width - a.width);
  if (!widest) return;
  zoomTo(widest);
  moveTo(widest, true);
}

// Source

function showSource(fn, line) {
  chosen = fn;
  let totals = `By itself: ${describe(fn.self)}.`;
  if (!isCount) totals += ` With its callees: ${describe(fn.total)}.`;
  const listings = fn.files?.flatMap(file => listing(fn, file, line)) ?? [note('The profile has no lines for this function.')];
  byId('source').replaceChildren(element('h3', {}, fn.name), note(totals), ...listings);
  const row = byId('source').querySelector('tr.chosen');
  if (row) row.closest('.scroll').scrollTop = row.offsetTop - 120;
}

function note(text) {
  return element('p', {className: 'note'}, text);
}

function listing(fn, file, chosenLine) {
  const hasText = file.texts.some(text => text);
  let heading = file.name;
  if (file.onlyOld) heading += ', lines found only in the old profile';
  if (!hasText) heading += ' (the source is not available)';
  if (file.newer) heading += ' (saved after the profile was taken, so lines may have moved)';
  const headings = isDiff ? ['old', 'new'] : isCount ? ['statements'] : ['self', 'total'];
  if (file.runs) headings.push('runs');
  const head = element('tr', {}, ...[...headings, 'line'].map(text => element('th', {}, text)), element('th', {className: 'words'}));
  const totals = file.costs.map(costs => Math.max(0, ...costs));
  const centre = file.numbers.includes(+chosenLine) ? file.numbers.indexOf(+chosenLine) : totals.indexOf(Math.max(...totals));
  const rows = file.numbers.map((number, i) => {
    const text = hasText ? file.texts[i] : `${file.name.split('/').at(-1)}:${number}`;
    const row = sourceRow(fn, file, number, text, file.costs[i]);
    row.classList.toggle('gap', hasText && i > 0 && number != file.numbers[i - 1] + 1);
    row.classList.toggle('chosen', number == chosenLine);
    row.classList.toggle('far', Math.abs(i - centre) > PRINTED_LINES);
    return row;
  });
  return [note(heading), element('div', {className: 'scroll', tabIndex: 0}, element('table', {}, head, ...rows))];
}

function sourceRow(fn, file, number, text, costs) {
  const total = costs.slice(costs.length / 2);
  const shown = isDiff ? [[total[OLD], OLD], [total[NEW], NEW]] : isCount ? [[costs[0], NEW]] : [[costs[0], NEW], [costs[1], NEW]];
  const figures = shown.map(([value, side]) => value ? format(value, side) : '');
  if (file.runs) figures.push(file.runs[number] ?? '');
  const cells = [...figures, number].map(text => element('td', {}, text));
  const remarks = (file.decisions?.[number] ?? []).map(text => element('span', {className: 'remark'}, text));
  const row = element('tr', {}, ...cells, element('td', {className: 'words'}, element('code', {}, text), ...remarks));
  const weight = Math.abs(total[NEW] - (total[OLD] ?? 0)) / Math.max(...fn.total);
  if (weight >= (isDiff ? 0.1 : 0.005)) tint(row, isDiff ? direction(total) : 'heat', weight);
  return row;
}

function showRow(button) {
  showSource(functions.find(fn => fn != root.fn && fullName(fn) == button.dataset.function), button.dataset.line);
}

// Wiring

const rowButtons = document.querySelectorAll('[data-function]');
for (const button of rowButtons) {
  button.onclick = () => {
    showRow(button);
    draw();
    byId('source').scrollIntoView({block: 'nearest'});
  };
}
byId('reset').onclick = () => {
  zoomTo(root);
  moveTo(root, true);
};
byId('search').oninput = search;
byId('search').onkeydown = event => {
  if (event.key != 'Enter') return;
  event.preventDefault();
  zoomToWidestMatch();
};
byId('widths')?.addEventListener('change', () => {
  measure();
  zoomTo(zoomed.width > 0 ? zoomed : root);
});
document.onkeydown = event => {
  if (event.key == 'Escape') {
    byId('search').value = '';
    search();
    zoomTo(root);
  }
  if (event.key == '/' && event.target != byId('search')) {
    event.preventDefault();
    byId('search').focus();
  }
};
onresize = draw;
onpopstate = event => showBox(boxes[event.state] ?? root);

if (rowButtons.length > 0) showRow(rowButtons[0]);
measure();
showBox(boxes[history.state] ?? root);
