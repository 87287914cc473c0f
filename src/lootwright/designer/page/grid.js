// Rows and columns of text. It knows nothing of decks: each edit goes to the server, which sends the rows back.
// Below them is a blank row, which is in no file until something is typed in it.
import { AllCommunityModule, ModuleRegistry, createGrid, themeQuartz } from "nicegui-aggrid";

ModuleRegistry.registerModules([AllCommunityModule]);

const TYPING_PAUSE = 140;
const SHADING_PAUSE = 100; // repainting two rows at the Enter that ends an edit would hold up its odds
const PINNED_SHARE = 0.32; // of the grid's width, at most
const SQUEEZED = { kind: 56, weight: 80, odds: 110 }; // in a narrow grid, so that the true chance is in sight
const theme = themeQuartz.withParams({
  accentColor: "var(--accent)",
  backgroundColor: "var(--panel)",
  borderColor: "var(--line)",
  browserColorScheme: "inherit",
  columnBorder: true,
  fontFamily: "inherit",
  fontSize: 13,
  foregroundColor: "var(--ink)",
  headerBackgroundColor: "var(--sunken)",
  headerFontSize: 12,
  headerHeight: 30,
  headerTextColor: "var(--muted)",
  cellHorizontalPadding: 9,
  rowHeight: 30,
  rowHoverColor: "var(--hover)", // not to be taken for the selection
  spacing: 5,
  wrapperBorderRadius: 8,
});

function element(className, text = "", ...children) {
  const made = Object.assign(document.createElement("span"), { className, textContent: text });
  made.append(...children);
  return made;
}

function oddsCell({ value }) {
  if (!value) return element("");
  const bar = element("bar");
  bar.style.width = `${100 * value.bar}%`;
  return element("odds-cell", "", bar, element(`change ${value.direction ?? ""}`, value.change), element("figure", value.text));
}

