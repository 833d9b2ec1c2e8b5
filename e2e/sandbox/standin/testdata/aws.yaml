apiVersion: v1
kind: Namespace
metadata: {name: "{{.Namespace}}"}
---
apiVersion: v1
kind: Secret
metadata:
  namespace: "{{.Namespace}}"
  name: pull
  labels:
    hypershift.openshift.io/safe-to-delete-with-cluster: "true"
    hypershift.openshift.io/auto-created-for-infra: "{{.Name}}"
stringData:
  .dockerconfigjson: '{"auths":{"quay.example.com":{}}}'
---
apiVersion: v1
kind: Secret
metadata:
  namespace: "{{.Namespace}}"
  name: etcd
  labels:
    hypershift.openshift.io/safe-to-delete-with-cluster: "true"
stringData:
  key: 0123456789abcdef0123456789abcdef
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {namespace: "{{.Namespace}}", name: workers}
spec:
  clusterName: "{{.Name}}"
  replicas: 2
  release: {image: "{{.Release}}"}
  management: {upgradeType: Replace}
  platform:
    type: AWS
    aws:
      instanceType: m5.large
      instanceProfile: "{{.Profile}}"
      subnet: {id: "{{.Subnet}}"}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {namespace: "{{.Namespace}}", name: "{{.Name}}"}
spec:
  infraID: "{{.Name}}"
  issuerURL: "https://{{.Issuer}}"
  release: {image: "{{.Release}}"}
  channel: stable-4.20
  pullSecret: {name: pull}
  secretEncryption: {type: aescbc, aescbc: {activeKey: {name: etcd}}}
  dns: {baseDomain: example.com, publicZoneID: "{{.PublicZone}}", privateZoneID: "{{.PrivateZone}}"}
  networking:
    machineNetwork: [{cidr: "{{.MachineNetwork}}"}]
    clusterNetwork: [{cidr: 10.132.0.0/14}]
    serviceNetwork: [{cidr: 172.31.0.0/16}]
  services:
    - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
    - {service: Ignition, servicePublishingStrategy: {type: Route}}
    - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
    - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
  platform:
    type: AWS
    aws:
      region: us-east-1
      cloudProviderConfig: {vpc: "{{.VPC}}", zone: "{{.Zone}}", subnet: {id: "{{.Subnet}}"}}
      rolesRef:
        {{- range $field, $arn := .Roles}}
        {{$field}}: "{{$arn}}"
        {{- end}}
