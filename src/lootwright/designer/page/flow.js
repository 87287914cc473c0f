// Ribbons from a table down to its items. Each item has a line of its own, and each table faces the middle of its own.
const LINE = 14;
const BAR = 8;

export default {
  template: `
    <div class="ribbons">
      <q-resize-observer @resize="size = $event" />
      <svg :height="layout.height" width="100%">
        <path v-for="link in layout.links" :class="link.to.kind" :d="link.path" :stroke-width="link.width">
          <title>{{ link.from.label }} → {{ link.to.label }}</title>
        </path>
        <g v-for="(node, index) in layout.nodes" :class="node.kind" role="button" tabindex="0" :aria-label="node.label"
           @click="$emit('choose', { index })" @keydown.enter="$emit('choose', { index })">
          <title>{{ node.label }}</title>
          <rect :x="node.x" :y="node.top" :width="${BAR}" :height="Math.max(node.height, 1.5)" rx="1.5" />
          <text :x="node.x + ${BAR + 5}" :y="node.top + node.height / 2" dy="0.35em">
            {{ node.label.length > node.letters ? "…" + node.label.slice(1 - node.letters) : node.label }}
            <tspan class="figure" dx="3">{{ node.figure }}</tspan>
          </text>
        </g>
      </svg>
    </div>`,
  props: ["graph"],
  data: () => ({ size: { width: 0, height: 0 } }),
  computed: {
    layout() {
      const graph = JSON.parse(this.graph ?? '{"nodes": [], "links": []}');
      const nodes = graph.nodes.map((node) => ({ ...node, ins: [], outs: [] }));
      const links = graph.links.map(([from, to, value]) => ({ from: nodes[from], to: nodes[to], value }));
      links.forEach((link) => (link.from.outs.push(link), link.to.ins.push(link)));
      const sum = (list, of = (each) => each.value) => list.reduce((total, each) => total + of(each), 0);
      const middle = (node) => node.top + node.height / 2;
      const ends = nodes.filter((node) => !node.outs.length);
      const tables = nodes.filter((node) => node.outs.length);
      const columns = 1 + Math.max(0, ...tables.map((node) => node.depth));
      const letters = Math.min(32, Math.max(0, ...ends.map((node) => node.label.length)));
      const step = Math.max(this.size.width - 6 * letters - 80, 100) / columns;
      const scale = Math.max(this.size.height - 4 - LINE * ends.length, 50) / sum(ends, (node) => sum(node.ins));
      nodes.forEach((node) => (node.height = scale * Math.max(sum(node.ins), sum(node.outs))));

      let bottom = LINE / 2;
      for (const node of ends) {
        Object.assign(node, { x: columns * step, top: bottom, letters });
        bottom += node.height + LINE;
      }
      for (let depth = columns - 1; depth >= 0; depth--) {
        const column = tables.filter((node) => node.depth === depth);
        for (const node of column) {
          const top = sum(node.outs, (link) => link.value * middle(link.to)) / sum(node.outs) - node.height / 2;
          Object.assign(node, { x: depth * step, top, letters: Math.floor(step / 6) - 2 });
        }
        let free = LINE / 2;
        for (const node of column.sort((one, other) => one.top - other.top)) {
          node.top = Math.max(node.top, free);
          free = node.top + node.height + LINE;
        }
        bottom = Math.max(bottom, free);
      }
      for (const node of nodes) {
        for (const [side, far, end] of [[node.outs, "to", "start"], [node.ins, "from", "end"]]) {
          let y = node.top;
          for (const link of side.sort((one, other) => middle(one[far]) - middle(other[far]))) {
            link[end] = y + (scale * link.value) / 2;
            y += scale * link.value;
          }
        }
      }
      for (const link of links) {
        const [left, right] = [link.from.x + BAR, link.to.x];
        const bend = left + Math.min(right - left, step) / 2;
        link.path = `M${left},${link.start}C${bend},${link.start} ${bend},${link.end} ${Math.min(right, 2 * bend - left)},${link.end}H${right}`;
        link.width = Math.max(scale * link.value, 1);
      }
      return { nodes, links, height: bottom - LINE / 2 };
    },
  },
};
