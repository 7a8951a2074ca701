// The whole wiki on a canvas. The layout settles a few steps a frame, so the page answers from the start.
"use strict";

(async function graph() {
  const MOST_LINES = 5000;
  const { element } = site;
  const canvas = document.querySelector("canvas");
  const pen = canvas.getContext("2d");
  const finder = document.querySelector(".find");
  const details = document.querySelector(".chosen");
  const boxes = [...document.querySelectorAll(".legend input")];
  const [{ rows }, links] = await Promise.all([site.load("pages"), site.load("links")]);

  const nodes = links.map((_, number) => {
    const [href, title, folder, summary] = rows[number];
    const path = decodeURIComponent(href).replace(/^wiki\/(.*)\.html$/, "$1.md");
    return { href, title, summary, path, box: boxes.find((box) => box.value === folder), near: [], x: 0, y: 0, vx: 0, vy: 0 };
  });
  const edges = [];
  const seen = new Set();
  links.forEach((targets, from) => targets.forEach((to) => {
    const key = Math.min(from, to) * nodes.length + Math.max(from, to);
    if (seen.has(key)) return;
    seen.add(key);
    edges.push([nodes[from], nodes[to]]);
    nodes[from].near.push(nodes[to]);
    nodes[to].near.push(nodes[from]);
  }));
  const byLinks = (one, other) => other.near.length - one.near.length;
  const ranked = [...nodes].sort(byLinks);
  const layout = new Layout(nodes, edges);

  // Until the reader moves it, the view keeps `framed` in sight while the layout settles.
  const view = { x: 0, y: 0, scale: 1, framed: nodes };
  let [chosen, hovered, requested, resting, width, height] = [null, null, false, 0, 0, 0];
  let labels = [];

  const radius = (node) => Math.min(14, (2.2 + 0.55 * Math.sqrt(node.near.length)) * Math.max(0.45, view.scale ** 0.6));
  const inSight = (node) => node.shown && node.sx > -20 && node.sx < width + 20 && node.sy > -20 && node.sy < height + 20;

  function frame(some) {
    if (!some.length) return;
    const extent = (key) => some.reduce(([low, high], n) => [Math.min(low, n[key]), Math.max(high, n[key])], [Infinity, -Infinity]);
    const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
    view.scale = Math.min(5, (width * 0.82) / (right - left || 1), (height * 0.85) / (bottom - top || 1));
    [view.x, view.y] = [(left + right) / 2, (top + bottom) / 2];
  }

  function strokeEdges(some, colour, alpha, thickness = 1) {
    Object.assign(pen, { strokeStyle: colour, globalAlpha: alpha, lineWidth: thickness });
    pen.beginPath();
    for (const [one, other] of some) {
      pen.moveTo(one.sx, one.sy);
      pen.lineTo(other.sx, other.sy);
    }
    pen.stroke();
  }

  function fillNodes(some, alpha) {
    pen.globalAlpha = alpha;
    const colours = new Map(boxes.map((box) => [box, getComputedStyle(box).accentColor]));
    let box = null;
    for (const node of some) {
      const size = radius(node);
      if (node.box !== box) pen.fillStyle = colours.get((box = node.box));
      if (size < 2.2) {
        pen.fillRect(node.sx - size * 0.9, node.sy - size * 0.9, size * 1.8, size * 1.8); // As round, and far faster.
      } else {
        pen.beginPath();
        pen.arc(node.sx, node.sy, size, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  function shortened(title) {
    const letters = [...title].slice(0, 40);
    while (pen.measureText(letters.join("")).width > 180) letters.pop();
    return letters.join("") === title ? title : `${letters.join("").trimEnd()}…`;
  }

  // The best-linked pages are named first, and a name that would cover another is left for a closer look.
  function placeLabels(some, placed) {
    const room = some.length > 300 ? 14 : 2;
    // Among many, pages with no link would take the free space and hide what the wiki is about.
    for (const node of some.slice(0, 400).filter((node) => node.near.length || some.length <= 100)) {
      const label = labelOf(node);
      const covers = (old) => Math.abs(old.x - label.x) < old.node.half + node.half + room && Math.abs(old.y - label.y) < 13 + room;
      if (!placed.some(covers)) placed.push(label);
    }
    return placed;
  }

  function labelOf(node) {
    node.label ??= shortened(node.title);
    node.half ??= pen.measureText(node.label).width / 2;
    return { node, x: Math.max(node.half + 4, Math.min(width - node.half - 4, node.sx)), y: node.sy + radius(node) + 13 };
  }

  // Hovering dims names and adds some, but moves none, so a name is still there when the pointer reaches it.
  function writeLabels(named, lit, style) {
    Object.assign(pen, { font: `12px ${style.fontFamily}`, textAlign: "center", lineWidth: 3, lineJoin: "round" });
    Object.assign(pen, { strokeStyle: style.backgroundColor, fillStyle: style.color });
    labels = placeLabels(named, []);
    const shown = hovered ? [...placeLabels(lit, [...labels]).filter(({ node }) => node !== hovered), labelOf(hovered)] : labels;
    for (const { node, x, y } of shown) {
      pen.globalAlpha = hovered && !lit.includes(node) ? 0.25 : 1;
      pen.strokeText(node.label, x, y);
      pen.fillText(node.label, x, y);
    }
  }

  // Beyond a few thousand, lines are only a haze. Those that leave the screen go first, and then an even share.
  function linesToDraw() {
    const touching = edges.filter(([one, other]) => one.shown && other.shown && (inSight(one) || inSight(other)));
    const lines = touching.length > MOST_LINES ? touching.filter((ends) => ends.every(inSight)) : touching;
    const every = Math.ceil(lines.length / MOST_LINES);
    return lines.filter((_, at) => at % every === 0);
  }

  function draw(quick) {
    const style = getComputedStyle(canvas);
    const ratio = devicePixelRatio;
    [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const size = [Math.round(width * ratio), Math.round(height * ratio)];
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, width, height);
    if (view.framed) frame(view.framed);
    for (const node of nodes) {
      node.shown = node.box.checked;
      node.sx = (node.x - view.x) * view.scale + width / 2;
      node.sy = (node.y - view.y) * view.scale + height / 2;
    }
    const visible = ranked.filter(inSight);
    const focus = hovered ?? chosen;
    const around = (node) => [node, ...node.near.filter(inSight).sort(byLinks)];
    const lit = focus ? around(focus) : [];
    const lines = quick ? [] : linesToDraw();
    const haze = Math.max(0.1, Math.min(0.4, 12 / Math.sqrt(lines.length)));
    strokeEdges(lines, style.color, haze * (focus ? 0.25 : 0.6), 1 / ratio);
    fillNodes(visible, focus ? 0.25 : 0.9);
    if (focus) strokeEdges(focus.near.filter((node) => node.shown).map((node) => [focus, node]), style.accentColor, 0.6);
    fillNodes(lit, 1);
    writeLabels(chosen ? around(chosen) : visible, lit, style);
  }

  function redraw() {
    if (requested) return;
    requested = true;
    requestAnimationFrame(() => {
      requested = false;
      const until = performance.now() + 30;
      while (!layout.settled && performance.now() < until) layout.advance();
      // Lines are most of a frame's cost, so a large graph gets them only once it is at rest.
      const quick = edges.length > MOST_LINES;
      draw(quick);
      clearTimeout(resting);
      if (quick && layout.settled) resting = setTimeout(() => draw(false), 200);
      canvas.dataset.settled = layout.settled;
      if (!layout.settled) redraw();
    });
  }

  function listOf(some) {
    const item = (node) => element("li", {}, element("button", { type: "button", onclick: () => choose(node, true) }, node.title));
    return element("ul", { className: "plain" }, ...some.slice(0, 100).map(item));
  }

  function choose(node, follow) {
    const focused = details.contains(document.activeElement);
    chosen = node;
    history.replaceState(null, "", node ? `#${encodeURI(node.path).replaceAll("#", "%23")}` : location.pathname);
    details.replaceChildren();
    if (node) {
      const link = element("a", { href: site.root + node.href }, node.title);
      details.append(element("h2", {}, link), element("p", {}, node.summary), listOf([...node.near].sort(byLinks)));
      node.box.checked = true;
      if (follow) view.framed = [node, ...node.near];
      if (focused) link.focus();
    }
    redraw();
  }

  // The page whose name is under the pointer, or else the nearest dot.
  function nodeAt(event) {
    const label = labels.find(({ node, x, y }) => Math.abs(event.offsetX - x) <= node.half && Math.abs(event.offsetY - y + 4) <= 7);
    if (label) return label.node;
    let [best, nearest] = [null, event.pointerType === "touch" ? 24 : 10];
    for (const node of nodes) {
      const distance = node.shown ? Math.hypot(node.sx - event.offsetX, node.sy - event.offsetY) - radius(node) : Infinity;
      if (distance < nearest) [best, nearest] = [node, distance];
    }
    return best;
  }

  function pan(dx, dy) {
    Object.assign(view, { x: view.x - dx / view.scale, y: view.y - dy / view.scale, framed: null });
    redraw();
  }

  function zoom(factor, x = width / 2, y = height / 2) {
    pan(width / 2 - x, height / 2 - y);
    view.scale = Math.max(0.02, Math.min(12, view.scale * factor));
    pan(x - width / 2, y - height / 2);
  }

  function fit() {
    view.framed = nodes.filter((node) => node.box.checked);
    redraw();
  }

  const pointers = new Map();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [x, y] = [event.offsetX, event.offsetY];
    const last = pointers.get(event.pointerId);
    if (!last) {
      const under = nodeAt(event);
      if (under !== hovered) redraw();
      hovered = under;
      canvas.style.cursor = hovered ? "pointer" : "";
      return;
    }
    const other = [...pointers.values()].find((point) => point !== last);
    if (other) zoom(Math.hypot(x - other[0], y - other[1]) / (Math.hypot(last[0] - other[0], last[1] - other[1]) || 1), ...other);
    else pan(x - last[0], y - last[1]);
    travelled += Math.hypot(x - last[0], y - last[1]);
    pointers.set(event.pointerId, [x, y]);
  });
  canvas.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  // Choosing changes the names, so the second click of a double-click keeps what the first one chose.
  canvas.addEventListener("click", (event) => travelled < 6 && event.detail < 2 && choose(nodeAt(event), false));
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => {
    hovered = null;
    redraw();
  });
  canvas.addEventListener("dblclick", () => chosen && location.assign(site.root + chosen.href));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
  }, { passive: false });
  const keys = {
    ArrowLeft: () => pan(60, 0), ArrowRight: () => pan(-60, 0), ArrowUp: () => pan(0, 60), ArrowDown: () => pan(0, -60),
    "+": () => zoom(1.3), "=": () => zoom(1.3), "-": () => zoom(1 / 1.3), 0: fit, Escape: () => choose(null),
  };
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
  for (const button of document.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => (button.dataset.zoom === "fit" ? fit() : zoom(Number(button.dataset.zoom))));
  }
  finder.addEventListener("input", () => {
    const wanted = finder.value.trim().toLowerCase();
    const fileName = (node) => (/\/|\.md$/.test(wanted) ? node.path : node.path.replace(/^.*\/|\.md$/g, ""));
    const found = wanted ? ranked.filter((node) => `${node.title}\n${fileName(node)}`.toLowerCase().includes(wanted)) : [];
    found.sort((one, other) => one.title.length - other.title.length);
    details.replaceChildren(wanted && !found.length ? element("p", { className: "soft" }, finder.dataset.none) : listOf(found));
  });
  finder.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) details.querySelector("button")?.click();
  });
  for (const box of boxes) box.addEventListener("change", redraw);
  addEventListener("themechange", redraw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  new ResizeObserver(redraw).observe(canvas);
  choose(nodes.find((node) => node.path === decodeURIComponent(location.hash.slice(1))), true);
})();
