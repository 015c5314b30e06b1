{{- define "kubevet.name" -}}
{{- ternary .Release.Name (printf "%s-kubevet" .Release.Name) (contains "kubevet" .Release.Name) | trunc 57 | trimSuffix "-" -}}
{{- end -}}

{{- define "kubevet.selector" -}}
app.kubernetes.io/name: kubevet
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "kubevet.labels" -}}
{{ include "kubevet.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The rest of a pod's metadata, after its component label. */}}
{{- define "kubevet.podMetadata" -}}
{{- with .Values.podLabels }}
{{- toYaml . | nindent 2 }}
{{- end }}
annotations:
  checksum/rules: {{ toJson .Values.rules | sha256sum | quote }}
  {{- with .Values.podAnnotations }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end -}}

{{/* What both containers share. It ends inside the list of arguments. */}}
{{- define "kubevet.container" -}}
{{- $repository := required "Set image.repository. No image is published: build the Containerfile, and push it to a registry of yours." .Values.image.repository -}}
name: kubevet
image: {{ printf "%s:%s" $repository (default .Chart.AppVersion .Values.image.tag | toString) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
readinessProbe:
  httpGet: {path: /readyz, port: metrics}
  periodSeconds: 5
  timeoutSeconds: 5
# The check of a large cluster may keep it from answering for some seconds.
livenessProbe:
  httpGet: {path: /livez, port: metrics}
  periodSeconds: 30
  timeoutSeconds: 20
  failureThreshold: 4
args:
  - watch
  - --lang={{ .Values.language }}
  - --output={{ .Values.output }}
  {{- range .Values.ignore }}
  - {{ printf "--ignore=%s" . | quote }}
  {{- end }}
  {{- if .Values.rules }}
  - --rules=/rules
  {{- end }}
{{- end -}}
