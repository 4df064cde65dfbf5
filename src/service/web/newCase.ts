import { computed, ref } from 'vue'
import type { Job } from './answers'
import type { Form } from './api'
import { changeStudy } from './caseFields'
import { CaseText } from './caseText'
import { isCase, isRunFile, isStack, pathFrom, type Readers } from './files'
import { FileSet, stampOf } from './fileSet'
import { units } from './units'

/** A case that is being made: its text, its files, and the file that the text came from. */
export class NewCase {
  readonly text = new CaseText()
  /** The share of an upload that has been sent, while there is one. */
  readonly sent = ref<number>()
  readonly files = new FileSet((share) => (this.sent.value = share))
  /** The case or run file that the text came from, or '' if the form wrote it. */
  readonly origin = ref('')
  readonly names = computed(() => [...this.files.readers.keys()])
  readonly name = computed(() => (isCase(this.origin.value) ? this.origin.value : 'case.yaml'))
  private originStamp: unknown

  /** Returns the path by which the case names a file. */
  pathOf(name: string): string {
    return pathFrom(this.name.value, name)
  }

  /** Returns whether the case names a file, or one that it accompanies, as a .prj does a .shp. */
  uses(name: string): boolean {
    const stem = name.slice(name.lastIndexOf('/') + 1).replace(/\.[^.]*$/, '')
    const isCompanion = /\.(prj|shx|dbf|cpg|tfw|xml|ovr|asc)$/i.test(name)
    return name === this.origin.value || this.text.text.value.includes(isCompanion ? `${stem}.` : name.slice(name.lastIndexOf('/') + 1))
  }

  hold(readers: Readers): void {
    for (const [name, reader] of readers) this.files.readers.set(name, reader)
  }

  /** Adds files, and takes up a case, a run file, a landscape or a moisture file among them. */
  async add(readers: Readers): Promise<void> {
    this.hold(readers)
    const added = [...readers.keys()]
    const isUnwritten = !this.text.text.value
    const runFile = added.find((name) => /inputs?$/i.test(name)) ?? (isUnwritten && !added.some(isStack) ? added.find(isRunFile) : undefined)
    const origin = added.find((name) => name === this.origin.value) ?? added.find(isCase) ?? (isCase(this.origin.value) ? undefined : runFile)
    if (origin) return this.startFrom(origin)
    // A run file is read again, since the new files may be those that it names.
    if (isRunFile(this.origin.value) && isUnwritten) return this.startFrom(this.origin.value)
    if (isUnwritten) await this.startFrom('')
    const unused = added.filter((name) => !this.uses(name))
    const landscape = unused.find(isStack)
    if (landscape && !this.text.get('landscape.fuel')) this.text.set('landscape.file', this.pathOf(landscape))
    const moistures = unused.find((name) => /\.fms$/i.test(name))
    if (moistures && this.text.get('weather.moisture')) this.text.set('weather.moisture', this.pathOf(moistures))
  }

  remove(name: string): void {
    this.files.readers.delete(name)
    if (name === this.origin.value && !name.includes('/')) this.origin.value = ''
    const other = this.names.value.filter(isStack).at(-1)
    if (this.text.get('landscape.file') === this.pathOf(name)) this.text.set('landscape.file', other && this.pathOf(other))
  }

  async startFrom(origin: string): Promise<void> {
    this.origin.value = origin
    if (!origin) {
      this.text.text.value = 'landscape: {}\n'
      changeStudy(this.text, undefined, { kind: 'map', isFbp: false }, new Map())
      return this.text.set('output.units', units.value === 'us' ? 'us' : undefined)
    }
    if (!isCase(origin)) this.text.text.value = ''
    const file = await this.files.read(origin)
    this.originStamp = stampOf(file)
    this.text.text.value = isCase(origin) ? await file.text() : (await this.files.post<{ case: string }>('init', { fields: { file: origin } })).case
  }

  async copy(job: Job): Promise<void> {
    await this.files.reset(job.id)
    await this.startFrom(job.name)
  }

  async clear(): Promise<void> {
    await this.files.reset()
    this.origin.value = this.text.text.value = ''
  }

  /** Reads the file that the text came from again, if that has changed on disk. */
  async follow(): Promise<void> {
    const origin = this.origin.value
    if (this.files.readers.get(origin) && stampOf(await this.files.read(origin)) !== this.originStamp) await this.startFrom(origin)
  }

  post<Answer>(path: string, form: Form): Promise<Answer> {
    return this.files.post(path, { ...form, files: new Map([[this.name.value, new Blob([this.text.text.value])]]) })
  }
}
