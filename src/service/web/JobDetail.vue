<script setup lang="ts">
import { ref, watch } from 'vue'
import { download, isLive, type Job, messageOf, request } from './api'
import ResultMap from './ResultMap.vue'

const props = defineProps<{ job: Job }>()
const log = ref('')
const error = ref('')

function show(failure: unknown): void {
  error.value = messageOf(failure)
}

async function readLog(): Promise<void> {
  log.value = await (await request(`jobs/${props.job.id}/log`)).text()
}

watch(() => props.job, (job, before) => {
  if (!before || isLive(job) || isLive(before)) readLog().catch(show)
}, { immediate: true })
</script>

<template>
  <h2>{{ job.name }} <small>{{ job.fires.toLocaleString() }} {{ job.fires === 1 ? 'fire' : 'fires' }}</small></h2>
  <p v-if="job.partial" class="warning">
    This map is partial. The deadline left time for {{ (100 * job.progress).toPrecision(2) }}% of the fires, a fair sample of them all.
  </p>
  <p v-if="isLive(job) && !job.feasible" class="warning">
    The whole job is unlikely to meet its deadline. It will deliver a map from fewer fires on time, if any fit.
  </p>
  <p v-if="job.error || error" class="error" role="alert">{{ job.error ?? error }}</p>
  <ResultMap v-if="job.state === 'finished'" :id="job.id" @failed="show" />
  <p class="outputs">
    <button v-for="name in job.outputs" :key="name" @click="download(job, name).catch(show)">{{ name }}</button>
  </p>
  <details :open="job.state !== 'finished'">
    <summary>Log</summary>
    <pre>{{ log }}</pre>
  </details>
</template>
