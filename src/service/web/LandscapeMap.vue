<script setup lang="ts">
import L from 'leaflet'
import { computed, onMounted, shallowReactive, shallowRef, useTemplateRef, watch, watchEffect } from 'vue'
import type { Place, Preview } from './answers'
import { objectionTo, readShapes, type Tool, tools, writeShapes } from './drawing'
import { linesLayer, useGridMap } from './gridMap'
import type { NewCase } from './newCase'
import { digits } from './units'

const { preview, made } = defineProps<{ preview: Preview; made: NewCase }>()

const frame = useTemplateRef('frame')
const tool = shallowRef<Tool>()
const begun = shallowRef<Place[]>([])
const drawn = shallowReactive(new Map<Tool, Place[][]>())
const drawings = L.layerGroup()
const fuels = computed(() => [...preview.fuels].sort((one, other) => other.share - one.share))

function save(chosen: Tool, shapes: Place[][]): void {
  drawn.set(chosen, shapes)
  writeShapes(chosen, shapes, made, preview)
}

function finish(): void {
  const points = begun.value
  begun.value = []
  if (!tool.value || points.length < tool.value.fewestPoints) return
  save(tool.value, [...(drawn.get(tool.value) ?? []), tool.value.geometry === 'Polygon' ? [...points, ...points.slice(0, 1)] : points])
}

function pick(place: Place): void {
  if (!tool.value || objectionTo(tool.value, made)) return
  begun.value = [...begun.value, place]
  if (tool.value.geometry === 'Point') finish()
}

function undo(): void {
  if (begun.value.length > 0) begun.value = begun.value.slice(0, -1)
  else if (tool.value) save(tool.value, drawn.get(tool.value)?.slice(0, -1) ?? [])
}

function take(chosen: Tool): void {
  finish()
  tool.value = chosen === tool.value ? undefined : chosen
}

const open = useGridMap({ pick })
onMounted(() => frame.value && open(frame.value, preview, preview.picture).addLayer(drawings))

// The files are the record of what has been drawn, so a copied job brings its shapes with it.
watch(() => made.names.value.filter((name) => name.includes('drawn-') && made.uses(name)).join(), async () => {
  for (const one of tools) drawn.set(one, await readShapes(one, made, preview).catch(() => []))
}, { immediate: true })

watchEffect(() => {
  drawings.clearLayers()
  for (const [{ colour }, shapes] of drawn) drawings.addLayer(linesLayer(shapes, colour, 3))
  drawings.addLayer(linesLayer([begun.value, ...begun.value.map((place) => [place])], tool.value?.colour ?? '', 2))
})
</script>

<template>
  <h2>The new job’s ground <small>{{ preview.columns }} × {{ preview.rows }} cells of {{ digits(preview.cell_m) }} m</small></h2>
  <p class="tools">
    Draw:
    <button v-for="one in tools" :key="one.name" type="button" :aria-pressed="one === tool" :disabled="!!objectionTo(one, made)" :title="objectionTo(one, made)" @click="take(one)">{{ one.name }}</button>
    <button v-if="tool && tool.geometry !== 'Point'" type="button" :disabled="begun.length < tool.fewestPoints" @click="finish">Finish the shape</button>
    <button v-if="tool" type="button" :disabled="begun.length === 0 && !drawn.get(tool)?.length" @click="undo">Undo</button>
    <small v-if="tool">Click the map, or move it with the arrow keys and press Enter.</small>
  </p>
  <div ref="frame" class="map" role="application" aria-label="Map of the fuels" />
  <ul aria-label="Fuels" class="classes">
    <li v-for="{ name, colour, share } in fuels" :key="name" :style="{ borderColor: colour }">{{ name }} <small>{{ digits(100 * share, 2) }}%</small></li>
  </ul>
</template>
