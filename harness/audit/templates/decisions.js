"use strict";
// What decisions mean: whether they leave a tree, and the two files that record them. Nothing here uses the page.
//
// An arc is {word, head, label}, with CoNLL-U IDs. A decision is {action: "keep" or "fix", arcs}.

/** Return why a sentence would be no valid tree with these arcs in place of its own, or "" if it would be one. */
function treeProblem(sentence, arcs, scheme) {
  const heads = [...sentence.heads];
  const name = (id) => `“${isolated(sentence.forms[id - 1])}” (${id})`;
  for (const { word, head } of arcs) heads[word - 1] = head;
  for (const { word } of arcs) {
    const chain = [word];
    while (heads[chain.at(-1) - 1] && chain.length <= heads.length) {
      chain.push(heads[chain.at(-1) - 1]);
      if (chain.at(-1) === word) return `That makes a cycle: ${chain.map(name).join(" depends on ")}.`;
    }
  }
  const roots = (list) => list.flatMap((head, index) => (head === 0 ? [index + 1] : []));
  if (!scheme.severalRoots && roots(heads).length > roots(sentence.heads).length) {
    return `That makes a second root: ${roots(heads).map(name).join(" and ")}.`;
  }
  for (const { word, head, label } of arcs) {
    if (!(head ? scheme.dependentLabels : scheme.rootLabels).includes(label)) {
      return `In this treebank, ${head ? "only a root" : "no root"} has the label ${label}: see ${name(word)}.`;
    }
  }
  return "";
}

/** Wrap a word so that a right-to-left script does not reorder the English around it. */
function isolated(text) {
  return `\u2068${text}\u2069`;
}

/** Return the arcs that differ from the sentence's own. */
function changedArcs(sentence, arcs) {
  return arcs.filter(({ word, head, label }) => sentence.heads[word - 1] !== head || sentence.labels[word - 1] !== label);
}

/** Return a unified diff for `git apply`, given a list of {sentence, arcs}. Every copy of a sentence is changed. */
function patchText(edits) {
  const hunksByFile = new Map();
  for (const { sentence, arcs } of edits) {
    const changed = changedArcs(sentence, arcs);
    for (const hunk of changed.length ? sentence.hunks : []) {
      if (!hunksByFile.has(hunk.header)) hunksByFile.set(hunk.header, []);
      hunksByFile.get(hunk.header).push({ start: hunk.start, text: hunkText(hunk, changed) });
    }
  }
  const files = [...hunksByFile].map(([header, hunks]) => {
    hunks.sort((first, second) => first.start - second.start);
    return header + hunks.map((hunk) => hunk.text).join("");
  });
  return files.join("");
}

function hunkText(hunk, arcs) {
  const ended = (line) => (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`);
  const body = hunk.lines.map((line, index) => {
    const arc = arcs.find(({ word }) => hunk.wordLines[word - 1] === index);
    return arc ? `-${ended(line)}+${ended(withArc(line, hunk.columns, arc))}` : ` ${ended(line)}`;
  });
  const range = `${hunk.start},${hunk.lines.length}`;
  return `@@ -${range} +${range} @@\n${body.join("")}`;
}

/** Return a word's line with a new HEAD and DEPREL, and the same arc changed in DEPS. All else stays as it is. */
function withArc(line, columns, arc) {
  const [, before, content, after] = line.match(/^([\ufeff \t]*)(.*?)([ \t\r\n]*)$/s);
  const cells = content.split("\t");
  const [head, label, deps] = ["HEAD", "DEPREL", "DEPS"].map((name) => columns.indexOf(name));
  if (cells[deps]) cells[deps] = withEnhancedArc(cells[deps], { head: cells[head], label: cells[label] }, arc);
  cells[head] = arc.head;
  if (label >= 0) cells[label] = arc.label;
  return before + cells.join("\t") + after;
}

/** Replace the basic arc's copy among the enhanced dependencies, which stay sorted by head. */
function withEnhancedArc(deps, oldArc, newArc) {
  const entries = deps.split("|");
  const oldEntry = `${oldArc.head}:${oldArc.label}`;
  // An enhanced label can add a preposition or a conjunction to the basic one, as in obl:with.
  let index = entries.indexOf(oldEntry);
  if (index < 0) index = entries.findIndex((entry) => entry.startsWith(`${oldEntry}:`));
  if (index < 0) return deps;
  const takeTheSameMarkers = (pair) => pair.includes(oldArc.label) && pair.includes(newArc.label);
  const keepsMarker = oldArc.label === newArc.label || [["nmod", "obl"], ["acl", "advcl"]].some(takeTheSameMarkers);
  entries[index] = `${newArc.head}:${newArc.label}${keepsMarker ? entries[index].slice(oldEntry.length) : ""}`;
  const parts = (entry) => entry.match(/^(\d*)\.?(\d*):?(.*)/s).slice(1);
  const sorted = [...new Set(entries)].sort((first, second) => {
    const [a, b] = [parts(first), parts(second)];
    return a[0] - b[0] || a[1] - b[1] || (a[2] < b[2] ? -1 : 1);
  });
  return sorted.join("|");
}

/** Return the `--accepted` file: the rows that it had, and each arc that was kept or chosen on this page. */
function acceptedText(earlierRows, edits) {
  const rows = [...earlierRows];
  for (const { sentence, arcs } of edits) {
    for (const { word, head, label } of arcs) {
      const form = sentence.forms[word - 1];
      rows.push({ sent_id: sentence.id, word, form, head, deprel: label, sentence: sentence.forms.join(" ") });
    }
  }
  const columns = [...new Set(["sent_id", "word", "form", "head", "deprel", "sentence", ...rows.flatMap(Object.keys)])];
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column] ?? ""))];
  return [...new Set(lines.map((cells) => `${cells.map(csvCell).join(",")}\n`))].join("");
}

function csvCell(value) {
  // A spreadsheet runs text that starts like a formula.
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : String(value);
  return /[",;\t\r\n]|^ /.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
