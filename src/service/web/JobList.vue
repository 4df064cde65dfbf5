<script setup lang="ts">
import { isLive, type Job } from './api'

defineProps<{ jobs: Job[] }>()
defineEmits<{ remove: [job: Job] }>()
const chosen = defineModel<string>({ required: true })

function clock(timestamp: string): string {
  const time = new Date(timestamp)
  return time.toDateString() === new Date().toDateString() ? time.toLocaleTimeString() : time.toLocaleString()
}
</script>

<template>
  <h2>Jobs</h2>
  <p v-if="jobs.length === 0">There are none yet.</p>
  <div v-else class="scroll">
    <table>
      <thead>
        <tr><th>Case</th><th>State</th><th>Progress</th><th>Deadline</th><th>Finish</th><th>Worker</th><th /></tr>
      </thead>
      <tbody>
        <tr v-for="job in jobs" :key="job.id" :class="{ chosen: job.id === chosen }">
          <td><button class="link" @click="chosen = job.id">{{ job.name }}</button></td>
          <td :class="job.state">{{ job.state }}{{ job.partial ? ', partial' : '' }}</td>
          <td><progress :value="job.progress" /></td>
          <td>{{ clock(job.deadline) }}</td>
          <td :class="{ failed: job.estimated_finish > job.deadline }">{{ isLive(job) ? 'about ' : '' }}{{ clock(job.estimated_finish) }}</td>
          <td>{{ job.worker }}</td>
          <td><button @click="$emit('remove', job)">{{ isLive(job) ? 'Cancel' : 'Remove' }}</button></td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
