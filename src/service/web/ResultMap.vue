<script setup lang="ts">
import type L from 'leaflet'
import { computed, onMounted, onUnmounted, ref, shallowRef, useTemplateRef, watch } from 'vue'
import type { Job, JobMap, MapLayer, Place } from './answers'
import { fetchBlob, read } from './api'
import { useGridMap } from './gridMap'
import MapOverlays from './MapOverlays.vue'
import { ValueTiles } from './mapTiles'
import { formatTime, formatValue, nameOf, units } from './units'

const { job } = defineProps<{ job: Job }>()
const emit = defineEmits<{ failed: [failure: unknown] }>()
const fail = (failure: unknown) => emit('failed', failure)

const frame = useTemplateRef('frame')
const map = shallowRef<L.Map>()
const facts = shallowRef<JobMap>()
const chosen = ref(0)
const minutes = ref(0)
const cell = shallowRef<{ value: number | null; x: number; y: number }>()
let tiles: ValueTiles | undefined
let groundUrl = ''
let cursor: Place | undefined

const start = computed(() => facts.value?.start ?? null)
/** The bands of probability by time are one entry in the list of layers, and the slider chooses among them. */
const byTime = computed(() => facts.value?.layers.filter((one) => one.minutes !== null) ?? [])
const listed = computed(() => facts.value?.layers.filter((one) => one.minutes === null || one === byTime.value.at(-1)) ?? [])
const layer = computed(() => {
  const entry = listed.value[chosen.value]
  return entry?.minutes ? (byTime.value.find((one) => (one.minutes ?? 0) >= minutes.value) ?? entry) : entry
})
const lastMinute = computed(() => {
  const entry = listed.value[chosen.value]
  return entry?.unit === 'min' ? Math.ceil(entry.highest) : (entry?.minutes ?? 0)
})
const shownMinutes = computed(() => (lastMinute.value > 0 ? (layer.value?.minutes ?? minutes.value) : undefined))
const text = (value: number, of: MapLayer) => formatValue(value, of, start.value)

/** Shows a cell's value. One request is in flight at a time, and the last is for where the cursor stops. */
async function follow(place: Place): Promise<void> {
  const isAsking = cursor !== undefined
  cursor = place
  if (isAsking) return
  try {
    for (let asked; asked !== cursor && layer.value; ) {
      const [column, row] = (asked = cursor)
      const { file, band } = layer.value
      cell.value = column < 0 || row < 0 ? undefined : await read(`jobs/${job.id}/map/${file}/value?band=${band}&column=${Math.floor(column)}&row=${Math.floor(row)}`)
    }
  } finally {
    cursor = undefined
  }
}

const openMap = useGridMap({ point: (place) => follow(place).catch(fail) })

async function readFacts(): Promise<JobMap> {
  return (facts.value = await read<JobMap>(`jobs/${job.id}/map?units=${units.value}`))
}

async function open(): Promise<void> {
  const [grid, ground] = await Promise.all([readFacts(), fetchBlob(`jobs/${job.id}/map/ground.png`)])
  // A forecast opens on its progress.
  const isProgress = (one: MapLayer) => one.minutes !== null || (job.fires === 1 && one.unit === 'min')
  chosen.value = Math.max(0, listed.value.findIndex(isProgress))
  if (frame.value) map.value = openMap(frame.value, grid, (groundUrl = URL.createObjectURL(ground)))
}

watch(lastMinute, (last) => (minutes.value = last))
watch([layer, map], ([shown]) => {
  tiles?.remove()
  cell.value = undefined
  if (map.value && shown && facts.value) tiles = new ValueTiles(job.id, facts.value, shown, shown.unit === 'min' ? minutes.value : undefined).addTo(map.value)
}, { flush: 'post' })
watch(minutes, (now) => layer.value?.unit === 'min' && tiles?.showUpTo(now))
watch(units, () => readFacts().catch(fail))
onMounted(() => open().catch(fail))
onUnmounted(() => URL.revokeObjectURL(groundUrl))
</script>

<template>
  <template v-if="facts && layer">
    <label>Layer
      <select v-model="chosen">
        <option v-for="(one, index) in listed" :key="index" :value="index">{{ one.minutes === null ? nameOf(one) : 'burn probability by time' }}</option>
      </select>
    </label>
    <p class="caption">{{ nameOf(layer) }}</p>
    <ul aria-label="Legend" class="classes">
      <li v-for="one in layer.classes" :key="one.to" :style="{ borderColor: one.colour }">
        {{ text(Math.max(one.from, layer.lowest), layer) }} to {{ text(Math.min(one.to, layer.highest), layer) }}
      </li>
    </ul>
    <label v-if="shownMinutes !== undefined" class="time">Time: <b>{{ formatTime(shownMinutes, start) }}</b>
      <input v-model.number="minutes" type="range" :min="byTime.includes(layer) ? byTime[0]?.minutes ?? 0 : 0" :max="lastMinute" :step="byTime.includes(layer) ? 'any' : 1" :aria-valuetext="formatTime(shownMinutes, start)" />
    </label>
    <MapOverlays v-if="map" :job :map :overlays="facts.overlays" :minutes="shownMinutes" @failed="fail" />
  </template>
  <div ref="frame" class="map" role="application" aria-label="Map of the results" />
  <output v-if="cell && layer">{{ cell.value === null ? 'No data' : text(cell.value, layer) }} at x {{ cell.x.toFixed(0) }}, y {{ cell.y.toFixed(0) }}</output>
  <output v-else>Point at the map for a cell’s value, or tab to it and use the arrow keys.</output>
</template>
