import { ref, watch } from 'vue'
import type { Job } from './answers'

/** The files of a form, by the path that the case uses for each. */
export type Files = Map<string, Blob>

/** The server's token. It is empty until the user gives one, and again after the server rejects it. */
export const token = ref(sessionStorage.getItem('token') ?? '')
export const wasRejected = ref(false)
/** This is true from a request that gets no answer until one that does. */
export const isDown = ref(false)

export class Refusal extends Error {
  constructor(readonly status: number, message: string) {
    super(message)
  }
}

export function useToken(text: string): void {
  sessionStorage.setItem('token', (token.value = text.replace(/\p{Cc}/gu, '').trim()))
  wasRejected.value = false
}

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure)
}

/** A header holds only bytes, so the token goes as those of its UTF-8. */
function credentials(): string {
  return `Bearer ${Array.from(new TextEncoder().encode(token.value), (byte) => String.fromCharCode(byte)).join('')}`
}

/** Returns whether a status is a proxy's answer for a server that is down. */
function isUnanswered(status: number): boolean {
  return status === 0 || (status >= 502 && status <= 504)
}

function refusalOf(status: number, answer: { error?: string } | null, sentWith: string): Refusal {
  if (status === 401 && sentWith === credentials() && token.value) {
    useToken('')
    wasRejected.value = true
  }
  if (isUnanswered(status)) return new Refusal(0, 'The server does not answer.')
  return new Refusal(status, answer?.error ?? (status === 413 ? 'The files pass the limit of the server or its proxy.' : `The request failed, with status ${status}.`))
}

/** Makes one request, and returns the whole of its answer. */
export async function request(path: string, options: RequestInit = {}): Promise<Blob> {
  const Authorization = credentials()
  const response = await fetch(`api/v1/${path}`, { ...options, headers: { Authorization } }).catch(() => undefined)
  const body = await response?.blob().catch(() => undefined)
  const status = response && body ? response.status : 0
  isDown.value = isUnanswered(status)
  if (response?.ok && body) return body
  throw refusalOf(status, await body?.text().then(JSON.parse).catch(() => null), Authorization)
}

/** Gets a route, and waits for the server or the token if either is missing. */
export async function fetchBlob(path: string): Promise<Blob> {
  for (;;) {
    try {
      return await request(path)
    } catch (failure) {
      if (!(failure instanceof Refusal) || (failure.status !== 0 && failure.status !== 401)) throw failure
      await new Promise((wake) => watch([isDown, token], wake, { once: true }))
    }
  }
}

export async function parsed<Answer>(body: Promise<Blob>): Promise<Answer> {
  return JSON.parse(await (await body).text())
}

export function read<Answer>(path: string): Promise<Answer> {
  return parsed(fetchBlob(path))
}

export interface Form {
  fields: Record<string, string | string[]>
  files?: Files
  signal?: AbortSignal
  onSent?: (share: number) => void
}

/** Posts a form. It uses XMLHttpRequest, because `fetch` cannot report an upload's progress. */
export function post<Answer>(path: string, { fields, files, signal, onSent }: Form): Promise<Answer> {
  const form = new FormData()
  for (const [name, values] of Object.entries(fields)) for (const value of [values].flat()) form.append(name, value)
  for (const [name, file] of files ?? []) form.append('files', file, name)
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const call = new XMLHttpRequest()
    const sentWith = credentials()
    call.open('POST', `api/v1/${path}`)
    call.setRequestHeader('Authorization', sentWith)
    call.responseType = 'json'
    call.upload.onprogress = (event) => onSent?.(event.loaded / event.total)
    call.onload = () => (call.status < 300 ? resolve(call.response) : reject(refusalOf(call.status, call.response, sentWith)))
    call.onabort = () => reject(signal?.reason)
    // A server that refuses an upload for its size closes the connection, which looks like its absence.
    call.onerror = () => request('workers').then(() => reject(new Error('The upload was cut off. The files may pass the server’s limit.')), reject)
    signal?.addEventListener('abort', () => call.abort())
    call.send(form)
  })
}

export async function download(job: Job, name: string): Promise<void> {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(await request(`jobs/${job.id}/files/${name}`))
  link.download = name
  link.click()
  URL.revokeObjectURL(link.href)
}
