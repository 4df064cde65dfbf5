// The page works on a cluster's workers, and under a path behind a proxy.
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { programNamed, smallCase, until, visit } from './support.js'

/** Writes SLURM's commands as scripts. A job stays in the file `queue` until the test takes it out. */
function mockSlurm(user) {
  mkdirSync(user.path('slurm'))
  const queue = user.write('slurm/queue', '')
  const commands = {
    sinfo: 'echo "gpu*|0/8/0/8|infinite"',
    scontrol: ':',
    squeue: `cat ${queue}`,
    scancel: `: >${queue}`,
    sbatch: `printf '%s\\n' "$@" >${user.path('slurm/submitted')}; echo "7|PENDING|job" >${queue}; echo 7`,
  }
  for (const [name, script] of Object.entries(commands)) chmodSync(user.write(`slurm/${name}`, `#!/bin/sh\n${script}\n`), 0o755)
  return { PATH: `${user.path('slurm')}:${process.env.PATH}` }
}

visit('a GPU worker on SLURM shows each of its states', async (user, page) => {
  const flavours = user.write('flavours.yaml', '- {name: h100, partition: gpu, cores: 1, gpus: 1, memory: 2 GB, workers: 2, startup: 5 s, idle: 1 h}\n')
  await user.serve(['--scheduler', 'slurm', '--flavours', flavours], mockSlurm(user))
  await user.enter()
  const worker = (number, state) => page.getByRole('row', { name: new RegExp(`^h100/${number} on gpu 1 CPU, GPU, 2.0 GB ${state}`) }).waitFor()
  const submitted = async (attempt) => {
    const lines = () => (existsSync(user.path('slurm/submitted')) ? readFileSync(user.path('slurm/submitted'), 'utf8').trim().split('\n') : [])
    await until(() => lines().at(-1)?.endsWith(`attempt-${attempt}.sh`))
    return lines()
  }
  const id = await user.submit(smallCase.replace('300', '3000000').replace('2 h', '20 h'), '10 h')
  assert((await submitted(1)).includes('--gres=gpu:1'))
  await worker(1, 'starting')
  await page.getByRole('cell', { name: 'queued' }).waitFor()

  user.write('slurm/queue', '')
  await worker(1, 'failed')
  const attempt = spawn('sh', [(await submitted(2)).at(-1)], { detached: true, stdio: 'ignore' })
  try {
    await worker(2, 'busy')
    await page.getByRole('cell', { name: 'running' }).waitFor()
    await user.press('Cancel')
    await worker(2, 'idle')
    assert.equal((await user.api(`jobs/${id}`)).state, 'cancelled')
  } finally {
    process.kill(-attempt.pid, 'SIGKILL')
  }
}, { enters: false })

const nginx = programNamed('nginx')

visit('the page works under a path behind a TLS proxy', async (user, page) => {
  await user.serve()
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=127.0.0.1', '-keyout', 'tls.key', '-out', 'tls.pem'], { cwd: user.folder, stdio: 'ignore' })
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`).join(' ')
  const settings = user.write('nginx.conf', `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${temporary}
    server { listen 127.0.0.1:${port} ssl; ssl_certificate tls.pem; ssl_certificate_key tls.key;
      location /fire/ { proxy_pass ${user.address}; proxy_http_version 1.1; proxy_request_buffering off; client_max_body_size 20g; } } }`)
  const proxy = spawn(nginx, ['-p', user.folder, '-e', 'nginx.log', '-c', settings], { stdio: 'ignore' })
  try {
    await until(() => existsSync(user.path('nginx.pid')))
    await user.enter(`https://127.0.0.1:${port}/fire/`)
    user.write('mine.yaml', smallCase)
    await user.drop('mine.yaml', 'example')
    await page.getByLabel('Map of the fuels').waitFor()
    const { id } = await user.finish()
    assert.equal(page.url(), `https://127.0.0.1:${port}/fire/#job=${id}`)
    await user.stopServer()
    await user.see('does not answer')
    await user.serve()
    await page.getByText('does not answer').waitFor({ state: 'detached' })
    await page.reload()
    await user.mapShown()
  } finally {
    proxy.kill()
    await once(proxy, 'exit')
  }
}, { enters: false, skip: !nginx && 'there is no nginx on the PATH' })
