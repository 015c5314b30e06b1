{{- range $component := ternary (list "cluster" "node") (list "cluster") .Values.node.enabled }}
{{- $isNode := eq $component "node" }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "kubevet.name" $ }}{{ if $isNode }}-node{{ end }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "kubevet.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $component }}
spec:
  {{- if $isNode }}
  clusterIP: None
  {{- end }}
  selector: {{- include "kubevet.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $component }}
  ports:
    - {name: metrics, port: {{ ternary $.Values.node.port $.Values.port $isNode }}, targetPort: metrics}
{{- end }}
