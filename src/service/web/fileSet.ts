import { shallowReactive } from 'vue'
import { fetchBlob, type Files, type Form, post, read, Refusal } from './api'
import { isCase, type Reader } from './files'

export function stampOf(file: Blob): string | Blob {
  return file instanceof File ? `${file.size} ${file.lastModified}` : file
}

/** The files of a new job. Each goes to the server once, into a draft, and again only if it changes. */
export class FileSet {
  /** A file of the copied job has no reader, as only the server holds it. */
  readonly readers = shallowReactive(new Map<string, Reader | undefined>())
  private copied = { job: '', names: [] as string[] }
  private source = ''
  private sent = new Map<string, string | Blob>()
  private queue: Promise<unknown> = Promise.resolve()

  constructor(private onSent: (share?: number) => void) {}

  /** Starts again, from a job's files or from none. */
  async reset(job = ''): Promise<void> {
    const names = job ? (await read<{ name: string }[]>(`jobs/${job}/inputs`)).map(({ name }) => name) : []
    await this.queue
    this.copied = { job, names }
    this.forgetDraft()
    this.readers.clear()
    for (const name of names) this.readers.set(name, undefined)
  }

  async read(name: string): Promise<Blob> {
    const reader = this.readers.get(name)
    if (!reader) return fetchBlob(`jobs/${this.copied.job}/input?path=${encodeURIComponent(name)}`)
    try {
      const file = await reader()
      await file.slice(0, 1).arrayBuffer()
      return file
    } catch {
      throw new Error(`${name} has changed or moved since it was chosen. Choose it again, or drop it here: the page can follow the changes to a dropped file.`)
    }
  }

  /** Posts a form that takes its files from this set, as they are now. */
  async post<Answer>(path: string, form: Form): Promise<Answer> {
    const attempt = async () => {
      const from = await this.inTurn(() => this.upload())
      return post<Answer>(path, { ...form, fields: { ...form.fields, from } })
    }
    return attempt().catch((failure) => {
      if (!(failure instanceof Refusal) || failure.status !== 404) throw failure
      if (this.source === this.copied.job && this.source) throw new Error('The job that was copied has been removed. Choose its files again.')
      this.forgetDraft()
      return attempt()
    })
  }

  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.queue.then(work)
    this.queue = done.catch(() => undefined)
    return done
  }

  private forgetDraft(): void {
    this.source = this.copied.job
    this.sent = new Map(this.copied.names.map((name) => [name, '']))
  }

  /** Brings the draft up to date, and returns its id. Cases go with each request, and not into the draft. */
  private async upload(): Promise<string> {
    const files: Files = new Map()
    for (const [name, reader] of [...this.readers]) {
      const file = reader && !isCase(name) ? await this.read(name) : undefined
      if (file && this.sent.get(name) !== stampOf(file)) files.set(name, file)
    }
    const without = [...this.sent.keys()].filter((name) => !this.readers.has(name) && !isCase(name))
    if (files.size === 0 && without.length === 0) return this.source
    const form = { fields: { from: this.source, without }, files, onSent: this.onSent }
    this.source = (await post<{ id: string }>('drafts', form).finally(() => this.onSent())).id
    for (const name of without) this.sent.delete(name)
    for (const [name, file] of files) this.sent.set(name, stampOf(file))
    return this.source
  }
}
