<script setup lang="ts">
import { ref, useTemplateRef } from 'vue'
import type { Job } from './answers'
import { messageOf, post } from './api'
import CaseForm from './CaseForm.vue'
import FileChooser from './FileChooser.vue'
import { exampleFiles } from './files'
import LandscapeMap from './LandscapeMap.vue'
import { useLiveCheck } from './liveCheck'
import { NewCase } from './newCase'
import { counted, formatDuration } from './units'

const emit = defineEmits<{ accepted: [job: Job] }>()

const made = new NewCase()
const { sent } = made
const { text } = made.text
const deadline = ref('10 min')
const { check, preview, error, isChecking, stop } = useLiveCheck(made, deadline)
const isSubmitting = ref(false)
const heading = useTemplateRef('heading')

async function act(work: Promise<unknown>): Promise<void> {
  error.value = ''
  await work.catch((failure) => (error.value = messageOf(failure)))
}

async function ownJob(): Promise<Job> {
  await made.follow()
  stop()
  return made.post('jobs', { fields: { deadline: deadline.value } })
}

async function exampleJob(): Promise<Job> {
  return post('jobs', { fields: { deadline: deadline.value }, files: await exampleFiles() })
}

async function submit(job: () => Promise<Job>): Promise<void> {
  isSubmitting.value = true
  await act(job().then((accepted) => emit('accepted', accepted)))
  isSubmitting.value = false
}

defineExpose({ copy: (job: Job) => act(made.copy(job).then(() => heading.value?.focus())) })
</script>

<template>
  <form @submit.prevent="submit(ownJob)">
    <h2 ref="heading" tabindex="-1">New job <button v-if="made.names.value.length > 0" type="button" class="link" @click="act(made.clear())">Start again</button></h2>
    <FileChooser :made @act="act" />
    <CaseForm v-if="text || made.names.value.length > 0" :made />
    <label>Needed within <input v-model="deadline" required /></label>
    <footer>
      <p v-if="error" class="error" role="alert">{{ error }}</p>
      <template v-else-if="check">
        <p v-for="warning in check.warnings" :key="warning" class="warning">{{ warning }}</p>
        <p v-if="!check.estimate.feasible" class="warning">
          The whole job would take {{ formatDuration(check.estimate.finish_in_seconds) }}, too near or past its deadline.
          {{ check.estimate.may_be_partial ? 'You may get a partial map, from fewer fires.' : 'It has too few fires to leave any out, so it may be late.' }}
        </p>
      </template>
      <p role="status">
        <template v-if="sent !== undefined">Sending, {{ Math.round(100 * sent) }}%…</template>
        <template v-else-if="isSubmitting || isChecking">Checking the case, and timing a pilot…</template>
        <template v-else-if="check && !error">The case is valid: {{ counted(check.estimate.fires, 'fire') }}, in about {{ formatDuration(check.estimate.seconds) }}.</template>
      </p>
      <p>
        <button class="main" :disabled="!text || isSubmitting">Submit</button>
        <button type="button" :disabled="isSubmitting" @click="submit(exampleJob)">Run the example</button>
      </p>
    </footer>
    <Teleport v-if="preview" defer to="#landscape">
      <section aria-label="The new job’s ground"><LandscapeMap :key="preview.picture" :preview :made /></section>
    </Teleport>
  </form>
</template>
