import L from 'leaflet'
import type { JobMap, MapLayer, ValueClass } from './answers'
import { fetchBlob } from './api'
import { boundsOf } from './gridMap'

const side = 256

function paint(canvas: HTMLCanvasElement, values: Float32Array, classes: ValueClass[], latest?: number): void {
  const image = new ImageData(side, side)
  const colours = classes.map(({ colour }) => [...[1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)), 217])
  values.forEach((value, index) => {
    // In a map of times, 0 is the ignition.
    if (Number.isNaN(value) || (latest === undefined ? value === 0 : value > latest)) return
    // A float may lie a little above the round limit that it stands for.
    const found = classes.findIndex(({ to }) => value - 1e-6 * Math.abs(value) <= to)
    image.data.set(colours.at(found) ?? [], 4 * index)
  })
  canvas.getContext('2d')?.putImageData(image, 0, 0)
}

export class ValueTiles extends L.GridLayer {
  private painted = new Map<HTMLCanvasElement, Float32Array>()

  /** A map of arrival times has a `latest`, after which it shows nothing. */
  constructor(private job: string, map: JobMap, private layer: MapLayer, private latest?: number) {
    super({ bounds: boundsOf(map.columns, map.rows), minZoom: -30, minNativeZoom: 1 - map.levels, maxNativeZoom: 0, pane: 'overlayPane', zIndex: 2 })
    this.on('tileunload', ({ tile }) => this.painted.delete(tile as HTMLElement as HTMLCanvasElement))
  }

  showUpTo(minutes: number): void {
    this.latest = minutes
    for (const [canvas, values] of this.painted) paint(canvas, values, this.layer.classes, minutes)
  }

  override createTile({ x, y, z }: L.Coords, done: L.DoneCallback): HTMLElement {
    const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side })
    const { file, band, classes } = this.layer
    fetchBlob(`jobs/${this.job}/map/${file}/tile?band=${band}&level=${-z}&column=${x}&row=${y}`)
      .then(async (bytes) => {
        const values = new Float32Array(await bytes.arrayBuffer())
        if (canvas.isConnected) this.painted.set(canvas, values)
        paint(canvas, values, classes, this.latest)
      })
      .then(() => done(undefined, canvas), done)
    return canvas
  }
}
