// The tables, each under those that roll it. Only the rows in sight are made, so thousands cost nothing.
const FOLDER_FROM = 40; // top tables, past which names with a "/" are grouped

const plain = (name) => name.toLowerCase().replace(/[\s_-]+/g, " ").trim();
const without = (prefix, name) => (name.startsWith(prefix) ? name.slice(prefix.length) : name);

export default {
  template: `
    <div class="tree">
      <q-input v-model="search" dense outlined clearable placeholder="Find a table or item" aria-label="Find a table or item"
               @keydown.enter="search && lines.length && choose(lines[0])">
        <template #prepend><q-icon name="search" size="18px" /></template>
      </q-input>
      <q-virtual-scroll :items="lines" :virtual-scroll-item-size="27" role="tree" v-slot="{ item: line }">
        <div :key="line.id" role="treeitem" tabindex="0" :aria-label="line.table?.name ?? line.item ?? line.label"
             :title="line.table?.name ?? line.item"
             :aria-selected="isChosen(line)" :aria-expanded="line.opens ? line.isOpen : undefined"
             :class="['line', { mistaken: line.table?.mistaken, warned: warnedNames.has(line.table?.name), locked: line.table?.locked }]"
             :style="{ paddingLeft: 2 + 14 * line.depth + 'px' }"
             @click="choose(line)" @keydown.enter="choose(line)"
             @keydown.right="opened.set(line.id, true)" @keydown.left="opened.set(line.id, false)"
             @keydown.down.prevent="$event.target.nextElementSibling?.focus()"
             @keydown.up.prevent="$event.target.previousElementSibling?.focus()">
          <q-icon v-if="!search" :name="line.opens ? (line.isOpen ? 'expand_more' : 'chevron_right') : 'none'" size="18px"
                  @click.stop="opened.set(line.id, !line.isOpen)" />
          <q-icon :name="line.item ? 'diamond' : !line.table ? 'folder' : line.table.isCard ? 'style' : 'table_rows'" size="14px"
                  :class="['kind', { item: line.item }]" />
          <span :class="['name', { path: line.table && line.label.includes('/') }]">{{ line.label }}</span>
          <span class="aside">{{ line.aside }}</span>
        </div>
      </q-virtual-scroll>
      <div v-if="search && !lines.length" class="muted">Nothing has that name.</div>
      <datalist id="table-names" v-memo="[tables]"><option v-for="table in list" :value="table.name" /></datalist>
    </div>`,
  props: ["tables", "items", "namespaces", "chosen", "warned"],
  data: () => ({ search: "", opened: new Map() }),
  computed: {
    list() {
      return JSON.parse(this.tables ?? "[]");
    },
    chosenName() {
      return JSON.parse(this.chosen ?? "null");
    },
    warnedNames() {
      return new Set(JSON.parse(this.warned ?? "[]"));
    },
    prefixes() {
      return JSON.parse(this.namespaces ?? '["", ""]');
    },
    lines() {
      return this.search ? this.found(plain(this.search)) : this.branches();
    },
  },
  methods: {
    isChosen(line) {
      return line.table?.name === this.chosenName;
    },
    // Those that have every word. A whole name comes first; then items before tables, and short names before long.
    found(words) {
      const has = (name) => words.split(" ").every((word) => plain(name).includes(word));
      const items = JSON.parse(this.items ?? "[]").filter(has);
      const tables = this.list.filter((table) => has(table.name));
      const cards = new Set(tables.filter((table) => table.isCard).map((table) => table.name));
      const lines = [
        ...items.filter((item) => !cards.has(item)).map((item) => ({ id: `\n${item}`, item, label: without(this.prefixes[1], item) })),
        ...tables.map((table) => ({ id: table.name, table, label: without(this.prefixes[0], table.name) })),
      ];
      const isWhole = (line) => [line.label, line.item ?? line.table.name].some((name) => plain(name) === words);
      const rank = (line) => (isWhole(line) ? 0 : 2) + (line.item ? 0 : 1);
      return lines.sort((one, other) => rank(one) - rank(other) || one.label.length - other.label.length).map((line) => ({ ...line, depth: 0.3 }));
    },
    branches() {
      const lines = [];
      const unfolded = new Set();
      const tops = this.list.filter((table) => table.isTop);
      const add = (table, parent, depth, folder) => {
        const id = `${parent}\n${table.name}`;
        const opens = table.children.length > 0;
        const isOpen = opens && (this.opened.get(id) ?? (tops.length < FOLDER_FROM && depth < 3 && !unfolded.has(table)));
        const label = without(this.prefixes[0], without(folder, table.name));
        lines.push({ id, label, depth, table, opens, isOpen, aside: table.size });
        if (!isOpen) return;
        unfolded.add(table);
        table.children.forEach((child) => add(this.list[child], id, depth + 1, folder));
      };
      const folderOf = ({ name }) => (tops.length < FOLDER_FROM ? "" : name.slice(0, name.indexOf("/") + 1));
      for (const [folder, tables] of Map.groupBy(tops, folderOf)) {
        const isOpen = !folder || this.opened.get(folder);
        if (folder) lines.push({ id: folder, label: without(this.prefixes[0], folder.slice(0, -1)), depth: 0, opens: true, isOpen, aside: tables.length });
        if (isOpen) tables.forEach((table) => add(table, "", folder ? 1 : 0, folder));
      }
      return lines;
    },
    choose(line) {
      if (line.table) this.$emit("choose", { name: line.table.name });
      else if (line.item) this.$emit("study", { name: line.item });
      else this.opened.set(line.id, !line.isOpen);
    },
  },
};
