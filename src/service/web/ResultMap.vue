<script setup lang="ts">
import L from 'leaflet'
import { onMounted, onUnmounted, ref, shallowRef, useTemplateRef, watch } from 'vue'
import { type JobMap, type MapLayer, read, request } from './api'
import { boundsOf,  ValueTiles } from './mapTiles'

const props = defineProps<{ id: string }>()
const emit = defineEmits<{ failed: [failure: unknown] }>()

const frame = useTemplateRef('frame')
const facts = shallowRef<JobMap>()
const layer = shallowRef<MapLayer>()
const readout = ref('')
let map: L.Map | undefined
let tiles: ValueTiles | undefined
let groundUrl = ''
let cursor: L.LatLng | undefined

function formatValue(value: number, { unit, meaning }: MapLayer): string {
  const isShare = unit === '' && meaning.includes('probability')
  const number = (isShare ? 100 * value : value).toLocaleString(undefined, { maximumSignificantDigits: isShare ? 3 : 5 })
  return isShare ? `${number}%` : `${number} ${unit.startsWith('percent of') ? '' : unit}`.trim()
}

/** Shows the value under the cursor. One request is in flight at a time, and the last is for where the cursor stops. */
async function follow(place: L.LatLng): Promise<void> {
  const isAsking = cursor !== undefined
  cursor = place
  if (isAsking) return
  try {
    for (let asked; asked !== cursor && layer.value; ) {
      const { lat, lng } = (asked = cursor)
      const shown = layer.value
      const query = `band=${shown.band}&column=${Math.floor(lng)}&row=${Math.floor(-lat)}`
      const cell = lng < 0 || lat > 0 ? undefined : await read<{ value: number | null; x: number; y: number }>(`jobs/${props.id}/map/${shown.file}/value?${query}`)
      readout.value = cell ? `${cell.value === null ? 'No data' : formatValue(cell.value, shown)} at x ${cell.x.toFixed(0)}, y ${cell.y.toFixed(0)}` : ''
    }
  } finally {
    cursor = undefined
  }
}

async function open(): Promise<void> {
  const grid = await read<JobMap>(`jobs/${props.id}/map`)
  groundUrl = URL.createObjectURL(await (await request(`jobs/${props.id}/map/ground.png`)).blob())
  if (!frame.value) return
  const crs = L.extend({}, L.CRS.Simple, { distance: (a: L.LatLng, b: L.LatLng) => grid.cell_m * L.CRS.Simple.distance(a, b) })
  map = L.map(frame.value, { crs, minZoom: -grid.levels, maxZoom: 5, zoomSnap: 0.25, attributionControl: false })
  const padded = (cells: number) => grid.ground_cells_per_pixel * Math.ceil(cells / grid.ground_cells_per_pixel)
  L.imageOverlay(groundUrl, boundsOf(padded(grid.columns), padded(grid.rows))).addTo(map)
  L.control.scale().addTo(map)
  map.fitBounds(boundsOf(grid.columns, grid.rows))
  map.on('mousemove click', (event) => follow((event as L.LeafletMouseEvent).latlng).catch((failure) => emit('failed', failure)))
  facts.value = grid
  layer.value = grid.layers[0]
}

watch(layer, (chosen) => {
  tiles?.remove()
  readout.value = ''
  if (map && chosen && facts.value) tiles = new ValueTiles(props.id, facts.value, chosen).addTo(map)
})
onMounted(() => open().catch((failure) => emit('failed', failure)))
onUnmounted(() => {
  map?.remove()
  URL.revokeObjectURL(groundUrl)
})
</script>

<template>
  <div v-if="facts && layer" class="row legend">
    <label>Layer
      <select v-model="layer">
        <option v-for="one in facts.layers" :key="one.file + one.band" :value="one">{{ one.file }}: {{ one.meaning }}</option>
      </select>
    </label>
    <ul aria-label="Legend" class="classes">
      <li v-for="one in layer.classes" :key="one.to" :style="{ borderColor: one.colour }">{{ formatValue(one.from, layer) }} to {{ formatValue(one.to, layer) }}</li>
    </ul>
  </div>
  <div ref="frame" class="map" />
  <output>{{ readout || 'Point at the map for a cell’s value.' }}</output>
</template>
