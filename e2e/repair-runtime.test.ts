// The repairs of a node's addresses, cgroup drivers and sandbox names, on a real kubelet, containerd and host-local.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { EXHAUSTIVE } from '../test/support/interruptions.js';
import { finish, finishOrUndo, fixOnFullDisk, SWEEP, succeeds, withFullFolder } from './interrupting.js';
import { IMAGE, startLab, until } from './lab.js';
import { expectStopped, outcomeOf, repairer } from './repairing.js';

const STORE = '/var/lib/cni/networks/k8s-pod-network';

let lab;
beforeAll(async () => {
  lab = await startLab();
});
afterAll(() => lab?.stop());

const filesLike = (pattern) => lab.sh(`sha256sum ${pattern}; stat -c '%n %a %u %g' ${pattern}`);

describe('leaked addresses', () => {
  const ID = 'network/ip-range-exhausted';
  const store = () => filesLike(`${STORE}/10.*`);
  const reserved = async () => (await lab.sh(`cd ${STORE}; ls 10.*`)).trim().split('\n');

  test("the lab's fault is planned, cured, and undone around the address that was taken since", async () => {
    await lab.sh('fault make leaked-addresses');
    const [kubevet, before] = [repairer(lab, 'leak'), await store()];
    expect(outcomeOf(await kubevet.plan())).toEqual([1, `${ID} planned`]);
    expect(await store()).toBe(before);
    expect(outcomeOf(await kubevet.fix('--all'))).toEqual([0, `${ID} repaired`]);
    await lab.sh('fault check leaked-addresses');
    expect(outcomeOf(await kubevet.fix('--all'))).toEqual([0]);
    const path = `${STORE}/${(await lab.get('pod victim')).status.podIP}`;
    const victims = await filesLike(path);
    succeeds(await kubevet.undo());
    const others = (text) => text.split('\n').filter((line) => !line.split(/ +/).includes(path));
    expect([others(await store()), await filesLike(path)]).toEqual([others(before), victims]);
  });

  test("what is young, in containerd's own records, or held by a running pod under another owner stays", async () => {
    const { podIP } = (await lab.get('pod victim')).status;
    const [recorded, ...leaked] = (await reserved()).filter((one) => one !== podIP).slice(-3);
    await lab.sh(`cd ${STORE}; touch 10.*; cp -p ${podIP} /run/owner; printf 'lost\\r\\neth0' >${podIP}
      touch -d '1 hour ago' ${podIP} ${recorded} ${leaked.join(' ')}
      ctr -n k8s.io containers create --label io.cri-containerd.kind=sandbox ${IMAGE} $(head -c 64 ${recorded})`);
    // Without the cluster, only the kernel can tell that the pod has the address.
    await lab.sh('mv /etc/kubernetes/admin.conf /run/');
    const { stdout } = await lab.kubevet(['fix', '-o', 'json'], { env: { KUBEVET_STATE_DIR: '/run/unused' } });
    await lab.sh(`mv /run/admin.conf /etc/kubernetes/; cp -p /run/owner ${STORE}/${podIP}`);
    const [{ steps, notes }] = JSON.parse(stdout).repairs;
    expect(steps[0].text).toContain('(2 in all)');
    for (const address of leaked) expect(steps[0].diff).toContain(address);
    expect(notes.join()).toMatch(/may still be leaking.*could not be listed/);
  });

  test('interrupted at any moment, it can be finished or undone', SWEEP, async () => {
    const before = await store();
    await finishOrUndo(lab, 'leak', {
      words: [ID],
      // Before each of two calls of host-local, and at the step's end.
      sample: { killed: [4, 5], full: [4] },
      expectBroken: async (label) => expect(await store(), label).toBe(before),
      expectCured: async (label) => expect(await reserved(), label).toHaveLength(251),
    });
  });

  test('with the disk full nothing is released, and with room it is', async () => {
    const before = await store();
    const kubevet = await fixOnFullDisk(lab, 'leak', 0, /ENOSPC/, ID);
    expect(await store()).toBe(before);
    succeeds(await kubevet.fix(ID));
    const ids = '$(ctr -n k8s.io tasks ls -q | sed "s/^/-e /")';
    await lab.sh(`grep -L ${ids} ${STORE}/10.* | xargs rm; fault check leaked-addresses`);
  });
});

