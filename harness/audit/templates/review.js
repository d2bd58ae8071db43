// The page's keys, buttons and filters. Users' text reaches the page only through textContent and Option.

const data = JSON.parse(document.getElementById("review-data").textContent);
const editor = document.getElementById("editor");
const filters = [...document.querySelectorAll("#filters select")];
const suspects = data.suspects.map((entry) => ({
  ...entry,
  storageKey: `learnability-audit:${entry.sentence}:${entry.word}`,
  sentence: data.sentences[entry.sentence],
  card: document.getElementById(`suspect-${entry.rank}`),
  decision: null,
}));
for (const suspect of suspects) (suspect.sentence.suspects ??= []).push(suspect);
let current = null;

// Decisions

function loadDecisions() {
  try {
    for (const suspect of suspects) suspect.decision = JSON.parse(localStorage.getItem(suspect.storageKey));
  } catch {
    document.getElementById("no-storage").hidden = false;
  }
}

function storeDecision(suspect) {
  try {
    if (suspect.decision) localStorage.setItem(suspect.storageKey, JSON.stringify(suspect.decision));
    else localStorage.removeItem(suspect.storageKey);
  } catch {
    document.getElementById("no-storage").hidden = false;
  }
}

function decidedArcs(someSuspects) {
  return someSuspects.flatMap((suspect) => suspect.decision?.arcs ?? []);
}

/** Return the other suspect whose decision covers a word of this suspect's sentence, if there is one. */
function deciderOf(suspect, word) {
  return suspect.sentence.suspects.find((other) => other !== suspect && other.decision?.arcs.some((arc) => arc.word === word));
}

function stateOf(suspect) {
  return suspect.decision?.action ?? (deciderOf(suspect, suspect.word) ? "fix" : "open");
}

/** Record a decision, or with null take one back, unless the sentence's decisions would then not make a tree. */
function decide(suspect, decision) {
  const arcs = decision?.arcs ?? [];
  const othersArcs = decidedArcs(suspect.sentence.suspects.filter((other) => other !== suspect));
  const clash = arcs.find((arc) =>
    othersArcs.some((other) => other.word === arc.word && (other.head !== arc.head || other.label !== arc.label)));
  const problem = clash
    ? `Your decision on suspect ${deciderOf(suspect, clash.word).rank} gives word ${clash.word} another arc. Undo that first.`
    : treeProblem(suspect.sentence, [...arcs, ...othersArcs], data);
  if (problem) return refuse(suspect, problem);
  suspect.decision = decision;
  storeDecision(suspect);
  editor.hidden = true;
  render();
  const later = shownSuspects().filter((other) => other.rank > suspect.rank);
  select((decision && later.find((other) => stateOf(other) === "open")) || suspect);
}

function keep(suspect) {
  const { word, sentence } = suspect;
  decide(suspect, { action: "keep", arcs: [{ word, head: sentence.heads[word - 1], label: sentence.labels[word - 1] }] });
}

function refuse(suspect, problem) {
  const message = suspect.card.querySelector(".refusal");
  message.textContent = problem;
  message.scrollIntoView({ block: "nearest" });
}

// The editor, which moves to the suspect that is being fixed

function openEditor(suspect) {
  if (!suspect.sentence.hunks.length) {
    return refuse(suspect, "No patch can be made for this file: it changed during the audit, or git cannot read its lines.");
  }
  editor.querySelector(".rows").replaceChildren();
  for (const arc of suspect.decision?.action === "fix" ? suspect.decision.arcs : suspect.proposal) addRow(suspect, arc);
  suspect.card.querySelector(".decide").after(editor);
  editor.hidden = false;
  editor.querySelector("[name=head]").focus({ preventScroll: true });
  editor.scrollIntoView({ block: "nearest" });
}

