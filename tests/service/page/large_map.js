// This is a benchmark, and no test: it prints how long the page takes to show a map of 10^8 cells.
import { execFileSync } from 'node:child_process'
import { openAsBlob, readFileSync } from 'node:fs'
import { setTimeout as pause } from 'node:timers/promises'
import { visit } from './support.js'

visit('a map of 10^8 cells', async (user, page) => {
  execFileSync(`${process.env.BURNSCAPE_BIN}/make-landscape`, [user.path('land'), '10000', '10000'])
  const text = readFileSync(user.path('land/case.yaml'), 'utf8').replace(/every: \d+/, 'every: 40')
  const body = new FormData()
  body.append('deadline', '1 h')
  body.append('files', new Blob([`${text}wind: {model: uniform}\n`]), 'case.yaml')
  body.append('files', await openAsBlob(user.path('land/landscape.tif')), 'landscape.tif')
  const { id } = await user.api('jobs', { method: 'POST', body })
  while (!['finished', 'failed'].includes((await user.api(`jobs/${id}`)).state)) await pause(1000)

  const timed = async (name, act) => {
    await page.evaluate(() => performance.clearResourceTimings())
    const start = performance.now()
    await act()
    const tiles = await page.evaluate(() => performance.getEntriesByType('resource').filter((one) => one.name.includes('/tile?')).map((one) => one.duration))
    console.log(`${name}: ${Math.round(performance.now() - start)} ms; the slowest of ${tiles.length} tiles came in ${Math.round(Math.max(...tiles))} ms`)
  }
  await timed('The first view', () => user.show(id))
  await user.look('large map')
  for (let step = 1; step <= 4; ++step) {
    await timed(`Zoom ${step}`, async () => {
      await Promise.all([page.waitForResponse(/\/tile\?/), user.results.getByRole('button', { name: 'Zoom in' }).click()])
      await user.mapShown()
    })
  }
})
