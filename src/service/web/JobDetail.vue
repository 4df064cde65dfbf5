<script setup lang="ts">
import { computed, onMounted, ref, useTemplateRef, watch } from 'vue'
import { isLive, type Job } from './answers'
import { download, fetchBlob, isDown, messageOf, post } from './api'
import ComparisonTable from './ComparisonTable.vue'
import ResultMap from './ResultMap.vue'
import { counted } from './units'

const { job, jobs } = defineProps<{ job: Job; jobs: Job[] }>()
const emit = defineEmits<{ copy: []; accepted: [job: Job] }>()

const heading = useTemplateRef('heading')
const log = ref('')
const error = ref('')
const base = ref('')
const deadline = ref('1 h')
const isComparing = ref(false)
const bases = computed(() => jobs.filter((other) => other.id !== job.id && !other.compared_with))

function show(failure: unknown): void {
  error.value = messageOf(failure)
}

async function readLog(): Promise<void> {
  log.value = await (await fetchBlob(`jobs/${job.id}/log`)).text()
}

async function compare(): Promise<void> {
  error.value = ''
  isComparing.value = true
  await post<Job>('jobs', { fields: { from: base.value, compare: job.id, deadline: deadline.value } }).then((accepted) => emit('accepted', accepted), show)
  isComparing.value = false
}

watch(() => job, (now, before) => {
  if (!before || isLive(now) || isLive(before)) readLog().catch(show)
}, { immediate: true })
watch(isDown, (down) => !down && (error.value = ''))
onMounted(() => {
  heading.value?.focus({ preventScroll: true })
  heading.value?.scrollIntoView()
})
</script>

<template>
  <h2 ref="heading" tabindex="-1">
    {{ job.compared_with ? `${job.compared_with} against ${job.name}` : job.name }} <small>{{ counted(job.fires, 'fire') }}, {{ job.state }}</small>
  </h2>
  <p v-if="job.partial" class="warning">
    This map is partial. The deadline left time for {{ job.fires.toLocaleString() }} of the {{ counted(job.fires_in_case, 'fire') }}, a fair sample of them all.
  </p>
  <p v-if="isLive(job) && !job.feasible" class="warning" role="alert">
    The whole job is unlikely to meet its deadline. If its fires can be sampled, it will deliver a partial map from fewer of them.
  </p>
  <p v-if="job.error" class="error" role="alert">{{ job.error }}</p>
  <ul v-if="job.warnings.length > 0" class="warning" aria-label="Warnings">
    <li v-for="warning in job.warnings" :key="warning">{{ warning }}</li>
  </ul>
  <template v-if="job.state === 'finished'">
    <ComparisonTable v-if="job.compared_with" :id="job.id" @failed="show" />
    <ResultMap :job @failed="show" />
  </template>
  <p class="outputs">
    <button v-for="name in job.outputs" :key="name" @click="download(job, name).catch(show)">{{ name }}</button>
  </p>
  <template v-if="!job.compared_with">
    <p><button @click="emit('copy')">Copy to a new job</button></p>
    <form v-if="bases.length > 0" class="row" @submit.prevent="compare">
      <label>Compare with the base
        <select v-model="base" required>
          <option v-for="{ id, name } in bases" :key="id" :value="id">{{ name }} ({{ id.slice(0, 6) }})</option>
        </select>
      </label>
      <label>Within <input v-model="deadline" required /></label>
      <p><button :disabled="isComparing">Compare</button></p>
    </form>
  </template>
  <p v-if="error" class="error pinned" role="alert">{{ error }}</p>
  <details :open="job.state !== 'finished'">
    <summary>Log</summary>
    <pre>{{ log }}</pre>
  </details>
</template>
