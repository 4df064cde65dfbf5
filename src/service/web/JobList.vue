<script setup lang="ts">
import { addressOf, chosenJob } from './address'
import { isLive, type Job } from './answers'

defineProps<{ jobs: Job[] }>()
defineEmits<{ cancel: [job: Job]; remove: [job: Job] }>()

function clock(timestamp: string): string {
  const time = new Date(timestamp)
  return time.toDateString() === new Date().toDateString() ? time.toLocaleTimeString() : time.toLocaleString()
}
</script>

<template>
  <h2>Jobs</h2>
  <p v-if="jobs.length === 0">There are none yet.</p>
  <div v-else class="scroll">
    <table class="jobs">
      <thead>
        <tr><th>Case</th><th>State</th><th>Progress</th><th>Deadline</th><th>Finish</th><th>Worker</th><td /></tr>
      </thead>
      <tbody>
        <tr v-for="job in jobs" :key="job.id" :class="{ chosen: job.id === chosenJob }">
          <td>
            <a :href="addressOf(job.id)">{{ job.compared_with ? 'Comparison' : job.name }}</a> <small>{{ job.id.slice(0, 6) }}</small>
          </td>
          <td :class="job.state">{{ job.state }}{{ job.partial ? ', partial' : '' }}{{ job.warnings.length > 0 ? ' ⚠' : '' }}</td>
          <td><progress :value="job.progress" aria-label="Progress" /></td>
          <td data-label="Deadline">{{ clock(job.deadline) }}</td>
          <td data-label="Finish" :class="{ failed: job.estimated_finish > job.deadline }">{{ isLive(job) ? 'about ' : '' }}{{ clock(job.estimated_finish) }}</td>
          <td data-label="Worker">{{ job.worker }}</td>
          <td class="actions">
            <!-- Each button keeps its own place, so a click on Cancel can never land on Remove. -->
            <button :class="{ absent: !isLive(job) }" @click="$emit('cancel', job)">Cancel</button>
            <button :class="{ absent: isLive(job) }" @click="$emit('remove', job)">Remove</button>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
