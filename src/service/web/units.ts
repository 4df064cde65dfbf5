import { ref, watch } from 'vue'
import type { MapLayer } from './answers'

const foot = 0.3048
const acre = 0.40468564224

export const units = ref(localStorage.getItem('units') === 'us' ? 'us' : 'metric')
watch(units, (chosen) => localStorage.setItem('units', chosen))

export function digits(value: number, count = 4): string {
  return value.toLocaleString(undefined, { maximumSignificantDigits: count })
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${digits(Math.max(seconds, 0.1), 2)} s`
  return seconds < 5400 ? `${digits(seconds / 60, 2)} min` : `${digits(seconds / 3600, 3)} h`
}

/** Returns the time on the case's own clock, or the time since the start if the case has no clock. */
export function formatTime(minutes: number, start: string | null): string {
  const whole = Math.round(minutes)
  if (!start) return `${Math.floor(whole / 60)} h ${whole % 60} min after the start`
  // The clock has no zone, and UTC is the zone that never shifts it.
  const time = new Date(Date.parse(`${start.replace(' ', 'T')}Z`) + 60_000 * whole)
  return time.toISOString().slice(0, 16).replace('T', ' ')
}

export function areaUnit(): { name: string; hectares: number } {
  return units.value === 'us' ? { name: 'acres', hectares: acre } : { name: 'ha', hectares: 1 }
}

export function formatValue(value: number, { unit, meaning }: MapLayer, start: string | null): string {
  if (unit === 'min') return start ? formatTime(value, start) : `${digits(value / 60, 3)} h`
  if (unit === 'm' && units.value === 'us') return `${digits(value / foot)} ft`
  if (unit === '' && meaning.includes('probability')) return `${digits(100 * value, 3)}%`
  return `${digits(value, 5)} ${unit.startsWith('percent of') ? '' : unit}`.trim()
}

/** Returns a layer's name, with any lengths in it in the chosen unit. */
export function nameOf({ file, meaning }: MapLayer): string {
  const inFeet = (lengths: string) => lengths.replace(/[\d.]+/g, (metres) => digits(Number(metres) / foot, 2)).replace(/m$/, 'ft')
  const text = units.value === 'us' && file.startsWith('flame') ? meaning.replace(/[\d.]+( to [\d.]+)? m\b/, inFeet) : meaning
  return `${file.replace('.tif', '').replaceAll('_', ' ')}: ${text}`
}
