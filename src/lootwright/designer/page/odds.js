// Each item's odds. Only the rows in sight are made.
export default {
  template: `
    <div :class="['odds', { settles: hasRates }]" role="table" aria-label="Odds">
      <q-input v-if="all.length > 15" v-model="search" dense outlined clearable placeholder="Filter items" aria-label="Filter items" />
      <div class="odds-row head">
        <span class="name">item</span>
        <button :class="['change', { chosen: byChange }]" :aria-pressed="byChange" @click="byChange = !byChange"
                title="Since the last save, in points of percent. Click to put the largest first.">change</button>
        <span class="figure">chance</span><span class="minor one-in">1 in</span><span class="minor mean">mean</span>
        <span v-if="hasRates" class="minor rate">long run</span>
      </div>
      <q-virtual-scroll :items="shown" :virtual-scroll-item-size="28"
                        :virtual-scroll-slice-ratio-before="0.3" :virtual-scroll-slice-ratio-after="0.3" v-slot="{ item }">
        <div :key="item.name" class="odds-row" role="row" tabindex="0" :aria-label="item.name" :title="item.title"
             @click="$emit('choose', { name: item.name })" @keydown.enter="$emit('choose', { name: item.name })">
          <span class="bar" :style="{ width: 100 * item.bar + '%' }"></span>
          <span class="name">{{ short(item.name) }}</span>
          <span :class="['change', item.direction]">{{ item.change }}</span>
          <span class="figure">{{ item.text }}</span>
          <span class="minor one-in">{{ item.oneIn }}</span>
          <span class="minor mean">{{ item.mean }}</span>
          <span v-if="hasRates" class="minor rate">{{ longRuns.get(item.name) ?? "0%" }}</span>
        </div>
      </q-virtual-scroll>
    </div>`,
  props: ["rows", "namespace", "settles", "rates"],
  data: () => ({ search: "", byChange: false }),
  computed: {
    hasRates() {
      return this.settles === "true";
    },
    longRuns() {
      return new Map(this.hasRates ? JSON.parse(this.rates ?? "[]") : []);
    },
    // Pity may bring an item that the first roll cannot.
    all() {
      const rows = JSON.parse(this.rows ?? "[]");
      const listed = new Set(rows.map((row) => row.name));
      const later = [...this.longRuns.keys()].filter((name) => !listed.has(name));
      return [...rows, ...later.map((name) => ({ name, text: "0%", mean: "0", bar: 0, moved: -1 }))];
    },
    shown() {
      const words = this.all.length > 15 ? (this.search ?? "").toLowerCase().replaceAll("_", " ") : "";
      const rows = this.all.filter((item) => item.name.toLowerCase().replaceAll("_", " ").includes(words));
      return this.byChange ? rows.sort((one, other) => other.moved - one.moved) : rows;
    },
  },
  methods: {
    short(name) {
      const prefix = JSON.parse(this.namespace);
      return name.startsWith(prefix) ? name.slice(prefix.length) : name;
    },
  },
};
