# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a cause alerts though its confidence changes; an effect, a guess, a blip and a risk do not
    interval: 1m
    input_series:
      - series: kubevet_findings{id="image/not-found", kind="cause", confidence="likely", explained="false", subject_namespace="shop"}
        values: 1 1 stale
      - series: kubevet_findings{id="image/not-found", kind="cause", confidence="confirmed", explained="false", subject_namespace="shop"}
        values: _ _ 1 1 stale
      - series: kubevet_findings{id="workload/rollout-stalled", kind="symptom", confidence="confirmed", explained="true"}
        values: 1x5
      - series: kubevet_findings{id="etcd/slow-disk", kind="cause", confidence="possible", explained="false"}
        values: 1x5
      - series: kubevet_findings{id="workload/crash-loop", kind="symptom", confidence="confirmed", explained="false"}
        values: _ 1 stale
      - series: kubevet_findings{id="etcd/near-quota", kind="risk", confidence="confirmed", explained="false", node="node-a"}
        values: 1x70
    alert_rule_test:
      - { alertname: KubevetFault, eval_time: 1m, exp_alerts: [] }
      - alertname: KubevetFault
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, id: image/not-found, kind: cause, subject_namespace: shop }
            exp_annotations:
              summary: kubevet finds image/not-found in shop
              description: Run 'kubevet cluster' for the evidence, or 'kubevet explain image/not-found'.
      - { alertname: KubevetFault, eval_time: 4m, exp_alerts: [] }
      - { alertname: KubevetRisk, eval_time: 59m, exp_alerts: [] }
      - alertname: KubevetRisk
        eval_time: 61m
        exp_alerts:
          - exp_labels: { severity: info, id: etcd/near-quota, kind: risk, node: node-a }
            exp_annotations:
              summary: kubevet warns of etcd/near-quota on node-a
              description: Nothing is broken by it yet. Run 'kubevet explain etcd/near-quota'.

  - name: a node's fault names the node
    interval: 1m
    input_series:
      - series: kubevet_findings{id="etcd/no-quorum", kind="cause", confidence="confirmed", explained="false", node="node-a"}
        values: 1x5
    alert_rule_test:
      - alertname: KubevetFault
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, id: etcd/no-quorum, kind: cause, node: node-a }
            exp_annotations:
              summary: kubevet finds etcd/no-quorum on node-a
              description: Run 'kubevet node' for the evidence, or 'kubevet explain etcd/no-quorum'.

  - name: an unreachable server is one alert, and a view that stays stale after it is another
    interval: 1m
    input_series:
      - { series: kubevet_api_server_reachable, values: 0x15 1x15 }
      - { series: kubevet_view_stale, values: 1x31 }
    alert_rule_test:
      - { alertname: KubevetApiServerUnreachable, eval_time: 1m, exp_alerts: [] }
      - alertname: KubevetApiServerUnreachable
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: kubevet cannot read the API server
              description: Its log says why. Run 'kubevet node' on a control-plane node.
      - { alertname: KubevetViewStale, eval_time: 14m, exp_alerts: [] }
      - { alertname: KubevetApiServerUnreachable, eval_time: 17m, exp_alerts: [] }
      - alertname: KubevetViewStale
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: kubevet's findings may be out of date
              description: Its log and kubevet_kind_readable say what it cannot read.

  - name: silence is not health
    interval: 1m
    input_series:
      - { series: kubevet_last_check_timestamp_seconds, values: 0+60x10 600x30 }
      - { series: 'kubevet_build_info{mode="cluster"}', values: 1x40 stale }
      - { series: 'kubevet_build_info{mode="node"}', values: 1x60 }
    alert_rule_test:
      - { alertname: KubevetNotChecking, eval_time: 25m, exp_alerts: [] }
      - alertname: KubevetNotChecking
        eval_time: 32m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: kubevet has not finished a check for 15 minutes
              description: Its findings are as old as that. Read its log, and restart it.
      - { alertname: KubevetAbsent, eval_time: 45m, exp_alerts: [] }
      - alertname: KubevetAbsent
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning, mode: cluster }
            exp_annotations:
              summary: Prometheus has no metrics from kubevet
              description: Until it has, no alert from kubevet does not mean no fault.
