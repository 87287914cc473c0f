// Each item's odds. Only the rows in sight are made.
export default {
  template: `
    <div class="odds" role="table" aria-label="Odds">
      <q-input v-if="all.length > 15" v-model="search" dense outlined clearable placeholder="Filter items" aria-label="Filter items" />
      <div class="odds-row head">
        <span class="name">item</span>
        <button :class="['change', { chosen: byChange }]" :aria-pressed="byChange" @click="byChange = !byChange"
                title="Since the last save, in points of percent. Click to put the largest first.">change</button>
        <span class="figure">chance</span><span class="minor">1 in</span><span class="minor">mean</span>
      </div>
      <q-virtual-scroll :items="shown" :virtual-scroll-item-size="28"
                        :virtual-scroll-slice-ratio-before="0.3" :virtual-scroll-slice-ratio-after="0.3" v-slot="{ item }">
        <div :key="item.name" class="odds-row" role="row" tabindex="0" :aria-label="item.name" :title="item.title"
             @click="$emit('choose', { name: item.name })" @keydown.enter="$emit('choose', { name: item.name })">
          <span class="bar" :style="{ width: 100 * item.bar + '%' }"></span>
          <span class="name">{{ item.name }}</span>
          <span :class="['change', item.direction]">{{ item.change }}</span>
          <span class="figure">{{ item.text }}</span>
          <span class="minor">{{ item.oneIn }}</span>
          <span class="minor">{{ item.mean }}</span>
        </div>
      </q-virtual-scroll>
    </div>`,
  props: ["rows"],
  data: () => ({ search: "", byChange: false }),
  computed: {
    all() {
      return JSON.parse(this.rows ?? "[]");
    },
    shown() {
      const words = this.all.length > 15 ? (this.search ?? "").toLowerCase() : "";
      const rows = this.all.filter((item) => item.name.toLowerCase().includes(words));
      return this.byChange ? rows.sort((one, other) => other.moved - one.moved) : rows;
    },
  },
};
