// Uses the page as a newcomer would:  node page-test.js PORT TOKEN [FOLDER FOR PICTURES], in a folder that has land.tif.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { chromium } from 'playwright-core'

const [port, token, pictures] = process.argv.slice(2)
const executablePath = process.env.PATH.split(':').map((folder) => `${folder}/chromium`).find(existsSync)
if (!executablePath) process.exit(77)

const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] })
try {
  const page = await browser.newPage({ viewport: { width: 1400, height: 1000 }, locale: 'en-GB' })
  page.setDefaultTimeout(90_000)
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => message.text().includes('Content Security') && faults.push(message.text()))
  page.on('request', (request) => request.url().includes(`127.0.0.1:${port}`) || faults.push(request.url()))
  const press = (name) => page.getByRole('button', { name, exact: true }).first().click()
  const look = (name) => pictures && page.screenshot({ path: `${pictures}/${name}.png` })

  await page.goto(`http://127.0.0.1:${port}/`)
  await page.getByLabel('token').fill('wrong')
  await press('Open')
  await page.getByText('not the server’s token').waitFor()
  await page.getByLabel('token').fill(token)
  await press('Open')

  await press('Run the example')
  await page.locator('canvas.leaflet-tile-loaded').first().waitFor()
  await page.locator('.map').hover()
  await page.getByText(/^[\d.]+% at x 499\d+, y 469\d+$/).waitFor()
  assert(await page.locator('canvas').first().evaluate((tile) => tile.getContext('2d').getImageData(0, 0, 256, 256).data.some(Boolean)))
  await look('example')
  const [saved] = await Promise.all([page.waitForEvent('download'), press('summary.json')])
  assert.equal(JSON.parse(readFileSync(await saved.path())).complete, true)

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer()
    transfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], '<i>land.tif'))
    return transfer
  }, readFileSync('land.tif', 'base64'))
  await page.locator('.drop').dispatchEvent('drop', { dataTransfer })
  await page.getByLabel('From').fill('sideways')
  await press('Submit')
  await page.getByRole('alert').getByText('weather.wind_from is sideways').waitFor()
  await page.getByLabel('From').fill('SW')
  await page.getByLabel('Map flame lengths').check()
  await press('Submit')
  await page.getByRole('heading', { name: 'case.yaml' }).waitFor()
  await page.getByLabel('Layer').selectOption({ index: 2 })
  await page.getByLabel('Legend').getByText(/^0 m to /).waitFor()
  const scale = await page.locator('.leaflet-control-scale').innerHTML()
  await press('Zoom in')
  await page.waitForFunction((before) => document.querySelector('.leaflet-control-scale').innerHTML !== before, scale)
  await page.locator('.map').hover()
  await page.getByText(/ at x 654/).waitFor()
  assert.equal(await page.locator('main i').count(), 0)
  await look('form')

  await page.getByLabel('Random fires').fill('5000000')
  await press('Submit')
  await page.locator('details[open] pre').getByText('reading the case').waitFor()
  await press('Cancel')
  await page.getByRole('cell', { name: 'cancelled' }).waitFor()
  assert.deepEqual(faults, [])
} finally {
  await browser.close()
}
