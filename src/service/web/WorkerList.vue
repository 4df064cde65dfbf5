<script setup lang="ts">
import type { Worker } from './answers'

defineProps<{ workers: Worker[] }>()
</script>

<template>
  <h2>Workers</h2>
  <p v-if="workers.length === 0">None is up. They start as jobs need them.</p>
  <table v-else>
    <thead>
      <tr><th>Worker</th><th>Size</th><th>State</th><th>Waiting</th></tr>
    </thead>
    <tbody>
      <tr v-for="{ id, flavour, state, queue } in workers" :key="id">
        <td>{{ id }} <small v-if="flavour.partition">on {{ flavour.partition }}</small></td>
        <td>{{ flavour.cores }} CPU{{ flavour.gpus ? ', GPU' : '' }}, {{ (flavour.memory_mb / 1000).toFixed(1) }} GB</td>
        <td :class="state">{{ state }}</td>
        <td>{{ queue.length }}</td>
      </tr>
    </tbody>
  </table>
</template>
