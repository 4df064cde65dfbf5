<script setup lang="ts">
import { computed } from 'vue'
import CaseField from './CaseField.vue'
import { changeStudy, type Field, keysOf, rows, type Study, studyOf, valueFields } from './caseFields'
import type { Value } from './caseText'
import type { NewCase } from './newCase'

const { made } = defineProps<{ made: NewCase }>()
const { text } = made.text

const setAside = new Map<string, Value>()
const study = computed(() => studyOf(made.text))

function choiceOf<Key extends keyof Study>(key: Key) {
  return computed({
    get: () => study.value[key],
    set: (value) => changeStudy(made.text, study.value, { ...study.value, [key]: value }, setAside),
  })
}
const kind = choiceOf('kind')
const isFbp = choiceOf('isFbp')
const solvesWind = computed({
  get: () => (made.text.get('wind.model') ?? 'terrain') === 'terrain',
  set(solves) {
    made.text.set('wind', solves ? undefined : { model: 'uniform' })
  },
})

const shownRows = computed((): Field[][] => {
  const keys = keysOf(study.value)
  const hasMoistureFile = typeof made.text.get('weather.moisture') === 'string'
  const isShown = ({ path }: Field) => path in keys && !(hasMoistureFile && path.startsWith('weather.moisture.'))
  const values = made.text.get('output.values') ?? []
  const valueRows = Array.isArray(values) ? [...values.map((_, index) => valueFields(index)), valueFields(values.length).slice(0, 1)] : []
  const treatments = made.text.get('landscape.treatments')
  const treatmentRows = (Array.isArray(treatments) ? treatments : []).map((_, index) => [{ path: `landscape.treatments.${index}.fuel`, label: `Fuel after treatment ${index + 1}` }])
  return [...rows.map((row) => row.filter(isShown)), ...treatmentRows, ...valueRows].filter((row) => row.length > 0)
})
</script>

<template>
  <fieldset :disabled="!made.text.isReadable">
    <legend>{{ made.text.isReadable ? 'The case' : 'The form waits until the text below is valid YAML' }}</legend>
    <div class="row">
      <label>Study
        <select v-model="kind">
          <option value="map">A map of many fires</option>
          <option value="forecast">A forecast</option>
          <option value="seasons">Seasons from a record</option>
        </select>
      </label>
      <label>System
        <select v-model="isFbp">
          <option :value="false">Rothermel</option>
          <option :value="true">Canadian FBP</option>
        </select>
      </label>
    </div>
    <div v-for="row in shownRows" :key="row[0]?.path" class="row">
      <CaseField v-for="field in row" :key="field.path" :field :made />
    </div>
    <label class="tick"><input v-model="solvesWind" type="checkbox" /> Solve the wind over the terrain</label>
  </fieldset>
  <label>Text of {{ made.name.value }} <textarea v-model="text" rows="12" spellcheck="false" /></label>
</template>
