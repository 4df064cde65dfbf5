<script setup lang="ts">
import { computed, ref } from 'vue'
import { chosenFiles, droppedFiles, isCase, isRunFile } from './files'
import type { NewCase } from './newCase'

const { made } = defineProps<{ made: NewCase }>()
const emit = defineEmits<{ act: [work: Promise<unknown>] }>()

const hovering = ref(false)
const origins = computed(() => made.names.value.filter((name) => isCase(name) || isRunFile(name)))

function drop({ dataTransfer }: DragEvent): void {
  hovering.value = false
  if (dataTransfer) emit('act', droppedFiles(dataTransfer).then((readers) => made.add(readers)))
}

function choose(event: Event): void {
  emit('act', made.add(chosenFiles(event)))
}
</script>

<template>
  <div class="drop" :class="{ hovering }" @dragover.prevent="hovering = true" @dragleave="hovering = false" @drop.prevent="drop">
    <p>Drop a landscape (LCP or LANDFIRE GeoTIFF), a case or a run file with its files, or their folder.</p>
    <label class="button">Choose files<input type="file" multiple aria-label="Files" @change="choose" /></label>
    <label class="button">Choose a folder<input type="file" webkitdirectory aria-label="Folder" @change="choose" /></label>
  </div>
  <ul class="files">
    <li v-for="name in made.names.value" :key="name">
      {{ name }} <small v-if="!made.uses(name)">not named in the case</small>
      <button type="button" :aria-label="`Leave out ${name}`" @click="made.remove(name)">×</button>
    </li>
  </ul>
  <label v-if="origins.length > 0">Take the case out of
    <select :value="made.origin.value" @change="emit('act', made.startFrom(($event.target as HTMLSelectElement).value))">
      <option value="">A new form</option>
      <option v-for="name in origins" :key="name" :value="name">{{ name }}</option>
    </select>
  </label>
</template>
