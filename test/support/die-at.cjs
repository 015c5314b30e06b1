// Loaded with --require, to interrupt a repair at a chosen moment.
// DIE_AT=N kills the process with SIGKILL just before its Nth write, rename, program or request that changes something.
// Counting up from 1 thus visits every state between two changes, a change and its record included.
// FULL_AT=N stands in for disks that fill up: from the Nth write on, each gets half written and fails with ENOSPC.
const [fs, channels, http2, programs] = ['node:fs', 'node:diagnostics_channel', 'node:http2', 'node:child_process'].map(
  require,
);

let changesLeft = Number(process.env.DIE_AT);
let writesLeft = Number(process.env.FULL_AT);
let hasWritten = false;

function before(module, name, act) {
  const original = module[name];
  module[name] = (...args) => {
    act(...args);
    return original.apply(module, args);
  };
}

function change() {
  if (--changesLeft === 0) process.kill(process.pid, 'SIGKILL');
}

// A snapshot comes in hundreds of pieces, and its first two stand for them all.
let pieces = 0;
before(fs, 'openSync', () => {
  pieces = 0;
});

const write = fs.writeFileSync;
before(fs, 'writeFileSync', (target, content, options) => {
  if (typeof target === 'number' && ++pieces > 2) return;
  hasWritten = true;
  change();
  if (!(--writesLeft <= 0)) return;
  write(target, content.slice(0, content.length >> 1), options);
  throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' });
});
before(fs, 'renameSync', change);
channels.subscribe('undici:request:create', ({ request }) => request.method === 'GET' || change());
// Diagnosis runs programs too, with a PATH and a locale only.
before(programs, 'execFile', (_, __, options) => options?.env?.DIE_AT === undefined || change());

const { connect } = http2;
http2.connect = (...args) => {
  const session = connect(...args);
  // Alarms are read and disarmed by the same call.
  const isChange = (path) => /\/(?:Compact|Defragment|Stop|Remove)/.test(path) || (hasWritten && /Alarm$/.test(path));
  before(session, 'request', (headers) => isChange(headers[':path']) && change());
  return session;
};