describe('cgroup drivers', () => {
  const ID = 'runtime/cgroup-driver-mismatch';
  const configs = () => filesLike('/etc/containerd/config.toml /var/lib/kubelet/config.yaml');
  const isDiagnosed = (kubevet) =>
    until(async () => expect(outcomeOf(await kubevet.plan(ID))).toEqual([1, `${ID} planned`]));
  let healthy;
  let broken;

  test("the lab's fault is planned, cured with the file's comment kept, and undone", async () => {
    healthy = await configs();
    await lab.sh('kubectl delete pods --all --now; fault make cgroup-driver');
    broken = await configs();
    const kubevet = repairer(lab, 'cgroup');
    await isDiagnosed(kubevet);
    expect(await configs()).toBe(broken);
    expect(outcomeOf(await kubevet.fix('--all'))).toEqual([0, `${ID} repaired`]);
    await lab.sh('fault check cgroup-driver');
    expect([await configs(), outcomeOf(await kubevet.fix('--all'))]).toEqual([healthy, [0]]);
    succeeds(await kubevet.undo());
    expect(await configs()).toBe(broken);
  });

  test('interrupted at any moment, it can be finished or undone', SWEEP, () =>
    finishOrUndo(lab, 'cgroup', {
      words: [ID],
      // Around the file's replacement, and in the middle of writing it.
      sample: { killed: [8, 9], full: [5] },
      async expectBroken(label) {
        expect([await configs(), await lab.sh('ls -A /etc/containerd')], label).toEqual([broken, 'config.toml\n']);
        // An undo that restarted containerd has left it starting, if the run had not got as far as its wait.
        await until(() => lab.sh('ctr version'));
      },
      expectCured: async (label) => expect(await configs(), label).toBe(healthy),
    }),
  );

  test("with the file's own disk full, the file stays whole", () =>
    withFullFolder(lab, '/etc/containerd', async () => {
      const outcome = outcomeOf(await repairer(lab, 'cgroup-no-room').fix(ID));
      expect(outcome).toEqual([2, expect.stringMatching(/rolled-back: .*ENOSPC/)]);
      expect([await configs(), await lab.sh('ls -A /etc/containerd')]).toEqual([broken, 'config.toml\n']);
    }));

  test('with no room for the backup the file stays, and with room it is repaired', async () => {
    await until(() => lab.sh('ctr version'));
    const kubevet = await fixOnFullDisk(lab, 'cgroup', 1, /ENOSPC/, ID);
    expect(await configs()).toBe(broken);
    succeeds(await kubevet.fix(ID));
    await lab.sh('fault check cgroup-driver');
  });
});

describe('reserved names', () => {
  const ID = 'runtime/sandbox-name-reserved';
  const signal = (name) => lab.sh(`kill -${name} $(cat /run/units/{kubelet,kube-controller-manager}.pid | xargs)`);
  const records = () => lab.sh('ctr -n k8s.io containers ls -q');
  const eventsOf = (pod) => lab.sh(`kubectl get events --field-selector involvedObject.name=${pod}`);

  /** Starts a pod whose network plugin waits for a lock, and gives the lock's holder and the sandbox. */
  async function hang(pod) {
    const locker = await lab.sh(`setsid flock --no-fork ${STORE}/lock sleep 900 >/dev/null 2>&1 & echo -n $!
      kubectl run ${pod} --image ${IMAGE} >/dev/null`);
    const [, sandbox] = await until(async () => /is reserved for "(\w+)"/.exec(await eventsOf(pod)));
    // The kubelet would clear up after the call by itself, and race with the repair.
    await signal('STOP');
    return { locker, sandbox };
  }

  test('a call that hangs is named, with the lock that it waits for', async () => {
    await lab.sh("echo 'runtimeRequestTimeout: 3s' >>/var/lib/kubelet/config.yaml; systemctl restart kubelet");
    const [kubevet, { locker }] = [repairer(lab, 'name'), await hang('hung')];
    const hangs = new RegExp(`refused: .*host-local .* lock on ${STORE}/lock, which sleep \\(pid ${locker}\\)`);
    await until(async () => expect(outcomeOf(await kubevet.fix(ID))).toEqual([1, expect.stringMatching(hangs)]));
    await lab.sh(`kill ${locker}`);
    await signal('CONT');
  });

  /** Gives the dead sandbox that such a call leaves. containerd lists it only after a minute, when it gives up. */
  async function leaveDeadSandbox(pod) {
    await lab.sh('kubectl delete pods --now -l "run notin (bystander, victim)",run');
    const { locker, sandbox } = await hang(pod);
    await until(() => lab.sh(`grep "Failed to destroy network for sandbox.*${sandbox}" /var/log/containerd.log`));
    await lab.sh(`kill ${locker}`);
    await until(async () => expect(outcomeOf(await repairer(lab, 'name').plan(ID))).toEqual([1, `${ID} planned`]));
    expect(await records()).toContain(sandbox);
    return sandbox;
  }

  test.runIf(EXHAUSTIVE)('the repair stops when the kubelet frees the name while the question waits', async () => {
    await leaveDeadSandbox('freed');
    const goOn = async () => {
      await signal('CONT');
      await lab.sh('kubectl wait --for condition=Ready pod/freed --timeout 120s');
    };
    await expectStopped(lab, await repairer(lab, 'freed').answeredAfter(goOn, ID), ID);
  });

  test.runIf(EXHAUSTIVE)('the dead sandbox that such a call leaves is removed, however interrupted', SWEEP, () => {
    let holder;
    return finish(lab, 'name', {
      // The fault shows until the kubelet goes on, so a run that is not interrupted ends as not yet verified.
      words: [ID, '--wait', '0'],
      async makeFault(pod) {
        holder = await leaveDeadSandbox(pod);
      },
      async expectCured(kubevet, pod) {
        const finishing = kubevet.fix(ID);
        await until(async () => !(await records()).includes(holder));
        await signal('CONT');
        succeeds(await finishing, pod);
        await lab.sh(`kubectl wait --for condition=Ready pod/${pod} --timeout 120s; fault check cgroup-driver`);
      },
    });
  });
});
