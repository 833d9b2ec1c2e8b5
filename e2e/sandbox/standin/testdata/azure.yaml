apiVersion: v1
kind: Namespace
metadata: {name: "{{.Namespace}}"}
---
apiVersion: v1
kind: Secret
metadata: {namespace: "{{.Namespace}}", name: keys}
stringData:
  .dockerconfigjson: '{"auths":{"quay.example.com":{}}}'
  key: {{printf "%q" .SigningKey}}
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
    type: Azure
    azure:
      vmSize: "{{.Size}}"
      availabilityZone: "{{.Zone}}"
      encryptionAtHost: "{{.Encryption}}"
      subnetID: "{{.Subnet}}"
      osDisk: {sizeGiB: 120}
      image: {type: AzureMarketplace, azureMarketplace: {imageGeneration: Gen2}}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {namespace: "{{.Namespace}}", name: "{{.Name}}"}
spec:
  infraID: "{{.Name}}"
  issuerURL: "{{.Issuer}}"
  serviceAccountSigningKey: {name: keys}
  release: {image: "{{.Release}}"}
  pullSecret: {name: keys}
  dns: {baseDomain: example.com, publicZoneID: "{{.PublicZone}}", privateZoneID: "{{.PrivateZone}}"}
  networking:
    clusterNetwork: [{cidr: 10.132.0.0/14}]
    serviceNetwork: [{cidr: 172.31.0.0/16}]
  services:
    - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
    - {service: Ignition, servicePublishingStrategy: {type: Route}}
    - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
    - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
  platform:
    type: Azure
    azure:
      cloud: "{{.Cloud}}"
      location: westus2
      subscriptionID: "{{.Subscription.ID}}"
      tenantID: "{{.Subscription.TenantID}}"
      resourceGroup: main
      vnetID: "{{.VNet}}"
      subnetID: "{{.Subnet}}"
      securityGroupID: "{{.SecurityGroup}}"
      azureAuthenticationConfig:
        azureAuthenticationConfigType: WorkloadIdentities
        workloadIdentities:
          {{- range $field, $id := .ClientIDs}}
          {{$field}}: {clientID: "{{$id}}"}
          {{- end}}