function addRow(suspect, arc) {
  const { sentence } = suspect;
  const row = document.getElementById("editor-row").content.firstElementChild.cloneNode(true);
  const [word, head, label] = row.querySelectorAll("select");
  const wordOptions = () => sentence.forms.map((form, index) => new Option(`${index + 1} ${isolated(form)}`, index + 1));
  word.append(...wordOptions());
  head.append(new Option("0 (root)", 0), ...wordOptions());
  label.append(...[...new Set([...data.dependentLabels, ...data.rootLabels])].sort().map((name) => new Option(name, name)));
  [word.value, head.value, label.value] = [arc.word, arc.head, arc.label];
  word.disabled = row.querySelector("button").hidden = arc.word === suspect.word;
  word.onchange = () => ([head.value, label.value] = [sentence.heads[word.value - 1], sentence.labels[word.value - 1]]);
  row.querySelector("button").onclick = () => {
    row.remove();
    editor.querySelector("[name=head]").focus();
  };
  editor.querySelector(".rows").append(row);
  return row;
}

function editorArcs() {
  return [...editor.querySelector(".rows").children].map((row) => {
    const [word, head, label] = [...row.querySelectorAll("select")].map((select) => select.value);
    return { word: Number(word), head: Number(head), label };
  });
}

function addAnotherWord() {
  const { sentence } = current;
  const arcs = editorArcs();
  const isFree = (word) => word && !arcs.some((arc) => arc.word === word);
  // The new head and the old root are the words that most often have to move too.
  const word = [arcs[0].head, sentence.heads.indexOf(0) + 1, ...sentence.forms.map((_, index) => index + 1)].find(isFree);
  if (!word) return;
  addRow(current, { word, head: sentence.heads[word - 1], label: sentence.labels[word - 1] }).querySelector("select").focus();
}

/** Give the suspect's dependents its new head, as when a verb turns out to be a copula. */
function addDependents() {
  const { sentence, word: suspectWord } = current;
  const arcs = editorArcs();
  for (const [index, head] of sentence.heads.entries()) {
    if (head === suspectWord && !arcs.some((arc) => arc.word === index + 1)) {
      addRow(current, { word: index + 1, head: arcs[0].head, label: sentence.labels[index] });
    }
  }
  editor.querySelector("[name=apply]").focus();
}

function applyEditor() {
  const arcs = editorArcs();
  if (new Set(arcs.map((arc) => arc.word)).size < arcs.length) return refuse(current, "Two rows are for the same word.");
  if (changedArcs(current.sentence, arcs).length) decide(current, { action: "fix", arcs });
  else keep(current);
}

// Showing the state

function shownSuspects() {
  return suspects.filter((suspect) => !suspect.card.hidden);
}

function select(suspect, scroll = true) {
  if (!suspect) return;
  current?.card.classList.remove("current");
  current?.card.querySelector(".refusal").replaceChildren();
  editor.hidden = true;
  current = suspect;
  suspect.card.classList.add("current");
  if (scroll) {
    suspect.card.focus({ preventScroll: true });
    suspect.card.scrollIntoView({ block: "start" });
  }
}

function describeDecision(suspect) {
  const { decision, sentence } = suspect;
  const decider = deciderOf(suspect, suspect.word);
  if (!decision) return decider ? `Settled by the fix of suspect ${decider.rank}.` : "";
  if (decision.action === "keep") return "Kept as it is.";
  const form = (id) => `“${isolated(sentence.forms[id - 1])}”`;
  const arcs = decision.arcs.map(({ word, head, label }) => `${form(word)} becomes ${label}${head ? ` of ${form(head)} (${head})` : ""}`);
  return `Fixed: ${arcs.join(", and ")}.`;
}

function render() {
  const counts = { keep: 0, fix: 0, open: 0 };
  for (const suspect of suspects) {
    const { card } = suspect;
    card.dataset.state = stateOf(suspect);
    counts[card.dataset.state] += 1;
    card.querySelector("output").textContent = describeDecision(suspect);
    card.querySelector("[name=undo]").hidden = !suspect.decision;
  }
  document.getElementById("progress").textContent = `${counts.keep} kept, ${counts.fix} fixed, ${counts.open} left`;
  document.getElementById("save-patch").disabled = !counts.fix;
}

