<script setup lang="ts">
import { ref, useTemplateRef, watch } from 'vue'
import { addressOf, chosenJob } from './address'
import type { Job, Worker } from './answers'
import { isDown, messageOf, parsed, Refusal, request, token } from './api'
import JobDetail from './JobDetail.vue'
import JobList from './JobList.vue'
import NewJob from './NewJob.vue'
import TokenForm from './TokenForm.vue'
import { units } from './units'
import WorkerList from './WorkerList.vue'

const newJob = useTemplateRef('newJob')
const jobs = ref<Job[]>([])
const workers = ref<Worker[]>([])
const shown = ref(50)
/** This is null if the server has no job of the chosen id. */
const detail = ref<Job | null>()
const notice = ref('')
const hasEntered = ref(false)

// A connection that a restart has left hanging must not stop the polling.
const ask = <Answer,>(path: string) => parsed<Answer>(request(path, { signal: AbortSignal.timeout(15_000) }))

async function refresh(): Promise<void> {
  if (!token.value) return
  ;[jobs.value, workers.value] = await Promise.all([ask<Job[]>(`jobs?limit=${shown.value}`), ask<Worker[]>('workers')])
  hasEntered.value = true
  const id = chosenJob.value
  const ifAbsent = (failure: unknown) => (failure instanceof Refusal && failure.status === 404 ? null : Promise.reject(failure))
  const found = id ? (jobs.value.find((job) => job.id === id) ?? (await ask<Job>(`jobs/${id}`).catch(ifAbsent))) : undefined
  if (id === chosenJob.value) detail.value = found
}

function show(failure: unknown): void {
  // A missing server and a wrong token have notices of their own.
  if (!(failure instanceof Refusal) || ![0, 401].includes(failure.status)) notice.value = messageOf(failure)
}

async function poll(): Promise<void> {
  await refresh().catch(show)
  setTimeout(poll, 1000)
}

function accept(job: Job): void {
  jobs.value = [job, ...jobs.value.filter((other) => other.id !== job.id)]
  detail.value = job
  location.hash = addressOf((chosenJob.value = job.id))
}

function change(path: string, method: string): Promise<void> {
  notice.value = ''
  return request(path, { method }).catch(show).then(refresh).catch(show)
}

async function remove(job: Job): Promise<void> {
  if (!confirm(`Remove ${job.name} and its results?`)) return
  if (job.id === chosenJob.value) location.hash = ''
  await change(`jobs/${job.id}`, 'DELETE')
}

watch([token, chosenJob, shown], () => refresh().catch(show))
poll()
</script>

<template>
  <header>
    <h1>burnscape</h1>
    <span>Burn-probability maps, by the time that you need them</span>
    <select v-model="units" aria-label="Units"><option value="metric">Metric</option><option value="us">US</option></select>
  </header>
  <div class="notices">
    <p v-if="isDown" class="error" role="alert">The server does not answer. Its jobs run on without it, and this page goes on when it is back.</p>
    <p v-if="notice" class="warning" role="alert">{{ notice }} <button @click="notice = ''">Dismiss</button></p>
  </div>
  <TokenForm v-if="!token" />
  <!-- The form is only hidden while there is no token, so that it keeps what was typed. -->
  <main v-if="hasEntered" v-show="token">
    <div>
      <section><NewJob ref="newJob" @accepted="accept" /></section>
      <section><WorkerList :workers /></section>
    </div>
    <div>
      <div id="landscape" />
      <section>
        <JobList :jobs @cancel="change(`jobs/${$event.id}/cancel`, 'POST')" @remove="remove" />
        <button v-if="jobs.length >= shown" @click="shown *= 2">Show older jobs</button>
      </section>
      <section v-if="detail"><JobDetail :key="detail.id" :job="detail" :jobs @copy="newJob?.copy(detail)" @accepted="accept" /></section>
      <section v-else-if="detail === null">There is no job at this address. It may have been removed.</section>
    </div>
  </main>
</template>
