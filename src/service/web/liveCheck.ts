import { onScopeDispose, type Ref, ref, shallowRef, watch } from 'vue'
import type { Check, Preview } from './answers'
import { isDown, messageOf, token } from './api'
import type { NewCase } from './newCase'

const pauseMs = 400

/** Has the server draw a new case's landscape and check the case, whenever the typing pauses. */
export function useLiveCheck(made: NewCase, deadline: Ref<string>) {
  const check = shallowRef<Check>()
  const preview = shallowRef<Preview>()
  const error = ref('')
  const isChecking = ref(false)
  let timer = 0
  let running: AbortController | undefined
  let previewed: unknown[] = []

  /** Returns what the picture depends on: the landscape's own keys, and the files that they name. */
  function landscapeParts(): unknown[] {
    const section = made.text.get('landscape')
    const keys = JSON.stringify(typeof section === 'string' ? { file: section } : { ...section, barriers: undefined, treatments: undefined })
    const named = made.names.value.filter((name) => keys.includes(made.pathOf(name)))
    return [keys, ...named.map((name) => made.files.readers.get(name) ?? name)]
  }

  async function draw(signal: AbortSignal): Promise<void> {
    const parts = landscapeParts()
    if (!made.text.isReadable || (parts.length === previewed.length && parts.every((part, index) => part === previewed[index]))) return
    // The check reports any fault of the landscape.
    const drawn = await made.post<Preview>('preview', { fields: {}, signal }).catch(() => undefined)
    if (signal.aborted) return
    preview.value = drawn
    previewed = drawn ? parts : []
  }

  async function run(): Promise<void> {
    const { signal } = (running = new AbortController())
    try {
      await made.follow()
      await draw(signal)
      check.value = await made.post<Check>('check', { fields: { deadline: deadline.value }, signal })
      error.value = ''
    } catch (failure) {
      if (signal.aborted) return
      check.value = undefined
      error.value = messageOf(failure)
    }
    isChecking.value = false
  }

  function stop(): void {
    clearTimeout(timer)
    running?.abort()
    isChecking.value = false
  }

  function schedule(): void {
    stop()
    isChecking.value = made.text.text.value !== '' && token.value !== ''
    if (isChecking.value) timer = setTimeout(run, pauseMs)
    if (made.text.text.value) return
    check.value = preview.value = undefined
    previewed = []
  }

  watch([made.text.text, () => [...made.files.readers.values()], deadline, token], schedule)
  watch(isDown, (down) => !down && error.value && schedule())
  // A user who comes back from an editor may have mended a file.
  const recheck = () => error.value && made.text.text.value && schedule()
  addEventListener('focus', recheck)
  onScopeDispose(() => {
    removeEventListener('focus', recheck)
    stop()
  })
  return { check, preview, error, isChecking, stop }
}
