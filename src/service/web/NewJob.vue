<script setup lang="ts">
import { computed, reactive, ref } from 'vue'
import { type Files, type Job, messageOf, submit } from './api'
import CaseForm from './CaseForm.vue'
import { addDropped, exampleFiles } from './files'

const emit = defineEmits<{ accepted: [job: Job] }>()

const files = reactive<Files>(new Map())
const deadline = ref('10 min')
const writtenCase = ref('')
const sent = ref<number>()
const error = ref('')
const hovering = ref(false)

const names = computed(() => [...files.keys()])
const landscapes = computed(() => names.value.filter((name) => /\.(lcp|tiff?)$/i.test(name)))
const needsCase = computed(() => landscapes.value.length > 0 && !names.value.some((name) => /\.ya?ml$/i.test(name)))

function choose(event: Event): void {
  const input = event.target as HTMLInputElement
  for (const file of input.files ?? []) files.set(file.name, file)
  input.value = ''
}

async function drop(event: DragEvent): Promise<void> {
  hovering.value = false
  if (event.dataTransfer) await addDropped(event.dataTransfer, files)
}

async function ownFiles(): Promise<Files> {
  const all: Files = new Map(files)
  return needsCase.value ? all.set('case.yaml', new Blob([writtenCase.value])) : all
}

async function send(gather: () => Promise<Files>): Promise<void> {
  error.value = ''
  sent.value = 0
  try {
    emit('accepted', await submit(await gather(), deadline.value, (share) => (sent.value = share)))
  } catch (failure) {
    error.value = messageOf(failure)
  }
  sent.value = undefined
}
</script>

<template>
  <form @submit.prevent="send(ownFiles)">
    <h2>New job</h2>
    <label class="drop" :class="{ hovering }" @dragover.prevent="hovering = true" @dragleave="hovering = false" @drop.prevent="drop">
      Drop a case with its files, a folder, or just a landscape (LCP or LANDFIRE GeoTIFF)
      <input type="file" multiple aria-label="Files" @change="choose" />
    </label>
    <ul class="files">
      <li v-for="name in names" :key="name">
        {{ name }} <button type="button" :aria-label="`Leave out ${name}`" @click="files.delete(name)">×</button>
      </li>
    </ul>
    <CaseForm v-if="needsCase" v-model="writtenCase" :landscapes />
    <label>Needed within <input v-model="deadline" required /></label>
    <p>
      <button class="main" :disabled="files.size === 0 || sent !== undefined">Submit</button>
      <button type="button" :disabled="sent !== undefined" @click="send(exampleFiles)">Run the example</button>
    </p>
    <p v-if="sent !== undefined" role="status">{{ sent < 1 ? `Sending, ${Math.round(100 * sent)}%` : 'Checking the case, and timing a pilot' }}…</p>
    <p v-if="error" class="error" role="alert">{{ error }}</p>
  </form>
</template>
