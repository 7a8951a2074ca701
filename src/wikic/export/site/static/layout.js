// A force layout. Far groups of nodes push as one (Barnes-Hut), so a step costs n log n and not n squared.
"use strict";

class Layout {
  // Nodes have `near`, their neighbours. They start on a spiral in breadth-first order, the same every time.
  constructor(nodes, edges) {
    Object.assign(this, { nodes, edges, step: 0, steps: nodes.length > 2000 ? 100 : 220 });
    const order = new Set();
    for (const seed of [...nodes].sort((one, other) => other.near.length - one.near.length)) {
      const queue = order.has(seed) ? [] : [seed];
      order.add(seed);
      for (const node of queue) {
        for (const next of node.near) if (!order.has(next) && order.add(next)) queue.push(next);
      }
    }
    [...order].forEach((node, at) => {
      const [radius, angle] = [12 * Math.sqrt(at + 0.5), at * 2.39996];
      Object.assign(node, { x: radius * Math.cos(angle), y: radius * Math.sin(angle), vx: 0, vy: 0 });
    });
  }

  get settled() {
    return this.step >= this.steps || !this.nodes.length;
  }

  advance() {
    const heat = 0.01 ** (this.step++ / this.steps);
    for (const [one, other] of this.edges) Layout.pull(one, other, heat);
    const tree = Layout.cell(this.nodes);
    for (const node of this.nodes) Layout.push(node, tree, heat * 70);
    for (const node of this.nodes) {
      node.vx = (node.vx - node.x * heat * 0.05) * 0.6;
      node.vy = (node.vy - node.y * heat * 0.07) * 0.6;
      node.x += node.vx;
      node.y += node.vy;
    }
  }

  // A spring. It is weaker between hubs, and moves the smaller end more.
  static pull(one, other, heat) {
    const dx = other.x + other.vx - one.x - one.vx;
    const dy = other.y + other.vy - one.y - one.vy;
    const length = Math.sqrt(dx * dx + dy * dy) || 1;
    const force = ((length - 36) / length) * (heat / Math.min(one.near.length, other.near.length));
    const share = one.near.length / (one.near.length + other.near.length);
    other.vx -= dx * force * share;
    other.vy -= dy * force * share;
    one.vx += dx * force * (1 - share);
    one.vy += dy * force * (1 - share);
  }

  // Some nodes as their centre and extent, with the four quarters around that centre unless they are few.
  static cell(nodes) {
    let x = 0, y = 0, left = Infinity, right = -Infinity, top = Infinity, bottom = -Infinity;
    for (const node of nodes) {
      x += node.x / nodes.length;
      y += node.y / nodes.length;
      left = Math.min(left, node.x);
      right = Math.max(right, node.x);
      top = Math.min(top, node.y);
      bottom = Math.max(bottom, node.y);
    }
    const size = Math.max(right - left, bottom - top);
    if (nodes.length <= 6 || size < 0.01) return { x, y, size, nodes, quarters: null };
    const quarters = [[], [], [], []];
    for (const node of nodes) quarters[(node.x > x ? 1 : 0) + (node.y > y ? 2 : 0)].push(node);
    return { x, y, size, nodes, quarters: quarters.filter((quarter) => quarter.length).map(Layout.cell) };
  }

  static push(node, cell, strength) {
    const dx = node.x - cell.x, dy = node.y - cell.y;
    if (cell.size * cell.size * 1.5 < dx * dx + dy * dy) {
      Layout.repel(node, dx, dy, strength * cell.nodes.length);
    } else if (cell.quarters) {
      for (const quarter of cell.quarters) Layout.push(node, quarter, strength);
    } else {
      for (const other of cell.nodes) Layout.repel(node, node.x - other.x, node.y - other.y, strength);
    }
  }

  static repel(node, dx, dy, strength) {
    const force = strength / Math.max(dx * dx + dy * dy, 9);
    node.vx += dx * force;
    node.vy += dy * force;
  }
}
