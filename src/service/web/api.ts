import { ref } from 'vue'

export interface Job {
  id: string
  name: string
  state: 'assigning' | 'queued' | 'running' | 'finishing' | 'finished' | 'failed' | 'cancelled'
  partial: boolean
  progress: number
  deadline: string
  feasible: boolean
  estimated_finish: string
  fires: number
  worker: string | null
  error: string | null
  outputs: string[]
}

export interface Worker {
  id: string
  state: string
  job: string | null
  queue: string[]
  flavour: { cores: number; gpus: number; memory_mb: number }
}

/** A class of a map holds the values above `from` and up to `to`. Its colour is written as #rrggbb. */
export interface ValueClass {
  from: number
  to: number
  colour: string
}

export interface MapLayer {
  file: string
  band: number
  meaning: string
  unit: string
  highest: number
  classes: ValueClass[]
}

export interface JobMap {
  columns: number
  rows: number
  cell_m: number
  levels: number
  ground_cells_per_pixel: number
  layers: MapLayer[]
}

/** The files of a submission, by the path that the case uses for each. */
export type Files = Map<string, Blob>

/** The server's token. It is empty until the user gives one, and again after the server rejects it. */
export const token = ref(sessionStorage.getItem('token') ?? '')

export function useToken(text: string): void {
  sessionStorage.setItem('token', (token.value = text.trim()))
}

export function isLive(job: Job): boolean {
  return !['finished', 'failed', 'cancelled'].includes(job.state)
}

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure)
}

export async function request(path: string, method = 'GET'): Promise<Response> {
  const response = await fetch(`api/v1/${path}`, { method, headers: { Authorization: `Bearer ${token.value}` } })
  if (response.ok) return response
  if (response.status !== 401) throw new Error((await response.json()).error)
  useToken('')
  throw new Error('That is not the server’s token.')
}

export async function read<Answer>(path: string): Promise<Answer> {
  return (await request(path)).json()
}

/** Submits a job. It uses XMLHttpRequest, because `fetch` cannot report an upload's progress. */
export function submit(files: Files, deadline: string, onSent: (share: number) => void): Promise<Job> {
  const form = new FormData()
  form.append('deadline', deadline)
  for (const [name, file] of files) form.append('files', file, name)
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest()
    call.open('POST', 'api/v1/jobs')
    call.setRequestHeader('Authorization', `Bearer ${token.value}`)
    call.responseType = 'json'
    call.upload.onprogress = (event) => onSent(event.loaded / event.total)
    call.onload = () => (call.status === 201 ? resolve(call.response) : reject(new Error(call.response?.error ?? call.statusText)))
    call.onerror = () => reject(new Error('The upload was cut off: the server is down, or the files pass its limit.'))
    call.send(form)
  })
}

export async function download(job: Job, name: string): Promise<void> {
  const link = document.createElement('a')
  link.href = URL.createObjectURL(await (await request(`jobs/${job.id}/files/${name}`)).blob())
  link.download = name
  link.click()
  URL.revokeObjectURL(link.href)
}
