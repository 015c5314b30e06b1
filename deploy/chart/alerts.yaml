groups:
  - name: kubevet
    rules:
      - alert: KubevetFault
        # A cause alerts, and what it explains does not. A change of confidence does not restart the wait.
        expr: sum without (confidence, explained) (kubevet_findings{kind!="risk", explained="false", confidence!="possible"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "kubevet finds {{ $labels.id }}{{ with $labels.subject_namespace }} in {{ . }}{{ end }}{{ with $labels.node }} on {{ . }}{{ end }}"
          description: "Run 'kubevet {{ if $labels.node }}node{{ else }}cluster{{ end }}' for the evidence, or 'kubevet explain {{ $labels.id }}'."
      - alert: KubevetRisk
        expr: sum without (confidence, explained) (kubevet_findings{kind="risk"}) > 0
        for: 1h
        labels:
          severity: info
        annotations:
          summary: "kubevet warns of {{ $labels.id }}{{ with $labels.node }} on {{ . }}{{ end }}"
          description: "Nothing is broken by it yet. Run 'kubevet explain {{ $labels.id }}'."
      - alert: KubevetApiServerUnreachable
        expr: kubevet_api_server_reachable == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: kubevet cannot read the API server
          description: Its log says why. Run 'kubevet node' on a control-plane node.
      - alert: KubevetViewStale
        expr: kubevet_view_stale == 1 unless kubevet_api_server_reachable == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: kubevet's findings may be out of date
          description: Its log and kubevet_kind_readable say what it cannot read.
      - alert: KubevetNotChecking
        expr: time() - kubevet_last_check_timestamp_seconds > 15 * 60
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: kubevet has not finished a check for 15 minutes
          description: Its findings are as old as that. Read its log, and restart it.
      - alert: KubevetAbsent
        expr: absent(kubevet_build_info{mode="cluster"})
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Prometheus has no metrics from kubevet
          description: Until it has, no alert from kubevet does not mean no fault.
