apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "kubevet.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubevet.labels" . | nindent 4 }}
spec:
  replicas: 1
  selector:
    matchLabels: {{- include "kubevet.selector" . | nindent 6 }}
      app.kubernetes.io/component: cluster
  template:
    metadata:
      labels: {{- include "kubevet.labels" . | nindent 8 }}
        app.kubernetes.io/component: cluster
      {{- include "kubevet.podMetadata" . | replace "\n" "\n      " }}
    spec:
      serviceAccountName: {{ include "kubevet.name" . }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ merge (dict) .Values.nodeSelector (dict "kubernetes.io/os" "linux") | toJson }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      priorityClassName: {{ .Values.priorityClassName | quote }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - {{ include "kubevet.container" . | indent 10 | trim }}
            - --listen=:{{ .Values.port }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env: {{ toJson .Values.extraEnv }}
          ports:
            - {name: metrics, containerPort: {{ .Values.port }}}
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      {{- if .Values.rules }}
          volumeMounts:
            - {name: rules, mountPath: /rules, readOnly: true}
      volumes:
        - name: rules
          configMap: {name: {{ include "kubevet.name" . }}-rules}
      {{- end }}
