import type { Files } from './api'

async function gather(entry: FileSystemEntry, files: Files): Promise<void> {
  if (entry.isFile) {
    files.set(entry.fullPath.slice(1), await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail)))
    return
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail))
    if (some.length === 0) return
    for (const inner of some) if (!inner.name.startsWith('.')) await gather(inner, files)
  }
}

/** Adds dropped files and folders. A file in a folder keeps its relative path. */
export async function addDropped(dropped: DataTransfer, files: Files): Promise<void> {
  // The browser empties `dropped.items` at the first await, so the items are copied before it.
  const items = [...dropped.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const)
  for (const [entry, file] of items) {
    if (entry) await gather(entry, files)
    else if (file) files.set(file.name, file)
  }
}

export async function exampleFiles(): Promise<Files> {
  const files: Files = new Map()
  for (const path of ['example.yaml', 'example/elevation.tif', 'example/land_cover.tif']) {
    files.set(path, await (await fetch(path.replace('example/', ''))).blob())
  }
  return files
}
