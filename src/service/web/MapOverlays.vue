<script setup lang="ts">
import L from 'leaflet'
import { computed, onUnmounted, ref, shallowReactive, watchEffect } from 'vue'
import type { Job, Outlines, Overlay } from './answers'
import { read } from './api'
import { linesLayer } from './gridMap'

const { job, map, overlays, minutes } = defineProps<{ job: Job; map: L.Map; overlays: Overlay[]; minutes: number | undefined }>()
const emit = defineEmits<{ failed: [failure: unknown] }>()

const files = new Map([['Perimeters', 'perimeters.gpkg'], ['Isochrones', 'isochrones.gpkg']].filter(([, file]) => job.outputs.includes(file ?? '')) as [string, string][])
const outlines = shallowReactive(new Map<string, Outlines>())
const shown = ref([...overlays.map(({ name }) => name), 'Isochrones'])
const group = L.layerGroup().addTo(map)

const all = computed((): Overlay[] => [
  ...overlays,
  ...[...files.keys()].map((name) => {
    const shapes = outlines.get(name)?.shapes.filter((shape) => (shape.minutes ?? 0) <= (minutes ?? Infinity) + 1) ?? []
    return { name, colour: '#202028', lines: shapes.flatMap(({ lines }) => lines) }
  }),
])

function remarkOn(name: string): string {
  const { shapes, total } = outlines.get(name) ?? { shapes: [], total: 0 }
  return shapes.length < total ? `, the first ${shapes.length.toLocaleString()} of ${total.toLocaleString()}` : ''
}

watchEffect(() => {
  for (const [name, file] of files) {
    if (!shown.value.includes(name) || outlines.has(name)) continue
    outlines.set(name, { shapes: [], total: 0 })
    read<Outlines>(`jobs/${job.id}/map/${file}/shapes`).then((found) => outlines.set(name, found), (failure) => emit('failed', failure))
  }
})
watchEffect(() => {
  group.clearLayers()
  for (const { name, colour, lines } of all.value) if (shown.value.includes(name)) group.addLayer(linesLayer(lines, colour, files.has(name) ? 1 : 2))
})
onUnmounted(() => group.remove())
</script>

<template>
  <p v-if="all.length > 0" class="overlays">
    <label v-for="{ name, colour } in all" :key="name" class="tick" :style="{ accentColor: colour }">
      <input v-model="shown" type="checkbox" :value="name" /> {{ name }}{{ remarkOn(name) }}
    </label>
  </p>
</template>
