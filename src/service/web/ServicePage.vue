<script setup lang="ts">
import { computed, ref } from 'vue'
import { isLive, type Job, messageOf, read, request, token, useToken, type Worker } from './api'
import JobDetail from './JobDetail.vue'
import JobList from './JobList.vue'
import NewJob from './NewJob.vue'
import WorkerList from './WorkerList.vue'

const jobs = ref<Job[]>([])
const workers = ref<Worker[]>([])
const shown = ref(50)
const chosen = ref('')
const typed = ref('')
const error = ref('')
const detail = computed(() => jobs.value.find((job) => job.id === chosen.value))

async function refresh(): Promise<void> {
  if (!token.value) return
  try {
    ;[jobs.value, workers.value] = await Promise.all([read<Job[]>(`jobs?limit=${shown.value}`), read<Worker[]>('workers')])
    error.value = ''
  } catch (failure) {
    error.value = failure instanceof TypeError ? 'The server does not answer. Its jobs run on without it.' : messageOf(failure)
  }
}

async function poll(): Promise<void> {
  await refresh()
  setTimeout(poll, 1000)
}

function accept(job: Job): void {
  jobs.value = [job, ...jobs.value.filter((other) => other.id !== job.id)]
  chosen.value = job.id
}

async function remove(job: Job): Promise<void> {
  if (!isLive(job) && !confirm(`Remove ${job.name} and its results?`)) return
  await request(`jobs/${job.id}`, 'DELETE').then(refresh, (failure) => (error.value = messageOf(failure)))
}

// The address that the server prints has the token in its fragment, which browsers do not send.
const given = new URLSearchParams(location.hash.slice(1)).get('token')
if (given) {
  useToken(given)
  history.replaceState(null, '', location.pathname)
}
poll()
</script>

<template>
  <header><h1>burnscape</h1> Burn-probability maps, by the time that you need them</header>
  <p v-if="error" class="error" role="alert">{{ error }}</p>
  <form v-if="!token" class="token" @submit.prevent="useToken(typed)">
    <label>The server’s token <input v-model="typed" type="password" required /></label>
    <button class="main">Open</button>
  </form>
  <main v-else>
    <div>
      <section><NewJob @accepted="accept" /></section>
      <section><WorkerList :workers /></section>
    </div>
    <div>
      <section>
        <JobList v-model="chosen" :jobs @remove="remove" />
        <button v-if="jobs.length >= shown" @click="shown *= 2">Show older jobs</button>
      </section>
      <section v-if="detail"><JobDetail :key="detail.id" :job="detail" /></section>
    </div>
  </main>
</template>
