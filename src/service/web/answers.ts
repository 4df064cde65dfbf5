/** The answers of the API, as openapi.json describes them. */

export interface Job {
  id: string
  name: string
  compared_with: string | null
  state: 'assigning' | 'queued' | 'running' | 'finishing' | 'finished' | 'failed' | 'cancelled'
  partial: boolean
  progress: number
  deadline: string
  feasible: boolean
  estimated_finish: string
  fires: number
  fires_in_case: number
  worker: string | null
  error: string | null
  warnings: string[]
  outputs: string[]
}

export function isLive(job: Job): boolean {
  return !['finished', 'failed', 'cancelled'].includes(job.state)
}

export interface Worker {
  id: string
  state: string
  job: string | null
  queue: string[]
  flavour: { partition: string; cores: number; gpus: number; memory_mb: number }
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
  lowest: number
  highest: number
  minutes: number | null
  classes: ValueClass[]
}

/** A place is a column and a row, in cells from the grid's north-west corner. */
export type Place = [number, number]

export interface Overlay {
  name: string
  colour: string
  lines: Place[][]
}

export interface Outlines {
  total: number
  shapes: { minutes: number | null; lines: Place[][] }[]
}

export interface Grid {
  columns: number
  rows: number
  cell_m: number
  ground_cells_per_pixel: number
}

export interface JobMap extends Grid {
  levels: number
  start: string | null
  overlays: Overlay[]
  layers: MapLayer[]
}

export interface Preview extends Grid {
  west: number
  north: number
  crs: string
  picture: string
  fuels: { name: string; colour: string; share: number }[]
}

export interface Check {
  case: string
  warnings: string[]
  estimate: { fires: number; seconds: number; finish_in_seconds: number; feasible: boolean; may_be_partial: boolean }
}
