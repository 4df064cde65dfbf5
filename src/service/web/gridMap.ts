import L from 'leaflet'
import { onScopeDispose, watch } from 'vue'
import type { Grid, Place } from './answers'
import { units } from './units'

// A map's units are cells, east and north of the grid's north-west corner.

export function latLngOf([column, row]: Place): L.LatLng {
  return L.latLng(-row, column)
}

export function boundsOf(columns: number, rows: number): L.LatLngBounds {
  return L.latLngBounds([-rows, 0], [0, columns])
}

/** Returns a layer of lines, in which a line of one point is a dot. */
export function linesLayer(lines: Place[][], color: string, weight = 2): L.LayerGroup {
  const style = { color, weight, interactive: false, pane: 'markerPane' }
  const dots = lines.flatMap(([first, second]) => (first && !second ? [L.circleMarker(latLngOf(first), { ...style, radius: weight + 1, fillOpacity: 1 })] : []))
  return L.layerGroup([L.polyline(lines.filter((line) => line.length > 1).map((line) => line.map(latLngOf)), style), ...dots])
}

export interface MapHandlers {
  /** This is called with the place under the pointer or, under the keyboard, in the middle of the map. */
  point?: (place: Place) => void
  /** This is called for a click, and for Enter. */
  pick?: (place: Place) => void
}

/** Returns a function that shows a grid and its picture in an element, for as long as the calling component lives. */
export function useGridMap({ point, pick = point }: MapHandlers) {
  let map: L.Map | undefined
  let scale: L.Control | undefined
  const resizing = new ResizeObserver(() => map?.invalidateSize())

  function showScale(): void {
    scale?.remove()
    if (map) scale = L.control.scale({ metric: units.value === 'metric', imperial: units.value === 'us' }).addTo(map)
  }
  watch(units, showScale)
  onScopeDispose(() => {
    resizing.disconnect()
    map?.remove()
  })

  return (frame: HTMLElement, grid: Grid, picture: string): L.Map => {
    const { columns, rows, cell_m, ground_cells_per_pixel: side } = grid
    const crs = L.extend({}, L.CRS.Simple, { distance: (a: L.LatLng, b: L.LatLng) => cell_m * L.CRS.Simple.distance(a, b) })
    const minZoom = Math.min(-1, -Math.ceil(Math.log2(Math.max(columns, rows) / 200)))
    // Leaflet fails if a map is removed while it animates.
    const made = (map = L.map(frame, { crs, minZoom, maxZoom: 5, zoomSnap: 0.25, zoomAnimation: false, attributionControl: false, keyboardPanDelta: 20, preferCanvas: true }))
    L.imageOverlay(picture, boundsOf(side * Math.ceil(columns / side), side * Math.ceil(rows / side))).addTo(made)
    made.fitBounds(boundsOf(columns, rows), { animate: false })
    showScale()
    resizing.observe(frame)
    const placeOf = ({ lat, lng }: L.LatLng): Place => [lng, -lat]
    const pointAtMiddle = () => frame.matches(':focus-visible') && point?.(placeOf(made.getCenter()))
    made.on('mousemove', ({ latlng }) => point?.(placeOf(latlng)))
    made.on('click', ({ latlng }) => pick?.(placeOf(latlng)))
    made.on('moveend', pointAtMiddle)
    frame.addEventListener('focus', pointAtMiddle)
    frame.addEventListener('keydown', (event) => event.key === 'Enter' && event.target === frame && pick?.(placeOf(made.getCenter())))
    return made
  }
}
