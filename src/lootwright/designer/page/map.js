// A dungeon's picture, with a button over each room. As an image, the SVG can run nothing.
const UNITS = 100; // of the picture's viewBox, to a cell

export default {
  template: `
    <div class="map">
      <svg v-if="svg" :viewBox="viewBox.join(' ')" :style="{ width: zoom * 100 + '%', height: zoom * 100 + '%' }">
        <image :href="address" :width="viewBox[2]" :height="viewBox[3]" />
        <path v-for="room in roomList" role="button" tabindex="0" :aria-label="'Room ' + room.id" :d="room.path"
              :class="{ chosen: room.id === JSON.parse(chosen ?? 'null'), whole: room.isWhole }"
              @click="$emit('choose', { id: room.id })" @keydown.enter="$emit('choose', { id: room.id })" />
      </svg>
      <div class="zoom">
        <q-btn flat dense icon="remove" aria-label="Zoom out" :disable="zoom <= 1" @click="zoom /= 1.5" />
        <q-btn flat dense icon="add" aria-label="Zoom in" @click="zoom *= 1.5" />
      </div>
    </div>`,
  props: ["svg", "rooms", "chosen"],
  data: () => ({ zoom: 1 }),
  computed: {
    address() {
      return `data:image/svg+xml,${encodeURIComponent(JSON.parse(this.svg))}`;
    },
    viewBox() {
      return JSON.parse(this.svg).match(/viewBox="([^"]*)"/)[1].split(" ");
    },
    roomList() {
      const outline = (box) => {
        const [x, y, width, height] = box.map((cells) => cells * UNITS);
        return `M${x} ${y}h${width}v${height}h${-width}z`;
      };
      return JSON.parse(this.rooms).map(([id, boxes]) => ({ id, path: boxes.map(outline).join(""), isWhole: boxes.length === 1 }));
    },
  },
};
