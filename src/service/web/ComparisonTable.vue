<script setup lang="ts">
import { computed, ref } from 'vue'
import { fetchBlob, read } from './api'
import { areaUnit, digits } from './units'

const { id } = defineProps<{ id: string }>()
const emit = defineEmits<{ failed: [failure: unknown] }>()

const lines = ref<string[]>([])
const isAnnual = ref(false)

Promise.all([fetchBlob(`jobs/${id}/files/comparison.csv`).then((file) => file.text()), read<{ probability: string }>(`jobs/${id}/files/summary.json`)]).then(([text, summary]) => {
  lines.value = text.trim().split('\n').slice(1)
  isAnnual.value = summary.probability === 'annual'
}, (failure) => emit('failed', failure))

// Only the case's name, which comes first, can hold a comma.
const rows = computed(() => lines.value.map((line) => {
  const [measure = '', ...numbers] = line.split(',').slice(-5)
  const isArea = measure.endsWith('_ha')
  const { name, hectares } = areaUnit()
  return { measure: measure.replace(/_ha$/, `, ${name}`).replaceAll('_', ' '), numbers: numbers.map((number) => digits(Number(number) / (isArea ? hectares : 1))) }
}))
</script>

<template>
  <table aria-label="Comparison">
    <thead>
      <tr><th>Mean {{ isAnnual ? 'in a year' : 'of a fire' }}</th><th>Base</th><th>Other</th><th>Difference</th><th>Standard error</th></tr>
    </thead>
    <tbody>
      <tr v-for="{ measure, numbers } in rows" :key="measure">
        <th scope="row">{{ measure }}</th>
        <td v-for="(number, index) in numbers" :key="index">{{ number }}</td>
      </tr>
    </tbody>
  </table>
</template>
