import type { CaseText, Value } from './caseText'
import { units } from './units'

export type Kind = 'map' | 'forecast' | 'seasons'

/** A study is the choices that decide which keys a case has. */
export interface Study {
  kind: Kind
  isFbp: boolean
}

export interface Field {
  path: string
  label: string
  /** A field is text unless it is a flag, a list of numbers, or a file whose name matches a pattern. */
  type?: 'flag' | 'list' | RegExp
  hint?: string
  /** Names that a file field takes beside those of files. */
  words?: string[]
}

const raster = /\.(lcp|tiff?|asc|zip)$/i
const table = /\.(csv|tsv|txt|wxs|wtr|fw21)$/i
const vector = /\.(csv|shp|gpkg|geojson|json|kml|zip)$/i
const moistures = { dead_1h: '1 h', dead_10h: '10 h', dead_100h: '100 h', live_herb: 'Herb', live_woody: 'Woody' }

/** The form's rows. A row shows those of its fields that the study has. */
export const rows: Field[][] = [
  [{ path: 'landscape.file', label: 'Landscape', type: raster }],
  [{ path: 'landscape.elevation', label: 'Elevation', type: raster }, { path: 'landscape.fuel', label: 'Fuel', type: raster }],
  [{ path: 'landscape.fuel_map', label: 'Lookup table', type: table, words: ['corine'] }],
  [{ path: 'history.weather', label: 'Weather record', type: table }, { path: 'history.fires', label: 'Fire record', type: table }],
  [{ path: 'history.days', label: 'Daily fire weather', type: table }],
  [{ path: 'history.spread_days', label: 'Spread days' }, { path: 'history.burn_hours', label: 'Burning time a day' }],
  [{ path: 'weather.stream', label: 'Hourly weather', type: table }],
  [{ path: 'weather.start', label: 'Start', hint: '2024-08-10 12:00' }, { path: 'weather.burn_period', label: 'Burn period', hint: '10:00-20:00' }],
  [{ path: 'weather.wind_speed', label: 'Wind speed', hint: '30 km/h' }, { path: 'weather.wind_from', label: 'From', hint: 'W, or 270' }],
  [{ path: 'weather.moisture', label: 'Moisture file', type: /\.fms$/i }],
  Object.entries(moistures).map(([key, label]) => ({ path: `weather.moisture.${key}`, label: `${label} %` })),
  ['ffmc', 'bui', 'dmc', 'dc'].map((code) => ({ path: `weather.codes.${code}`, label: code.toUpperCase() })),
  [{ path: 'fire.fbp.curing', label: 'Grass cured %', hint: '80' }, { path: 'weather.foliar_moisture', label: 'Foliar moisture %' }],
  [{ path: 'weather.duration', label: 'Duration', hint: '10 h' }, { path: 'ignitions.random', label: 'Random fires' }, { path: 'weather.ensemble.members', label: 'Ensemble members' }],
  [{ path: 'ignitions.seasons', label: 'Seasons' }, { path: 'ignitions.fires_per_season', label: 'Fires a season' }, { path: 'history.large_fire', label: 'A large fire', hint: '100 acres' }],
  [{ path: 'ignitions.file', label: 'Ignitions', type: vector }],
  [{ path: 'output.assets.file', label: 'Assets', type: vector }, { path: 'output.areas.file', label: 'Areas', type: vector }],
  [{ path: 'output.flame_length', label: 'Map flame lengths', type: 'flag' }, { path: 'output.intensity', label: 'Map intensities', type: 'flag' }, { path: 'output.perimeters', label: 'Keep perimeters', type: 'flag' }],
]

export function valueFields(index: number): Field[] {
  const path = `output.values.${index}`
  return [
    { path: `${path}.file`, label: `Value ${index + 1}`, type: new RegExp(`${raster.source}|${vector.source}`, 'i') },
    { path: `${path}.response`, label: 'Percent change by flame class', type: 'list' },
    { path: `${path}.reach`, label: 'Reach', hint: '120 m' },
  ]
}

export function studyOf(text: CaseText): Study {
  const isForecast = ['weather.stream', 'weather.ensemble'].some((path) => text.get(path)) || text.get('output.arrival_time') === 'true'
  return { kind: text.get('history') ? 'seasons' : isForecast ? 'forecast' : 'map', isFbp: text.get('landscape.fuel_system') === 'fbp' }
}

