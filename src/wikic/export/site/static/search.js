// Search as you type. The viewer asks `wikic search`. An export searches its own index, in which titles answer at
// once and the texts join in as their parts arrive.
"use strict";

(function search() {
  const { element } = site;
  const form = document.querySelector("form.search");
  const input = form.querySelector("input");
  const page = document.querySelector(".results");
  const list = page ?? form.querySelector(".hits");
  const limit = page ? 1000 : 8;
  const served = "served" in form.dataset;
  const HAN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
  const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}])+[+#]*/gu;
  let filler = new Set();
  let entries = null;
  let started = false;
  let active = -1;
  let asking = false;

  // Keeps the length, so that an offset in the folded text is one in the text.
  const fold = (text) =>
    text.replace(/[\u00c0-\u024f\uff01-\uff5e]/g, (letter) => letter.normalize("NFKD")[0]).toLowerCase();

  function termsOf(query) {
    const words = fold(query.normalize("NFC")).match(WORD) ?? [];
    const meant = words.every((word) => filler.has(word)) ? words : words.filter((word) => !filler.has(word));
    return [...new Set(meant.flatMap((word) => {
      if (!HAN.test(word)) return word.replace(/(?<=[a-z]{4})(?:ies|ing|ed|es|s)$/, "");
      const letters = [...word];
      return letters.length < 3 ? word : letters.slice(1).map((letter, at) => letters[at] + letter);
    }))].slice(0, 24);
  }

  // Where a term starts a word. In Chinese that is anywhere.
  function find(text, term, from = 0) {
    let at = text.indexOf(term, from);
    while (at > 0 && term < "\u0250" && /[a-z0-9]/.test(text[at - 1])) at = text.indexOf(term, at + 1);
    return at;
  }

  function weight(entry, term) {
    const inText = find(entry.folded, term);
    const often = inText >= 0 && find(entry.folded, term, inText + 1) >= 0;
    return 4 * (find(entry.name, term) >= 0) + 2 * (find(entry.keywords, term) >= 0) + (inText >= 0) + 0.3 * often;
  }

  // Whether the query has a whole name in it, as "what is MCP" has that of "MCP (Model Context Protocol)".
  function names(phrase, name) {
    const at = name.length > 1 ? find(phrase, name) : -1;
    return at >= 0 && !/^[a-z0-9]{2}/.test(phrase.slice(at + name.length - 1));
  }

  // A hit has a term in its title, or most of what was asked for, with rare terms counting more.
  function rank(query, terms) {
    const weights = terms.map((term) => entries.map((entry) => weight(entry, term)));
    const rarity = weights.map((row, at) => {
      const count = row.filter(Boolean).length;
      // A pair of characters that occurs nowhere lies across two words.
      return count || !HAN.test(terms[at]) ? Math.log(1 + entries.length / (count || 1)) : 0.2;
    });
    const wanted = rarity.reduce((sum, value) => sum + value, 0);
    const phrase = fold(query.trim());
    const hits = [];
    entries.forEach((entry, number) => {
      let [covered, score] = [0, 0];
      weights.forEach((row, at) => {
        covered += row[number] ? rarity[at] / wanted : 0;
        score += (row[number] * rarity[at]) / wanted;
      });
      const named = names(phrase, entry.short);
      if (covered <= 0.5 && !named && !terms.some((term) => find(entry.name, term) >= 0)) return;
      score += 2 * entry.name.startsWith(phrase) + entry.folded.includes(phrase);
      score = score * covered ** 2 * (entry.folder === "raw" ? 0.4 : 1) - entry.name.length / 1000;
      // A page that the query names comes before all others, and a longer name before a shorter.
      hits.push({ entry, score: named && entry.folder !== "raw" ? 100 + entry.short.length + score / 10 : score });
    });
    return hits.sort((one, other) => other.score - one.score).slice(0, limit + 1).map((hit) => hit.entry);
  }

  function highlighted(text, terms) {
    const folded = fold(text);
    const marked = new Uint8Array(text.length + 1);
    for (const term of terms) {
      for (let at = find(folded, term); at >= 0; at = find(folded, term, at + 1)) marked.fill(1, at, at + term.length);
    }
    const nodes = [];
    for (let start = 0, end = 1; end <= text.length; end++) {
      if (end < text.length && marked[end] === marked[start]) continue;
      nodes.push(marked[start] ? element("mark", {}, text.slice(start, end)) : text.slice(start, end));
      start = end;
    }
    return nodes;
  }

  function snippet(entry, terms) {
    const places = terms.filter((term) => find(entry.name, term) < 0).map((term) => find(entry.folded, term));
    const at = Math.min(...places.filter((place) => place >= 0));
    if (at === Infinity) return entry.summary;
    const before = entry.text.slice(Math.max(0, at - 30), at);
    return (at > 30 ? `…${before.replace(/^[!-~\u00c0-\u024f]*\s/, "")}` : before) + entry.text.slice(at, at + 180);
  }

  function option(href, ...children) {
    const made = element("a", { className: "hit", href: site.root + href }, ...children);
    return page ? made : Object.assign(made, { role: "option", tabIndex: -1 });
  }

  function hit(entry, terms) {
    const kind = element("small", {}, entry.kind);
    const title = element("strong", {}, ...highlighted(entry.title, terms));
    return option(entry.href, title, kind, element("span", {}, ...highlighted(entry.snippet, terms)));
  }

  function show(query, ...children) {
    list.replaceChildren(...children);
    list.dataset.query = query;
    if (page) history.replaceState(history.state, "", `?q=${encodeURIComponent(input.value)}`);
    else setOpen(document.activeElement === input);
    choose(Math.min(active, list.querySelectorAll(".hit").length - 1));
  }

  const remark = (text) => element("p", { className: "soft" }, text);

  // `found` has one more than the limit if there are more.
  function showHits(query, found) {
    const { none, one, many, most, all } = form.dataset;
    const terms = termsOf(query);
    const hits = found.slice(0, limit).map((entry) => hit(entry, terms));
    const count = found.length > limit ? most : found.length > 1 ? many : one;
    if (!hits.length) show(query, remark(none));
    else if (page) show(query, remark(count.replace("#", hits.length.toLocaleString("en"))), ...hits);
    else show(query, ...hits, ...(found.length > limit ? [option(`search.html?q=${encodeURIComponent(query)}`, all)] : []));
  }

  // One request at a time. What was typed in the meantime is asked next.
  async function askViewer(query) {
    asking = true;
    const slow = setTimeout(() => show("", remark(form.dataset.waiting)), 700); // The first search builds an index.
    try {
      showHits(query, await site.post("search", { text: query, most: limit + 1 }));
    } catch (error) {
      show(query, remark(error.message));
    }
    clearTimeout(slow);
    asking = false;
    if (input.value !== query) update();
  }

  function update() {
    const query = input.value;
    const terms = termsOf(query);
    if (!page && (!terms.length || document.activeElement !== input)) return setOpen(false);
    if (!terms.length || asking) return;
    if (served) askViewer(query);
    else if (entries) showHits(query, rank(query, terms).map((entry) => ({ ...entry, snippet: snippet(entry, terms) })));
  }

  function setOpen(open) {
    list.hidden = !open;
    input.ariaExpanded = String(open);
  }

  function choose(number) {
    active = number;
    list.querySelectorAll(".hit").forEach((item, at) => {
      Object.assign(item, { id: `hit_${at}`, ariaSelected: String(at === active) });
      if (at === active) item.scrollIntoView({ block: "nearest" });
    });
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `hit_${active}`);
  }

  async function start() {
    if (served) form.dataset.ready = "true";
    if (served || started) return update();
    started = true;
    await loadIndex().catch(() => (started = false));
  }

  async function loadIndex() {
    const { rows, parts, stopwords, kinds } = await site.load("pages");
    filler = new Set(stopwords);
    entries = rows.map(([href, title, folder, summary, keywords]) => ({
      href, title, folder, summary, kind: kinds[folder],
      name: fold(title), short: fold(title).split(/ ?[(:—]/)[0].trim(), keywords: fold(keywords), text: summary, folded: fold(summary),
    }));
    update();
    for (const part of parts) {
      const { first, texts } = await site.load(part);
      texts.forEach((text, at) => Object.assign(entries[first + at], { text, folded: fold(text) }));
      update();
    }
    form.dataset.ready = "true";
  }

  input.addEventListener("focus", start);
  input.addEventListener("input", () => {
    active = -1;
    start();
  });
  addEventListener("recovered", () => input.value && start());
  input.addEventListener("blur", () => page || setOpen(false));
  list.addEventListener("mousedown", (event) => page || event.preventDefault()); // The box keeps the focus.
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return; // These keys belong to the input method.
    const hits = list.hidden ? [] : list.querySelectorAll(".hit");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && hits.length) choose((Math.max(active, step < 0 ? 0 : -1) + step + hits.length) % hits.length);
    else if (event.key === "Enter" && hits.length && !asking) hits[Math.max(active, 0)].click();
    else if (event.key === "Escape") input.blur();
    else return;
    event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    const command = event.ctrlKey || event.metaKey;
    if (command ? event.key === "k" : event.key === "/" && !event.target.matches("input, textarea")) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
  if (page) {
    input.value = new URLSearchParams(location.search).get("q") ?? "";
    input.focus();
    start();
  }
})();
