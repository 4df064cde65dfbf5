import L from 'leaflet'
import { type JobMap, type MapLayer, request } from './api'

const side = 256
/** The colour ramp, which is the same as in the program's PNG maps. */
const stops = [[255, 244, 170], [253, 196, 78], [244, 125, 40], [208, 52, 48], [134, 22, 84], [52, 12, 74]] as const

export const rampCss = `linear-gradient(to right, ${stops.map((stop) => `rgb(${stop.join()})`).join()})`

function paint(values: Float32Array, highest: number): ImageData {
  const image = new ImageData(side, side)
  values.forEach((value, index) => {
    if (!(value > 0)) return
    const share = Math.min(value / highest, 1)
    const position = share * (stops.length - 1)
    const [low = stops[0], high = low] = stops.slice(Math.floor(position))
    const colour = low.map((part, channel) => part + (position % 1) * ((high[channel] ?? part) - part))
    image.data.set([...colour, 255 * Math.min(0.5 + 5 * share, 0.85)], 4 * index)
  })
  return image
}

/** Returns the grid's bounds, on a map whose units are cells, east and north of the grid's north-west corner. */
export function boundsOf(columns: number, rows: number): L.LatLngBounds {
  return L.latLngBounds([-rows, 0], [0, columns])
}

export class ValueTiles extends L.GridLayer {
  constructor(private job: string, map: JobMap, private layer: MapLayer) {
    super({ bounds: boundsOf(map.columns, map.rows), minZoom: -30, minNativeZoom: 1 - map.levels, maxNativeZoom: 0, pane: 'overlayPane', zIndex: 2 })
  }

  override createTile({ x, y, z }: L.Coords, done: L.DoneCallback): HTMLElement {
    const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side })
    const { file, band, highest } = this.layer
    request(`jobs/${this.job}/map/${file}/tile?band=${band}&level=${-z}&column=${x}&row=${y}`)
      .then((response) => response.arrayBuffer())
      .then((bytes) => canvas.getContext('2d')?.putImageData(paint(new Float32Array(bytes), highest), 0, 0))
      .then(() => done(undefined, canvas), done)
    return canvas
  }
}