/** Returns the keys of a study, each with the value that it starts with, if it has one. */
export function keysOf({ kind, isFbp }: Study): Record<string, Value> {
  const blank = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']))
  const always = {
    ...blank('landscape.file', 'landscape.elevation', 'landscape.fuel', 'landscape.fuel_map', 'output.assets.file', 'output.areas.file', 'output.flame_length', 'output.perimeters'),
    ...(isFbp && { 'landscape.fuel_system': 'fbp', ...blank('fire.fbp.curing', 'weather.foliar_moisture', 'output.intensity') }),
  }
  if (kind === 'seasons') {
    const fbp = { 'history.spread_days': '2', 'history.burn_hours': '4 h', 'ignitions.fires_per_season': '3', ...blank('history.days') }
    const rothermel = { 'history.large_fire': '100 acres', ...blank('history.weather', 'history.fires') }
    return { ...always, ...(isFbp ? fbp : rothermel), 'ignitions.seasons': '1000' }
  }
  const isForecast = kind === 'forecast'
  const codes = { 'weather.codes.ffmc': '90', ...(isForecast ? { 'weather.codes.dmc': '50', 'weather.codes.dc': '400' } : { 'weather.codes.bui': '75' }) }
  const moisture = { dead_1h: '4', dead_10h: '5', dead_100h: '6', live_herb: '40', live_woody: '70' }
  const forecast = { 'output.arrival_time': 'true', ...blank('weather.stream', 'weather.start', 'weather.burn_period', 'weather.ensemble', 'weather.ensemble.members') }
  return {
    ...always,
    'weather.wind_speed': units.value === 'us' ? '20 mph' : '30 km/h',
    'weather.wind_from': 'W',
    ...(isFbp ? codes : { 'weather.moisture': moisture, ...blank(...Object.keys(moisture).map((key) => `weather.moisture.${key}`)) }),
    'weather.duration': '10 h',
    ...(isForecast ? forecast : { 'ignitions.random': '10000' }),
    'ignitions.file': '',
  }
}

/** Gives a case the keys of another study. `setAside` keeps the values of those that go, for when they return. */
export function changeStudy(text: CaseText, before: Study | undefined, study: Study, setAside: Map<string, Value>): void {
  const keys = keysOf(study)
  const earlier = before ? keysOf(before) : {}
  const isLeaving = (path: string) => !(path in keys) && text.get(path)
  const leaving = [...Object.keys(earlier).filter(isLeaving), ...(study.kind === 'seasons' ? [] : ['history'])]
  for (const path of leaving) {
    const value = text.get(path)
    if (value && path !== 'history') setAside.set(path, value)
    text.set(path, undefined)
  }
  for (const [path, usual] of Object.entries(keys)) {
    const hasOtherFires = path === 'ignitions.random' && text.get('ignitions')
    const value = setAside.get(path) ?? usual
    if (value && !(path in earlier) && !text.get(path) && !hasOtherFires) text.set(path, value)
  }
}

/** Sets a field's key, with any other that its value calls for. */
export function setField(text: CaseText, path: string, value: Value | undefined): void {
  const section = path.replace(/\.\w+$/, '')
  if (!value && (path === 'weather.ensemble.members' || /^output\..*\.file$/.test(path))) return text.set(section, undefined)
  if (path === 'weather.ensemble.members' && !text.get(section)) text.set(section, { wind_speed: '20%', wind_from: '15' })
  text.set(path, value)
  if (/^output\.values\.\d+\.file$/.test(path) && !text.get(`${section}.response`)) text.set(`${section}.response`, ['-10', '-25', '-40', '-55', '-70', '-85'])
  if (path === 'ignitions.file') text.set('ignitions.together', value && studyOf(text).kind === 'forecast' ? 'true' : undefined)
  if (path === 'ignitions.random' && value) text.set('ignitions.together', undefined)
  // A stream has its own wind.
  if (path === 'weather.stream' && value) for (const key of ['wind_speed', 'wind_from']) text.set(`weather.${key}`, undefined)
}
