{{- if .Values.node.enabled }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ include "kubevet.name" . }}-node
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "kubevet.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "kubevet.selector" . | nindent 6 }}
      app.kubernetes.io/component: node
  template:
    metadata:
      labels: {{- include "kubevet.labels" . | nindent 8 }}
        app.kubernetes.io/component: node
      {{- include "kubevet.podMetadata" . | replace "\n" "\n      " }}
    spec:
      automountServiceAccountToken: false
      # The kubelet's, the API server's and etcd's ports are asked on the node's loopback.
      hostNetwork: true
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ merge (dict) .Values.node.nodeSelector (dict "kubernetes.io/os" "linux") | toJson }}
      tolerations: {{ toJson .Values.node.tolerations }}
      priorityClassName: {{ .Values.node.priorityClassName | quote }}
      containers:
        - {{ include "kubevet.container" . | indent 10 | trim }}
            - --node
            - --root=/host
            - --interval={{ .Values.node.interval }}
            - --listen=[$(NODE_ADDRESS)]:{{ .Values.node.port }}
            {{- range .Values.node.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: NODE_ADDRESS
              valueFrom:
                fieldRef: {fieldPath: status.hostIP}
          ports:
            - {name: metrics, containerPort: {{ .Values.node.port }}}
          resources: {{ toJson .Values.node.resources }}
          securityContext:
            runAsUser: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            seccompProfile: {type: RuntimeDefault}
            # To read files that are not root's, such as etcd's, and the links in /proc.
            capabilities: {drop: [ALL], add: [DAC_READ_SEARCH, SYS_PTRACE]}
            # The runtime's usual profile and label keep a container from the node's processes and files.
            seLinuxOptions: {type: spc_t}
            {{- if semverCompare ">=1.30-0" .Capabilities.KubeVersion.Version }}
            appArmorProfile: {type: Unconfined}
            {{- end }}
          volumeMounts:
            - {name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}
            {{- if .Values.rules }}
            - {name: rules, mountPath: /rules, readOnly: true}
            {{- end }}
      volumes:
        - name: host
          hostPath: {path: /, type: Directory}
        {{- if .Values.rules }}
        - name: rules
          configMap: {name: {{ include "kubevet.name" . }}-rules}
        {{- end }}
{{- end }}
