apiVersion: v2
name: kubevet
description: Watches a cluster, says why it is broken, and serves the findings to Prometheus
type: application
version: 0.1.0
appVersion: 0.1.0
