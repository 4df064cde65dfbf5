<script setup lang="ts">
import { ref } from 'vue'
import { useToken, wasRejected } from './api'

const typed = ref('')

/** Takes the token, or the whole address that holds it. */
function open(): void {
  useToken(typed.value.replace(/^.*[#&]token=/, ''))
}
</script>

<template>
  <form class="token" @submit.prevent="open">
    <p v-if="wasRejected" class="error" role="alert">That is not the server’s token.</p>
    <p>
      To get in, open the address that <code>burnscape-server</code> printed when it started, or paste it here. Its token is also in the file
      <code>token</code> of the server’s <code>--data</code> folder, unless <code>BURNSCAPE_TOKEN</code> sets it.
    </p>
    <label>The server’s token <input v-model="typed" type="password" required /></label>
    <button class="main">Open</button>
  </form>
</template>
