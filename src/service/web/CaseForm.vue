<script setup lang="ts">
import { computed, reactive, watchEffect } from 'vue'

const props = defineProps<{ landscapes: string[] }>()
const text = defineModel<string>({ required: true })

const moistures = { dead_1h: '1 h', dead_10h: '10 h', dead_100h: '100 h', live_herb: 'herb', live_woody: 'woody' }
const form = reactive({
  landscape: '',
  speed: 30,
  unit: 'km/h',
  from: 'W',
  hours: 10,
  fires: 10000,
  terrain: true,
  flames: false,
  moisture: { dead_1h: 4, dead_10h: 5, dead_100h: 6, live_herb: 40, live_woody: 70 },
})
const landscape = computed({
  get: () => (props.landscapes.includes(form.landscape) ? form.landscape : (props.landscapes[0] ?? '')),
  set: (name: string) => (form.landscape = name),
})

watchEffect(() => {
  const moisture = Object.entries(form.moisture).map(([name, percent]) => `${name}: ${percent}`)
  text.value = `landscape: ${JSON.stringify(landscape.value)}
weather:
  wind_speed: ${form.speed} ${form.unit}
  wind_from: ${JSON.stringify(form.from)}
  moisture: {${moisture.join(', ')}}
  duration: ${form.hours} h
wind: {model: ${form.terrain ? 'terrain' : 'uniform'}}
ignitions: {random: ${form.fires}}
output: {flame_length: ${form.flames}}
`
})
</script>

<template>
  <fieldset>
    <legend>There is no case among the files, so this writes one</legend>
    <label>Landscape <select v-model="landscape"><option v-for="name in landscapes" :key="name" :value="name">{{ name }}</option></select></label>
    <div class="row">
      <label>Wind at 20 ft <input v-model="form.speed" type="number" min="0" step="any" required /></label>
      <label>Unit <select v-model="form.unit"><option>km/h</option><option>mph</option><option>m/s</option></select></label>
      <label>From <input v-model="form.from" required title="Degrees, or a compass point" /></label>
    </div>
    <div class="row">
      <label v-for="(title, name) in moistures" :key="name">{{ title }} %
        <input v-model="form.moisture[name]" type="number" min="1" step="any" required title="Fuel moisture" />
      </label>
    </div>
    <div class="row">
      <label>Hours a fire <input v-model="form.hours" type="number" min="0" step="any" required /></label>
      <label>Random fires <input v-model="form.fires" type="number" min="1" required /></label>
    </div>
    <label class="tick"><input v-model="form.terrain" type="checkbox" /> Solve the wind over the terrain</label>
    <label class="tick"><input v-model="form.flames" type="checkbox" /> Map flame lengths too</label>
    <details>
      <summary>The case</summary>
      <textarea v-model="text" rows="10" aria-label="The case" spellcheck="false" />
    </details>
  </fieldset>
</template>