export default {
  template: `
    <div class="grid" @paste="paste" @pointerdown.capture="notePointer" @keydown.capture="isExtending = false">
      <div ref="grid" class="fill"></div>
      <div v-if="mistakeNow" class="cell-mistake" role="alert" :style="editing.below">{{ mistakeNow }}</div>
    </div>`,
  props: ["subject", "columns", "rows", "blank", "odds", "mistake", "revision", "namespaces"],
  data: () => ({ editing: null, typed: null, isExtending: false, room: 700 }),
  computed: {
    rowList() {
      return JSON.parse(this.rows ?? "[]");
    },
    firstKey() {
      return JSON.parse(this.columns)[0].key;
    },
    oddsList() {
      return JSON.parse(this.odds ?? "[]");
    },
    mistakeNow() {
      const mistake = JSON.parse(this.mistake ?? "null");
      const { index, key } = this.editing ?? {};
      return mistake && mistake.index === index && mistake.key === key && this.typed !== null ? mistake.text : "";
    },
  },
  watch: {
    subject() {
      this.api.stopEditing();
      this.toSelect = null;
      this.api.deselectAll();
      this.api.clearFocusedCell();
    },
    columns: "showColumns",
    rows: "showRows",
    blank: "showRows",
    odds() {
      this.api.refreshCells({ columns: ["odds"], force: true });
    },
  },
  mounted() {
    this.api = createGrid(this.$refs.grid, {
      theme,
      animateRows: false,
      enableBrowserTooltips: true,
      enterNavigatesVerticallyAfterEdit: true,
      stopEditingWhenCellsLoseFocus: true,
      rowDragManaged: true,
      rowDragText: ({ rowNode }) => rowNode.data.cells[this.firstKey] || "nothing",
      rowSelection: { mode: "multiRow", checkboxes: false, headerCheckbox: false, enableClickSelection: true },
      suppressMovableColumns: true,
      suppressNoRowsOverlay: true,
      getRowId: ({ data }) => String(data.index),
      rowClassRules: { inherited: ({ data }) => data.note, locked: ({ data }) => data.locked, unused: ({ data }) => data.isBlank },
      onCellEditingStarted: this.startEditing,
      onCellEditingStopped: this.stopEditing,
      onCellFocused: this.selectFocused,
      onRowDragEnd: ({ node }) => this.move(node.data.index, node.rowIndex),
      onGridSizeChanged: this.resize,
      onCellKeyDown: this.keyDown,
    });
    this.$refs.grid.addEventListener("input", this.type);
    this.showColumns();
    this.showRows();
  },
  unmounted() {
    this.api.destroy();
  },
  methods: {
    send(event, details) {
      this.$emit(event, { subject: this.subject, since: Number(this.revision), ...details });
    },
    resize({ clientWidth }) {
      if (!clientWidth || Math.abs(clientWidth - this.room) < 30) return; // not for a scroll bar that comes or goes
      this.room = clientWidth;
      this.showColumns();
    },
    showColumns() {
      const handle = { colId: "handle", rowDrag: ({ data }) => !data.locked && !data.isBlank, width: 30, pinned: "left" };
      const columns = [{ ...handle, minWidth: 30, resizable: false, suppressNavigable: true, cellClass: "handle" }];
      columns.push(...JSON.parse(this.columns ?? "[]").map(this.column));
      this.api.setGridOption("columnDefs", columns.map((each) => ({ sortable: false, ...each })));
    },
    column({ key, title, hint, width, grows, options, isSwitch }, index) {
      const shared = { colId: key, headerName: title, headerTooltip: hint, minWidth: width, flex: grows ? 4 : 1 };
      if (!index) Object.assign(shared, { pinned: "left", flex: 0, minWidth: 60, width: Math.min(width + 16, PINNED_SHARE * this.room) });
      else if (this.room < 560 && key in SQUEEZED) shared.minWidth = Math.min(width, SQUEEZED[key]);
      if (key === "odds") {
        return { ...shared, valueGetter: ({ data }) => this.oddsList[data.index], cellRenderer: oddsCell, cellDataType: false };
      }
      return {
        ...shared,
        cellDataType: isSwitch ? "boolean" : "text",
        editable: ({ data }) => !data.locked,
        valueGetter: ({ data }) => (isSwitch ? Boolean(data.cells[key]) : (data.cells[key] ?? "")),
        valueSetter: ({ data, newValue }) => this.commit(data, key, String(newValue || "")),
        tooltipValueGetter: ({ data }) => data.mistakes[key] || data.findings[key] || (!index && Object.values(data.findings)[0]) || data.note || data.cells[key],
        cellClassRules: {
          mistaken: ({ data }) => key in data.mistakes,
          found: ({ data }) => key in data.findings,
          flagged: ({ data }) => !index && Object.keys(data.findings).length > 0,
          path: ({ data }) => !index && /^[\w:./#-]+\/[\w#]+$/.test(data.cells[key] ?? ""),
          "of-table": ({ data }) => key === "name" && data.cells.kind === "table",
          "of-nothing": ({ data }) => key === "name" && data.cells.kind === "nothing",
          unsaid: ({ data }) => !data.cells[key],
        },
        valueFormatter: ({ data, value }) => (key === "name" && value ? this.short(value, data.cells.kind) : value) || (data.defaults[key] ?? ""),
        useValueFormatterForExport: false,
        ...(options && { cellEditor: "agSelectCellEditor", cellEditorParams: { values: options } }),
      };
    },
    short(name, kind) {
      const prefix = JSON.parse(this.namespaces)[kind === "table" ? 0 : 1];
      return name.startsWith(prefix) ? name.slice(prefix.length) : name;
    },
    showRows() {
      const prompt = JSON.parse(this.blank ?? "null");
      const blank = () => ({ cells: {}, defaults: { [this.firstKey]: prompt }, mistakes: {}, findings: {}, isBlank: true });
      const last = Math.max(this.rowList.length, (this.editing?.index ?? -1) + 1); // Enter needs a row to go down to
      const rows = [...this.rowList, ...Array.from({ length: prompt ? last + 1 - this.rowList.length : 0 }, blank)].map((row, index) => {
        const [fresh, shown] = [{ ...row, cells: { ...row.cells }, index }, this.api.getRowNode(String(index))?.data];
        return JSON.stringify(fresh) === JSON.stringify(shown) ? shown : fresh; // the grid redraws only new objects
      });
      const changed = rows.map((row) => this.api.getRowNode(String(row.index))).filter((it) => it && it.data !== rows[it.id]);
      this.api.setGridOption("rowData", rows);
      const rowNodes = changed.filter((node) => node.data.index !== this.editing?.index);
      if (rowNodes.length) this.api.refreshCells({ force: true, rowNodes });
    },
    startEditing({ data, column }) {
      const key = column.getId();
      const kind = (data.isBlank && this.newKind) || null;
      const input = this.$refs.grid.querySelector(".ag-cell-inline-editing input[type=text]");
      const { left, bottom } = (input ?? this.$el).getBoundingClientRect();
      const below = { left: `${left}px`, top: `${bottom + 4}px` };
      this.editing = { index: data.index, key, below, kind, subject: this.subject, since: Number(this.revision) };
      this.typed = this.newKind = null;
      if (data.isBlank) this.showRows();
      const picker = this.$refs.grid.querySelector(".ag-cell-inline-editing .ag-picker-field-wrapper");
      if (picker?.ariaExpanded === "false") picker.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
      if (key === "table" || (key === "name" && (kind ?? data.cells.kind) === "table")) input?.setAttribute("list", "table-names");
      if (input && (input.value !== (data.cells[key] ?? "") || key in data.mistakes)) this.type({ target: input });
    },
    stopEditing({ valueChanged }) {
      clearTimeout(this.pause);
      if (this.typed !== null && !valueChanged) this.$emit("cancel");
      if (!this.api.getEditingCells().length) this.editing = null;
    },
    type({ target }) {
      if (!this.editing || target.type !== "text") return;
      const { index, key, kind } = this.editing;
      this.typed = target.value;
      clearTimeout(this.pause);
      this.pause = setTimeout(() => this.send("typing", { index, key, kind, text: target.value }), TYPING_PAUSE);
    },
    commit(data, key, text) {
      clearTimeout(this.pause);
      if (text === (data.cells[key] ?? "")) return false;
      const { subject, since, kind = null } = this.editing ?? { subject: this.subject, since: Number(this.revision) };
      data.cells[key] = text;
      this.send("edit", { index: data.index, key, text, kind, subject, since });
      return true;
    },
    keyDown({ event, data, column }) {
      if (this.editing) return;
      const step = event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (step) {
        this.move(data.index, data.index + step);
      } else if ((event.ctrlKey || event.metaKey) && event.key === "c") {
        navigator.clipboard.writeText(data.cells[column.getId()] ?? "");
      }
    },
    paste(event) {
      const [text, cell] = [event.clipboardData.getData("text/plain"), this.api.getFocusedCell()];
      if (this.editing && !/[\t\n]/.test(text.trimEnd())) return; // one cell's text goes into its editor
      event.preventDefault();
      this.api.stopEditing(true);
      this.send("rows", { text, index: cell?.rowIndex, key: cell?.column.getId() });
    },
    notePointer({ shiftKey, ctrlKey, metaKey }) {
      this.settleSelection();
      this.isExtending = shiftKey || ctrlKey || metaKey;
    },
    // The row with the outline is the one that is selected, however the outline got there.
    selectFocused({ rowIndex }) {
      if (rowIndex === null || this.isExtending) return;
      this.toSelect = rowIndex;
      setTimeout(this.settleSelection, SHADING_PAUSE);
    },
    settleSelection() {
      this.api.getRowNode(String(this.toSelect))?.setSelected(true, true);
      this.toSelect = null;
    },
    move(index, to) {
      this.send("move", { index, to });
      this.focus(Math.max(0, Math.min(to, this.rowList.length - 1)), this.api.getFocusedCell()?.column.getId());
    },
    focus(rowIndex, key) {
      this.isExtending = false;
      this.api.ensureIndexVisible(rowIndex);
      this.api.setFocusedCell(rowIndex, key && key !== "handle" ? key : this.firstKey);
    },
    removeSelected() {
      this.settleSelection();
      const rows = this.api.getSelectedRows().filter((row) => !row.isBlank);
      const names = rows.map((row) => row.cells[this.firstKey] || "nothing");
      this.send("remove", { indexes: rows.map((row) => row.index), names });
      this.api.deselectAll();
      this.api.clearFocusedCell();
    },
    reveal(key) {
      this.api.ensureColumnVisible(key);
    },
    startRow(kind) {
      this.newKind = kind;
      this.edit(this.rowList.length, this.firstKey);
    },
    editLast(key) {
      this.edit(this.rowList.length - 1, key);
    },
    edit(rowIndex, colKey) {
      this.showRows();
      this.focus(rowIndex, colKey);
      this.api.startEditingCell({ rowIndex, colKey });
    },
  },
};
