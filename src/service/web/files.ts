/** A reader returns a file as it is now. Browsers allow that after a change only for a file that was dropped. */
export type Reader = () => Promise<Blob>
export type Readers = Map<string, Reader>

export const isCase = (name: string): boolean => /\.ya?ml$/i.test(name)
export const isRunFile = (name: string): boolean => /\.(\w*inputs?|txt|cmd|run)$/i.test(name)
export const isStack = (name: string): boolean => /\.(lcp|tiff?|zip)$/i.test(name)

const isHidden = (path: string): boolean => path.split('/').some((part) => part.startsWith('.'))

async function gather(entry: FileSystemEntry, readers: Readers): Promise<void> {
  if (entry.isFile) {
    readers.set(entry.fullPath.slice(1), () => new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail)))
    return
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail))
    if (some.length === 0) return
    for (const inner of some) if (!isHidden(inner.name)) await gather(inner, readers)
  }
}

/** Returns dropped files and folders. A file in a folder keeps its relative path. */
export async function droppedFiles(dropped: DataTransfer): Promise<Readers> {
  const readers: Readers = new Map()
  // The browser empties `dropped.items` at the first await, so the items are copied before it.
  const items = [...dropped.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const)
  for (const [entry, file] of items) {
    if (entry) await gather(entry, readers)
    else if (file) readers.set(file.name, async () => file)
  }
  return readers
}

/** Returns the files of a file or folder chooser, and empties it. */
export function chosenFiles(event: Event): Readers {
  const input = event.target as HTMLInputElement
  const files = [...(input.files ?? [])].filter((file) => !isHidden(file.webkitRelativePath))
  input.value = ''
  return new Map(files.map((file) => [file.webkitRelativePath || file.name, async () => file]))
}

export async function exampleFiles(): Promise<Map<string, Blob>> {
  const files = new Map<string, Blob>()
  for (const path of ['example.yaml', 'example/elevation.tif', 'example/land_cover.tif']) {
    files.set(path, await (await fetch(path.replace('example/', ''))).blob())
  }
  return files
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1)
}

/** Returns the path by which a case names a file. */
export function pathFrom(caseName: string, name: string): string {
  let folder = folderOf(caseName)
  let up = ''
  for (; !name.startsWith(folder); up += '../') folder = folderOf(folder.slice(0, -1))
  return up + name.slice(folder.length)
}
