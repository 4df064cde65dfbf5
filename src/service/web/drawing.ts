import type { Place, Preview } from './answers'
import { setField, studyOf } from './caseFields'
import type { Value } from './caseText'
import { folderOf } from './files'
import type { NewCase } from './newCase'

/** A tool draws the features of one GeoJSON file, which the case names. */
export interface Tool {
  name: string
  file: string
  colour: string
  geometry: 'Point' | 'LineString' | 'Polygon'
  fewestPoints: number
}

export const tools: Tool[] = [
  { name: 'Ignition', file: 'drawn-ignitions.geojson', colour: '#e00000', geometry: 'Point', fewestPoints: 1 },
  { name: 'Barrier', file: 'drawn-barriers.geojson', colour: '#101018', geometry: 'LineString', fewestPoints: 2 },
  { name: 'Treatment unit', file: 'drawn-treatments.geojson', colour: '#0030e0', geometry: 'Polygon', fewestPoints: 3 },
]

const nameOf = (tool: Tool, made: NewCase) => folderOf(made.name.value) + tool.file

/** Returns why a tool cannot be used in a case, or ''. */
export function objectionTo(tool: Tool, made: NewCase): string {
  if (!made.text.isReadable) return 'The case’s text is not valid YAML.'
  if (tool.geometry === 'Point' && studyOf(made.text).kind === 'seasons') return 'Seasons draw their own ignitions.'
  const barriers = made.text.get('landscape.barriers.file') ?? tool.file
  return tool.geometry === 'LineString' && barriers !== tool.file ? 'The case has its own file of barriers.' : ''
}

/** Returns the shapes that a tool has drawn and the case uses. A polygon's ring is closed. */
export async function readShapes(tool: Tool, made: NewCase, { west, north, cell_m }: Preview): Promise<Place[][]> {
  const name = nameOf(tool, made)
  if (!made.files.readers.has(name) || !made.uses(name)) return []
  const { features } = JSON.parse(await (await made.files.read(name)).text())
  return features.map(({ geometry: { coordinates } }: { geometry: { coordinates: unknown[] } }) => {
    const points = (tool.geometry === 'Point' ? [coordinates] : tool.geometry === 'Polygon' ? coordinates[0] : coordinates) as Place[]
    return points.map(([x, y]) => [(x - west) / cell_m, (north - y) / cell_m])
  })
}

function nameInCase(tool: Tool, made: NewCase, isUsed: boolean): void {
  const { text } = made
  if (tool.geometry === 'Point') return setField(text, 'ignitions.file', isUsed ? tool.file : undefined)
  if (tool.geometry === 'LineString') return text.set('landscape.barriers', isUsed ? tool.file : undefined)
  const treatments = (text.get('landscape.treatments') ?? []) as Record<string, Value>[]
  const index = treatments.findIndex(({ file }) => file === tool.file)
  if (isUsed && index < 0) text.set(`landscape.treatments.${treatments.length}`, { file: tool.file, fuel: studyOf(text).isFbp ? 'D-1' : 'TL1' })
  if (!isUsed && index >= 0) text.set(`landscape.treatments.${index}`, undefined)
}

export function writeShapes(tool: Tool, shapes: Place[][], made: NewCase, { west, north, cell_m, crs }: Preview): void {
  const features = shapes.map((shape) => {
    const points = shape.map(([column, row]) => [west + column * cell_m, north - row * cell_m].map((metres) => Math.round(100 * metres) / 100))
    const coordinates = tool.geometry === 'Point' ? points[0] : tool.geometry === 'Polygon' ? [points] : points
    return { type: 'Feature', properties: {}, geometry: { type: tool.geometry, coordinates } }
  })
  const file = new Blob([JSON.stringify({ type: 'FeatureCollection', ...(crs && { crs: { type: 'name', properties: { name: crs } } }), features })])
  if (shapes.length > 0) made.files.readers.set(nameOf(tool, made), async () => file)
  else made.files.readers.delete(nameOf(tool, made))
  nameInCase(tool, made, shapes.length > 0)
}
