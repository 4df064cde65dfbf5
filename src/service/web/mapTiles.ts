import L from 'leaflet'
import { type JobMap, type MapLayer, request, type ValueClass } from './api'

const side = 256

function paint(values: Float32Array, classes: ValueClass[]): ImageData {
  const image = new ImageData(side, side)
  const colours = classes.map(({ colour }) => [...[1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)), 217])
  values.forEach((value, index) => {
    if (value === 0 || Number.isNaN(value)) return
    // A float may lie a little above the round limit that it stands for.
    const found = classes.findIndex(({ to }) => value - 1e-6 * Math.abs(value) <= to)
    image.data.set(colours.at(found) ?? [], 4 * index)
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
    const { file, band, classes } = this.layer
    request(`jobs/${this.job}/map/${file}/tile?band=${band}&level=${-z}&column=${x}&row=${y}`)
      .then((response) => response.arrayBuffer())
      .then((bytes) => canvas.getContext('2d')?.putImageData(paint(new Float32Array(bytes), classes), 0, 0))
      .then(() => done(undefined, canvas), done)
    return canvas
  }
}
