// What every page does: citation cards, marked lines, the theme, and following changes on disk.
"use strict";

const site = (() => {
  const { root, version } = document.documentElement.dataset;
  const requests = new Map();
  const receivers = new Map();
  window.wikic_receive = (name, value) => receivers.get(name)(value);

  // Data comes as scripts, since a page at file:// may not fetch.
  function load(name) {
    if (!requests.has(name)) {
      requests.set(name, new Promise((resolve, reject) => {
        receivers.set(name, resolve);
        const onerror = () => {
          requests.delete(name);
          reject(new Error(`Could not load ${name}`));
        };
        document.head.append(element("script", { src: `${root}data/${name}.js`, onerror }));
      }));
    }
    return requests.get(name);
  }

  // Children are nodes or text. No script here ever parses text as HTML.
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // Asks the viewer. The error's message is for the reader.
  async function post(action, request) {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
    const reply = await fetch(root + action, options).catch(() => null);
    if (!reply?.ok) throw new Error(reply ? await reply.text() : document.querySelector(".trouble").dataset.gone);
    return reply.json();
  }

  return { root, version, load, element, post };
})();

(function citationCards() {
  let open = null;
  let owner = null;
  let timer = 0;
  let peeking = false; // A finger cannot hover, so its first tap shows the card and its second opens the source.

  function hide() {
    clearTimeout(timer);
    if (open) open.hidden = true;
    open = owner = null;
  }

  function show(citation) {
    hide();
    open = document.getElementById(citation.dataset.card);
    open.hidden = false;
    owner = citation;
    const box = citation.getBoundingClientRect();
    const margin = 8;
    const barEnd = Math.max(0, document.querySelector(".bar").getBoundingClientRect().bottom);
    const [roomAbove, roomBelow] = [box.top - barEnd - 2 * margin, innerHeight - box.bottom - 2 * margin];
    open.style.maxHeight = "";
    const above = open.offsetHeight > roomBelow && roomAbove > roomBelow;
    open.style.maxHeight = `${Math.max(200, above ? roomAbove : roomBelow)}px`;
    const left = Math.min(box.left - 48, document.documentElement.clientWidth - open.offsetWidth - margin);
    open.style.left = `${scrollX + Math.max(margin, left)}px`;
    open.style.top = `${scrollY + (above ? box.top - open.offsetHeight - margin : box.bottom + margin)}px`;
  }

  function hideSoon() {
    clearTimeout(timer);
    timer = setTimeout(hide, 200);
  }

  const leave = (event) => event.pointerType === "touch" || hideSoon();
  for (const citation of document.querySelectorAll("a[data-card]")) {
    citation.setAttribute("aria-describedby", citation.dataset.card);
    citation.addEventListener("pointerenter", (event) => event.pointerType === "touch" || show(citation));
    citation.addEventListener("pointerdown", (event) => {
      peeking = event.pointerType === "touch" && owner !== citation;
    });
    citation.addEventListener("click", (event) => {
      if (!peeking) return;
      peeking = false;
      event.preventDefault();
      show(citation);
    });
    citation.addEventListener("focus", () => show(citation));
    citation.addEventListener("pointerleave", leave);
    citation.addEventListener("blur", hideSoon);
  }
  for (const card of document.querySelectorAll(".card")) {
    card.addEventListener("pointerenter", () => clearTimeout(timer));
    card.addEventListener("pointerleave", leave);
  }
  addEventListener("keydown", (event) => event.key === "Escape" && hide());
  addEventListener("returned", hide);
  addEventListener("pointerdown", (event) => event.target.closest(".card, a[data-card]") || hide());
})();

// A long run of citations shows its first two, and a button for the rest. One that the next run repeats, as that
// of a bold label does, is not shown.
(function foldCitations() {
  const isCitation = (node) => node?.nodeName === "SUP" && node.firstChild?.dataset?.card;
  const cardsOf = (run) => run.map((citation) => citation.firstChild.dataset.card).join();
  const runs = [];
  for (const citation of [...document.querySelectorAll(".prose sup")].filter(isCitation)) {
    if (isCitation(citation.previousSibling)) runs.at(-1).push(citation);
    else runs.push([citation]);
  }
  for (const [at, run] of runs.entries()) {
    const next = runs[at + 1];
    if (next?.[0].parentNode === run[0].parentNode && cardsOf(next) === cardsOf(run)) {
      for (const citation of run) citation.remove();
      continue;
    }
    if (run.length < 4) continue;
    const rest = run.slice(2);
    const onclick = ({ target }) => {
      for (const citation of rest) citation.hidden = false;
      rest[0].firstChild.focus();
      target.remove();
    };
    for (const citation of rest) citation.hidden = true;
    run.at(-1).after(site.element("button", { type: "button", className: "cites", onclick }, `+${rest.length}`));
  }
})();

