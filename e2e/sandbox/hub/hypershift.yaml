# What installing the HyperShift operator leaves on a management cluster.
apiVersion: v1
kind: ConfigMap
metadata: {namespace: kube-public, name: oidc-storage-provider-s3-config}
data: {name: hub-oidc, region: us-east-1}
---
apiVersion: v1
kind: Namespace
metadata: {name: hypershift}
---
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: hypershift
  name: supported-versions
  labels: {hypershift.openshift.io/supported-versions: "true"}
data:
  supported-versions: '{"versions":["4.20","4.19","4.18"]}'