function applyFilters() {
  for (const { card } of suspects) card.hidden = filters.some(({ name, value }) => value && card.dataset[name] !== value);
  const shown = shownSuspects();
  document.getElementById("shown").textContent = `${shown.length} of ${suspects.length} shown`;
  select(shown.find((suspect) => stateOf(suspect) === "open") ?? shown[0], false);
}

// Saving

function edits() {
  return Object.values(data.sentences).map((sentence) => ({ sentence, arcs: decidedArcs(sentence.suspects) }));
}

function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
}

// Keys and buttons

const actions = {
  keep,
  fix: openEditor,
  undo: (suspect) => decide(suspect, null),
  tree: ({ card }) => card.querySelector("details").toggleAttribute("open"),
};
const actionKeys = { k: "keep", f: "fix", u: "undo", t: "tree" };
const buttonKeys = { s: "save-accepted", d: "save-patch" };
const steps = { n: 1, p: -1 };

function isOnScreen({ card }) {
  const { top, bottom } = card.getBoundingClientRect();
  return !card.hidden && top < innerHeight - 150 && bottom > 100;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !current) return;
  if (!editor.hidden) {
    if (event.key === "Escape") select(current);
    else if (event.key === "Enter" && editor.contains(event.target) && event.target.tagName !== "BUTTON") applyEditor();
    else return;
    return event.preventDefault();
  }
  // On a keyboard without Latin letters, a key's position stands for its letter.
  const key = (/^[ -~]$/.test(event.key) ? event.key : event.code.replace(/^Key/, "")).toLowerCase();
  if (!(key in actionKeys || key in buttonKeys || key in steps)) return;
  const shown = shownSuspects();
  if (event.target.tagName === "SELECT" || !shown.length) return;
  event.preventDefault();
  if (key in buttonKeys) document.getElementById(buttonKeys[key]).click();
  else if (!isOnScreen(current)) select(shown.find(isOnScreen) ?? current); // Nothing is decided unseen.
  else if (key in steps) select(shown[shown.indexOf(current) + steps[key]]);
  else if (!event.repeat) actions[actionKeys[key]](current);
});

for (const suspect of suspects) {
  suspect.card.addEventListener("click", (event) => {
    if (editor.contains(event.target)) return;
    const { word } = event.target.closest(".suspect > p > [data-word]")?.dataset ?? {};
    if (word && suspect === current && !editor.hidden) {
      editor.querySelector("[name=head]").value = word;
      return editor.querySelector("[name=label]").focus();
    }
    if (suspect !== current) select(suspect, false);
    actions[event.target.closest("button")?.name]?.(suspect);
  });
}
editor.querySelector("[name=apply]").onclick = applyEditor;
editor.querySelector("[name=another]").onclick = addAnotherWord;
editor.querySelector("[name=dependents]").onclick = addDependents;
editor.querySelector("[name=cancel]").onclick = () => select(current);
document.getElementById("save-accepted").onclick = () => download("accepted.csv", acceptedText(data.accepted, edits()));
document.getElementById("save-patch").onclick = () => download("fixes.patch", patchText(edits()));
for (const filter of filters) {
  // A filter that has the focus takes the letter keys, so after a choice by mouse it gives the focus up.
  let byPointer = false;
  filter.onpointerdown = () => (byPointer = true);
  filter.onkeydown = () => (byPointer = false);
  filter.onchange = () => {
    applyFilters();
    if (byPointer) filter.blur();
  };
}
// Another tab with the same page may decide too.
addEventListener("storage", () => {
  loadDecisions();
  render();
});

document.documentElement.classList.add("scripted");
loadDecisions();
render();
applyFilters();
