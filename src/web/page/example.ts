/** Two unrelated faults, one of them with a chain of symptoms. The names are made up. */
export const EXAMPLE = `$ journalctl -u rke2-agent --since 08:00
Mar 02 08:02:11 edge-3 rke2[1204]: time="2025-03-02T08:02:11Z" level=info msg="Running kubelet"
Mar 02 08:14:02 edge-3 rke2[1204]: I0302 08:14:02.118734    1204 kubelet.go:2407] "SyncLoop ADD" source="api" pods=["shop/cart-5d9c7b6f4-k2x8p"]
Mar 02 08:14:07 edge-3 rke2[1204]: E0302 08:14:07.402113    1204 kuberuntime_sandbox.go:72] "Failed to create sandbox for pod" err="rpc error: code = Unknown desc = failed to setup network for sandbox \\"9f1c04d2\\": plugin type=\\"calico\\" failed (add): failed to allocate for range 0: no IP addresses available in range set: 10.42.7.1-10.42.7.254" pod="shop/cart-5d9c7b6f4-k2x8p"
Mar 02 08:14:09 edge-3 rke2[1204]: I0302 08:14:09.530021    1204 util.go:30] "No sandbox for pod can be found. Need to start a new one" pod="shop/cart-5d9c7b6f4-k2x8p"
Mar 02 08:16:31 edge-3 rke2[1204]: E0302 08:16:31.007215    1204 kuberuntime_sandbox.go:72] "Failed to create sandbox for pod" err="rpc error: code = Unknown desc = failed to setup network for sandbox" pod="shop/cart-5d9c7b6f4-k2x8p"
Mar 02 08:27:45 edge-3 rke2[1204]: E0302 08:27:45.660480    1204 pod_workers.go:1298] "Error syncing pod, skipping" err="failed to \\"StartContainer\\" for \\"report\\" with ErrImagePull: \\"failed to pull and unpack image \\\\\\"registry.shop.example/tools/report:2.4\\\\\\": failed to resolve reference \\\\\\"registry.shop.example/tools/report:2.4\\\\\\": failed to do request: Head \\\\\\"https://registry.shop.example/v2/tools/report/manifests/2.4\\\\\\": tls: failed to verify certificate: x509: certificate signed by unknown authority\\"" pod="billing/report-7f6d8c9b5-w4m2z"
Mar 02 08:28:02 edge-3 rke2[1204]: E0302 08:28:02.204977    1204 pod_workers.go:1298] "Error syncing pod, skipping" err="failed to \\"StartContainer\\" for \\"report\\" with ImagePullBackOff: \\"Back-off pulling image \\\\\\"registry.shop.example/tools/report:2.4\\\\\\"\\"" pod="billing/report-7f6d8c9b5-w4m2z"
Mar 02 08:33:18 edge-3 rke2[1204]: E0302 08:33:18.915342    1204 kuberuntime_sandbox.go:72] "Failed to create sandbox for pod" err="rpc error: code = Unknown desc = failed to setup network for sandbox \\"47be80a1\\": plugin type=\\"calico\\" failed (add): failed to allocate for range 0: no IP addresses available in range set: 10.42.7.1-10.42.7.254" pod="shop/cart-5d9c7b6f4-r7t5n"
Mar 02 08:34:40 edge-3 rke2[1204]: E0302 08:34:40.381206    1204 kuberuntime_sandbox.go:72] "Failed to create sandbox for pod" err="rpc error: code = Unknown desc = failed to setup network for sandbox" pod="shop/cart-5d9c7b6f4-r7t5n"

$ kubectl -n shop rollout status deployment/cart
error: deployment "cart" exceeded its progress deadline
`;
