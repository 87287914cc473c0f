// The tables, each under those that roll it. Only the rows in sight are made, so thousands cost nothing.
const FOLDER_FROM = 40; // top tables, past which names with a "/" are grouped

export default {
  template: `
    <div class="tree">
      <q-input v-model="search" dense outlined clearable placeholder="Find a table or item" aria-label="Find a table or item">
        <template #prepend><q-icon name="search" size="18px" /></template>
      </q-input>
      <q-virtual-scroll :items="lines" :virtual-scroll-item-size="27" role="tree" v-slot="{ item: line }">
        <div :key="line.id" role="treeitem" tabindex="0" :aria-label="line.label" :title="line.table?.name"
             :aria-selected="isChosen(line)" :aria-expanded="line.opens ? line.isOpen : undefined"
             :class="['line', { mistaken: line.table?.mistaken, locked: line.table?.locked }]"
             :style="{ paddingLeft: 2 + 14 * line.depth + 'px' }"
             @click="choose(line)" @keydown.enter="choose(line)"
             @keydown.right="opened.set(line.id, true)" @keydown.left="opened.set(line.id, false)"
             @keydown.down.prevent="$event.target.nextElementSibling?.focus()"
             @keydown.up.prevent="$event.target.previousElementSibling?.focus()">
          <q-icon :name="line.opens ? (line.isOpen ? 'expand_more' : 'chevron_right') : 'none'" size="18px"
                  @click.stop="opened.set(line.id, !line.isOpen)" />
          <q-icon :name="!line.table ? 'folder' : line.table.isCard ? 'style' : 'table_rows'" size="14px" class="kind" />
          <span class="name">{{ line.label }}</span>
          <span class="aside">{{ line.aside }}</span>
        </div>
      </q-virtual-scroll>
      <div v-if="search && !lines.length" class="muted">Nothing has that name.</div>
      <datalist id="table-names" v-memo="[tables]"><option v-for="table in list" :value="table.name" /></datalist>
    </div>`,
  props: ["tables", "chosen"],
  data: () => ({ search: "", opened: new Map() }),
  computed: {
    list() {
      return JSON.parse(this.tables ?? "[]");
    },
    chosenName() {
      return JSON.parse(this.chosen ?? "null");
    },
    lines() {
      return this.search ? this.found(this.search.toLowerCase()) : this.branches();
    },
  },
  methods: {
    isChosen(line) {
      return line.table?.name === this.chosenName;
    },
    found(words) {
      const has = (name) => name.toLowerCase().includes(words);
      const line = (table, aside) => ({ id: table.name, label: table.name, depth: 0, table, aside });
      const byName = this.list.filter((table) => has(table.name)).map((table) => line(table, ""));
      const byItem = this.list.filter((table) => !has(table.name) && table.items.some(has));
      return [...byName, ...byItem.map((table) => line(table, table.items.find(has)))];
    },
    branches() {
      const lines = [];
      const unfolded = new Set();
      const tops = this.list.filter((table) => table.isTop);
      const add = (table, parent, depth, folder) => {
        const id = `${parent}\n${table.name}`;
        const opens = table.children.length > 0;
        const isOpen = opens && (this.opened.get(id) ?? (tops.length < FOLDER_FROM && depth < 3 && !unfolded.has(table)));
        const label = table.name.startsWith(folder) ? table.name.slice(folder.length) : table.name;
        lines.push({ id, label, depth, table, opens, isOpen, aside: table.size });
        if (!isOpen) return;
        unfolded.add(table);
        table.children.forEach((child) => add(this.list[child], id, depth + 1, folder));
      };
      const folderOf = ({ name }) => (tops.length < FOLDER_FROM ? "" : name.slice(0, name.indexOf("/") + 1));
      for (const [folder, tables] of Map.groupBy(tops, folderOf)) {
        const isOpen = !folder || this.opened.get(folder);
        if (folder) lines.push({ id: folder, label: folder.slice(0, -1), depth: 0, opens: true, isOpen, aside: tables.length });
        if (isOpen) tables.forEach((table) => add(table, "", folder ? 1 : 0, folder));
      }
      return lines;
    },
    choose(line) {
      if (line.table) this.$emit("choose", { name: line.table.name });
      else this.opened.set(line.id, !line.isOpen);
    },
  },
};
