{{- with .Values.rules }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kubevet.name" $ }}-rules
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "kubevet.labels" $ | nindent 4 }}
data: {{- toYaml . | nindent 2 }}
{{- end }}
