import { computed, ref } from 'vue'
import { type Document, isCollection, isMap, isScalar, parseDocument } from 'yaml'

export type Value = string | Value[] | { [key: string]: Value | undefined }

const keysOf = (path: string) => path.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key))
const ignitionPatterns = ['every', 'grid', 'file', 'random', 'seasons'].map((key) => `ignitions.${key}`)

/** Removes a key, and each section that this leaves empty. */
function remove(document: Document, keys: (string | number)[]): void {
  const section = keys.length > 1 ? document.getIn(keys.slice(0, -1)) : document.contents
  if (!isCollection(section)) return
  section.delete(keys.at(-1))
  if (section.items.length === 0 && keys.length > 1) remove(document, keys.slice(0, -1))
}

/** The text of a case. The form reads and edits its keys in place, so neither undoes what was typed in the other. */
export class CaseText {
  readonly text = ref('')
  // In the failsafe schema every value is text, and is written back as it was typed.
  private document = computed(() => parseDocument(this.text.value, { schema: 'failsafe' }))
  private content = computed((): Value | undefined => {
    try {
      return this.document.value.errors.length === 0 && isMap(this.document.value.contents) ? this.document.value.toJS() : undefined
    } catch {
      return undefined // An alias has no anchor.
    }
  })

  get isReadable(): boolean {
    return this.content.value !== undefined
  }

  /** Returns the value of a dotted key. A section that is just a file's name has that as its `file`. */
  get(path: string): Value | undefined {
    return keysOf(path).reduce<Value | undefined>((section, key) => {
      if (typeof section === 'string') return key === 'file' ? section : undefined
      return (section as Record<string, Value> | undefined)?.[key] || undefined
    }, this.content.value)
  }

  /** Sets a dotted key. An empty value removes it. */
  set(path: string, value: Value | undefined): void {
    if (!this.isReadable) return
    const document: Document = this.document.value.clone()
    const keys = keysOf(path)
    if (value && ignitionPatterns.includes(path)) {
      for (const rival of ignitionPatterns) if (rival !== path && isMap(document.get('ignitions'))) document.deleteIn(keysOf(rival))
    }
    for (let depth = 1; depth < keys.length; ++depth) {
      const section = document.getIn(keys.slice(0, depth), true)
      const isFileName = isScalar(section) && section.value !== '' && section.value !== 'true' && section.value !== 'false'
      if (isFileName && (value || keys[depth] === 'file')) document.setIn(keys.slice(0, depth), document.createNode({ file: section.value }))
      else if (section && !isCollection(section) && value) document.deleteIn(keys.slice(0, depth))
    }
    if (value) document.setIn(keys, typeof value === 'string' ? value : document.createNode(value, { flow: true }))
    else remove(document, keys)
    this.text.value = document.toString({ lineWidth: 0, flowCollectionPadding: false })
  }
}
