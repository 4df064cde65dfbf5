import { ref } from 'vue'
import { useToken } from './api'

/** The id of the job that the page's address names, or ''. */
export const chosenJob = ref('')

export function addressOf(job: string): string {
  return `#job=${job}`
}

/** The address that the server prints has the token in its fragment, which browsers do not send. */
function readAddress(): void {
  const fields = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B'))
  const given = fields.get('token')
  chosenJob.value = fields.get('job')?.match(/^\w+$/)?.[0] ?? (given ? chosenJob.value : '')
  if (!given) return
  useToken(given)
  history.replaceState(null, '', location.pathname + (chosenJob.value && addressOf(chosenJob.value)))
}

addEventListener('hashchange', readAddress)
readAddress()
