// These tests use the page in Chromium, on servers of their own. BURNSCAPE_BIN is the folder of the programs,
// BURNSCAPE_INPUTS that of the examples, and BURNSCAPE_PICTURES, if it is set, a folder for screenshots.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { after, test } from 'node:test'
import { setTimeout as pause } from 'node:timers/promises'
import { chromium } from 'playwright-core'

const { BURNSCAPE_BIN: bin, BURNSCAPE_INPUTS: inputs, BURNSCAPE_PICTURES: pictures } = process.env

export function programNamed(name) {
  return [...process.env.PATH.split(':'), '/usr/sbin'].map((folder) => `${folder}/${name}`).find(existsSync)
}

const executablePath = programNamed('chromium')
if (!executablePath) {
  console.log('SKIPPED: there is no chromium on the PATH')
  process.exit(77)
}
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] })
after(() => browser.close())

export const smallCase = `landscape: {elevation: example/elevation.tif, fuel: example/land_cover.tif, fuel_map: corine}
weather:
  wind_speed: 20 km/h
  wind_from: N
  moisture: {dead_1h: 6, dead_10h: 7, dead_100h: 8, live_herb: 60, live_woody: 90}
  duration: 2 h
wind: {model: uniform}
ignitions: {random: 300}
`

export async function until(condition) {
  for (let tries = 0; !(await condition()); ++tries) {
    assert(tries < 900, `timed out on ${condition}`)
    await pause(100)
  }
}

/** A visit is one user with a page, a server, and a copy of the examples. */
class Visit {
  folder = mkdtempSync(`${tmpdir()}/burnscape-page-`)
  token = 'open-sesame'
  port = 0
  faults = []

  async serve(options = [], environment = {}) {
    const env = { ...process.env, BURNSCAPE_TOKEN: this.token, ...environment }
    this.server = spawn(`${bin}/burnscape-server`, ['--data', `${this.folder}/data`, '--port', this.port, ...options], { env, stdio: ['ignore', 'pipe', 'ignore'] })
    this.port = String((await once(this.server.stdout, 'data'))[0]).match(/:(\d+)\//)[1]
    this.address = `http://127.0.0.1:${this.port}/`
  }

  async stopServer() {
    const { server } = this
    this.server = undefined
    if (server?.kill('SIGKILL')) await once(server, 'exit')
  }

  async api(path, options = {}) {
    const Authorization = `Bearer ${Buffer.from(this.token).toString('latin1')}`
    return (await fetch(`${this.address}api/v1/${path}`, { ...options, headers: { Authorization } })).json()
  }

  async enter(address = this.address) {
    await this.page.goto(`${address}#token=${this.token}`)
    await this.page.getByRole('heading', { name: 'New job' }).waitFor()
  }

  path(name) {
    return `${this.folder}/${name}`
  }

  write(name, text) {
    writeFileSync(this.path(name), text)
    return this.path(name)
  }

  /** Submits a case with the examples' files through the API, and returns the job's id. */
  async submit(text, deadline = '10 min') {
    const body = new FormData()
    body.append('deadline', deadline)
    body.append('files', new Blob([text]), 'case.yaml')
    for (const name of new Set(text.match(/example\/[\w.-]+/g))) body.append('files', new Blob([readFileSync(this.path(name))]), name)
    const job = await this.api('jobs', { method: 'POST', body })
    assert(job.id, job.error)
    return job.id
  }

  /** Opens a job's address, and waits for its map. */
  async show(id) {
    await this.page.goto(`${this.address}#job=${id}`)
    await this.mapShown()
  }

  async mapShown() {
    await this.results.locator('canvas.leaflet-tile-loaded').first().waitFor()
    await until(async () => (await this.results.locator('canvas.leaflet-tile:not(.leaflet-tile-loaded)').count()) === 0)
  }

  /** Returns how many pixels of the results' tiles, or of their overlays, are coloured. */
  coloured(selector = 'canvas.leaflet-tile') {
    const count = (canvases) => canvases.reduce((sum, one) => sum + one.getContext('2d').getImageData(0, 0, one.width, one.height).data.filter((value, index) => index % 4 === 3 && value > 0).length, 0)
    return this.results.locator(selector).evaluateAll(count)
  }

  /** Drops files or folders from the disk, as the desktop does. */
  async drop(...names) {
    const zone = this.page.locator('.drop')
    await zone.scrollIntoViewIfNeeded()
    const { x, y } = await zone.boundingBox()
    const session = await this.page.context().newCDPSession(this.page)
    const data = { items: [], files: names.map((name) => this.path(name)), dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop']) await session.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 20, data })
  }

  field(label) {
    return this.page.getByLabel(new RegExp(`^\\s*${label}`)).first()
  }

  press(name) {
    return this.page.getByRole('button', { name, exact: true }).first().click()
  }

  see(text) {
    return this.page.getByText(text).first().waitFor()
  }

  /** Submits the form, waits for the job to finish, and returns it. */
  async finish() {
    const before = this.page.url()
    await this.press('Submit')
    await until(async () => {
      assert.deepEqual(await this.page.locator('footer .error').allTextContents(), [])
      return this.page.url() !== before
    })
    const id = this.page.url().match(/job=(\w+)/)[1]
    await until(async () => ['finished', 'failed'].includes((await this.api(`jobs/${id}`)).state))
    const job = await this.api(`jobs/${id}`)
    assert.equal(job.error, null)
    await this.page.getByRole('heading', { name: /finished$/ }).waitFor()
    await this.mapShown()
    return job
  }

  async look(name) {
    if (pictures) await this.page.screenshot({ path: `${pictures}/${name}.png`, fullPage: true })
  }

  async end() {
    await this.page.context().close()
    // A running attempt would outlive the server.
    if (this.server) {
      for (const { id } of await this.api('jobs')) await this.api(`jobs/${id}/cancel`, { method: 'POST' })
      await until(async () => (await this.api('workers')).every(({ job }) => job === null))
    }
    await this.stopServer()
    rmSync(this.folder, { recursive: true })
  }
}

/** Declares a test. Unless `enters` is false, its server has started and its page is open. */
export function visit(name, use, { enters = true, skip = false } = {}) {
  test(name, { skip }, async () => {
    const user = new Visit()
    cpSync(inputs, user.folder, { recursive: true })
    const page = (user.page = await browser.newPage({ viewport: { width: 1400, height: 900 }, locale: 'en-GB', ignoreHTTPSErrors: true }))
    user.results = page.getByLabel('Map of the results')
    page.setDefaultTimeout(Number(process.env.BURNSCAPE_PATIENCE_MS ?? 90_000))
    page.on('pageerror', (error) => user.faults.push(error.stack))
    page.on('console', (message) => message.text().includes('Content Security') && user.faults.push(message.text()))
    page.on('request', (request) => /^(data:|(blob:)?https?:\/\/127\.0\.0\.1:)/.test(request.url()) || user.faults.push(request.url()))
    try {
      if (enters) await user.serve().then(() => user.enter())
      await use(user, page)
      assert.deepEqual(user.faults, [])
    } catch (failure) {
      console.log(name, user.faults, await page.getByRole('alert').allTextContents())
      await user.look(`failed ${name}`)
      throw failure
    } finally {
      await user.end()
    }
  })
}
