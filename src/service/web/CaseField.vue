<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { type Field, setField } from './caseFields'
import { chosenFiles } from './files'
import type { NewCase } from './newCase'

const { field, made } = defineProps<{ field: Field; made: NewCase }>()

const value = computed(() => made.text.get(field.path))
const shown = computed(() => (typeof value.value === 'string' ? value.value : Array.isArray(value.value) && field.type === 'list' ? value.value.join(', ') : ''))
const isSection = computed(() => value.value !== undefined && shown.value === '')
const choices = computed(() => {
  const { type, words = [] } = field
  const files = made.names.value.filter((name) => type instanceof RegExp && type.test(name))
  return [...new Set([shown.value, ...words, ...files.map((name) => made.pathOf(name))])].filter(Boolean).sort()
})

// The box keeps its own text, which may end in a space or a comma that the case does not hold.
const typed = ref(shown.value)
const valueOf = (text: string) => (field.type === 'list' ? text.split(/[\s,;]+/).filter(Boolean) : text.trim())
watch(shown, (now) => {
  if ([valueOf(typed.value)].flat().join(', ') !== now) typed.value = now
})

function set(text: string): void {
  setField(made.text, field.path, text.trim() && valueOf(text))
}

function choose(event: Event): void {
  const readers = chosenFiles(event)
  made.hold(readers)
  const names = [...readers.keys()]
  const name = names.find((one) => field.type instanceof RegExp && field.type.test(one)) ?? names[0]
  if (name) set(made.pathOf(name))
}
</script>

<template>
  <label v-if="field.type === 'flag'" class="tick">
    <input type="checkbox" :checked="value !== undefined && value !== 'false'" @change="set(($event.target as HTMLInputElement).checked ? 'true' : '')" />
    {{ field.label }}
  </label>
  <div v-else-if="typeof field.type === 'object'" class="file-field">
    <label>{{ field.label }}
      <select :value="shown" @change="set(($event.target as HTMLSelectElement).value)">
        <option value="">{{ isSection && field.path !== 'weather.moisture' ? 'As in the text' : 'None' }}</option>
        <option v-for="path in choices" :key="path" :value="path">{{ path }}</option>
      </select>
    </label>
    <label class="button" title="Add a file for this">+<input type="file" multiple :aria-label="`Add to ${field.path}`" @change="choose" /></label>
  </div>
  <label v-else>{{ field.label }}
    <input v-model="typed" :placeholder="isSection ? 'As in the text' : field.hint" @input="set(typed)" />
  </label>
</template>