(function markedLines() {
  const source = document.querySelector(".source");
  if (!source) return;
  const span = (text) => text.split("-").map(Number);
  const quotes = (new URLSearchParams(location.search).get("quote") ?? "").split(",").map(span);

  function mark(scroll) {
    for (const old of source.querySelectorAll(".marked, .quoted")) old.classList.remove("marked", "quoted");
    const wanted = /^#L(\d+)(?:-L?(\d+))?$/.exec(location.hash);
    if (!wanted) return;
    const [first, last] = [Number(wanted[1]), Number(wanted[2] ?? wanted[1])];
    const lines = [...source.querySelectorAll(".line")].filter((line) => {
      const number = Number(line.id.slice(1));
      return first <= number && number <= last;
    });
    for (const line of lines) {
      line.classList.add("marked");
      for (const piece of line.querySelectorAll("[data-span]")) {
        const [start, end] = span(piece.dataset.span);
        piece.classList.toggle("quoted", quotes.some(([from, to]) => from < end && start < to));
      }
    }
    if (scroll) (source.querySelector(".quoted") ?? lines[0])?.scrollIntoView({ block: "center" });
  }

  mark(false);
  addEventListener("load", () => mark(performance.getEntriesByType("navigation")[0]?.type === "navigate"));
  addEventListener("hashchange", () => mark(true));

  let gap = -1;
  document.querySelector(".next-gap")?.addEventListener("click", () => {
    const lines = [...new Set([...source.querySelectorAll(".uncovered")].map((piece) => piece.closest(".line")))];
    gap = (gap + 1) % lines.length;
    history.replaceState(null, "", `#${lines[gap].id}`);
    mark(true);
  });
})();

document.querySelector("button.theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  dispatchEvent(new Event("themechange"));
  try {
    localStorage.setItem("wikic-theme", dataset.theme);
  } catch {
    // The choice lasts for this page only.
  }
});

// Going back lands on the link that was followed. A browser may forget the place in a page that came from disk.
(function keepPlace() {
  const links = () => [...document.querySelectorAll("main a[href]")];
  addEventListener("click", (event) => {
    const link = event.target.closest("main a[href]");
    if (link && !event.defaultPrevented) history.replaceState({ top: scrollY, link: links().indexOf(link) }, "");
  });
  addEventListener("pageshow", () => {
    if (history.state?.top === undefined) return;
    const link = links()[history.state.link];
    for (let fold = link?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    link?.closest("sup")?.removeAttribute("hidden");
    link?.focus({ preventScroll: true });
    scrollTo(0, history.state.top);
    history.replaceState(null, "");
    dispatchEvent(new Event("returned"));
  });
})();

(function followChanges() {
  if (!site.version) return;
  const trouble = document.querySelector(".trouble");

  // The wiki's version on disk, or what is wrong.
  async function look() {
    try {
      const reply = await fetch(`${site.root}version`);
      const text = await reply.text();
      return reply.ok ? { version: text } : { problem: `${trouble.dataset.unreadable} ${text}` };
    } catch {
      return { problem: trouble.dataset.gone };
    }
  }

  async function check() {
    const started = performance.now();
    if (!document.hidden) {
      const { version, problem = "" } = await look();
      const searching = document.activeElement?.matches("input[type=search]") && document.activeElement.value;
      const asking = document.querySelector("textarea")?.value || document.querySelector("[aria-busy=true]");
      if (version && version !== site.version && !searching && !asking) return location.reload();
      if (version && !trouble.hidden) dispatchEvent(new Event("recovered"));
      if (problem !== trouble.textContent) trouble.textContent = problem;
      trouble.hidden = !problem;
    }
    // A large wiki takes longer to look over, so it is asked less often.
    setTimeout(check, Math.min(5000, 1000 + 5 * (performance.now() - started)));
  }

  setTimeout(check, 1000);
})();
