{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "kubevet.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubevet.labels" . | fromYaml | merge (dict) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "kubevet.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval | quote }}
      relabelings:
        # Only the DaemonSet's findings are about the node that it runs on.
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component, __meta_kubernetes_pod_node_name]
          regex: node;(.+)
          targetLabel: node
{{- end }}
