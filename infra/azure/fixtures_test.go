package azure_test

import (
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"path"
	"strings"

	"github.com/google/uuid"
)

const (
	contributor = "b24988ac-6180-42a0-ab88-20f7382dd24c"
	machines    = "Microsoft.Compute/virtualMachines"
	disks       = "Microsoft.Compute/disks"
	accounts    = "Microsoft.Storage/storageAccounts"
)

func standard() object { return object{"name": "Standard"} }

func ref(id string) object { return object{"id": id} }

func (s *site) address(group, name string, tags object) string {
	return s.put(group, network+"publicIPAddresses", name, object{"sku": standard(), "tags": tags, "properties": object{"publicIPAllocationMethod": "Static"}})
}

func (s *site) nic(group, name, subnet string, tags object) string {
	return s.put(group, network+"networkInterfaces", name, object{"tags": tags, "properties": object{
		"ipConfigurations": []any{object{"name": "primary", "properties": object{"subnet": ref(subnet)}}},
	}})
}

func (s *site) disk(group, name string, tags object) string {
	return s.put(group, disks, name, object{"tags": tags, "properties": object{"diskSizeGB": 10, "creationData": object{"createOption": "Empty"}}})
}

// machine makes one as Cluster API does, with an interface and a disk.
func (s *site) machine(group, subnet, infraID string) string {
	const name = "worker"
	tags := object{"sigs.k8s.io_cluster-api-provider-azure_cluster_" + infraID: "owned"}
	return s.put(group, machines, name, object{"tags": tags, "properties": object{
		"hardwareProfile": object{"vmSize": "Standard_D4s_v5"},
		"networkProfile":  object{"networkInterfaces": []any{ref(s.nic(group, name+"-nic", subnet, tags))}},
		"storageProfile":  object{"osDisk": object{"name": name + "_OSDisk", "createOption": "FromImage"}, "imageReference": object{"publisher": "p", "offer": "o", "sku": "s", "version": "latest"}},
	}})
}

func (s *site) record(zone, name string) {
	must(s.Put(zone+"/A/"+name, object{"properties": object{"TTL": 30, "ARecords": []any{object{"ipv4Address": "192.0.2.1"}}}}))
}

func (s *site) rule(securityGroup, name string, priority int, destination string) {
	must(s.Put(securityGroup+"/securityRules/"+name, object{"properties": object{
		"priority": priority, "direction": "Inbound", "access": "Allow", "protocol": "Tcp", "sourceAddressPrefix": "Internet",
		"sourcePortRange": "*", "destinationAddressPrefix": destination, "destinationPortRange": "443",
	}}))
}

func (s *site) federate(identity, name, issuer, subject string) {
	must(s.Put(identity+"/federatedIdentityCredentials/"+name, object{"properties": object{"issuer": issuer, "subject": subject, "audiences": []any{"openshift"}}}))
}

func (s *site) assign(group, name, identity, role string) {
	s.grant(group, name, s.get(identity).Text("properties", "principalId"), role)
}

func (s *site) grant(group, name, principal, role string) {
	must(s.Put(s.idOf(group, roles, name), object{"properties": object{
		"principalId": principal, "principalType": "ServicePrincipal",
		"roleDefinitionId": "/subscriptions/" + s.ID + "/providers/Microsoft.Authorization/roleDefinitions/" + role,
	}}))
}

// vnet makes a network with one subnet, behind the security group unless that is empty.
func (s *site) vnet(group, name, subnet, prefix, securityGroup string) (vnetID, subnetID string) {
	properties := object{"addressPrefix": prefix + ".0.0/24"}
	if securityGroup != "" {
		properties["networkSecurityGroup"] = ref(securityGroup)
	}
	vnetID = s.put(group, network+"virtualNetworks", name, object{"properties": object{
		"addressSpace": object{"addressPrefixes": []any{prefix + ".0.0/16"}}, "subnets": []any{object{"name": subnet, "properties": properties}},
	}})
	return vnetID, vnetID + "/subnets/" + subnet
}

// runCluster leaves what a cluster and its team would.
func (h *hci) runCluster() {
	h.lease()
	id, v, dns := h.HCI.InfraID(), h.values(), h.report.Infrastructure.DNS
	owned := object{"kubernetes.io_cluster." + id: "owned"}
	h.machine(v.ResourceGroup, v.SubnetID, id)
	h.disk(v.ResourceGroup, "pvc-1", owned)
	must(h.Put(h.idOf(v.ResourceGroup, "Microsoft.Compute/snapshots", "snap"), object{"location": h.location, "tags": owned, "properties": object{
		"creationData": object{"createOption": "Copy", "sourceResourceId": h.idOf(v.ResourceGroup, disks, "pvc-1")},
	}}))
	h.put(v.ResourceGroup, accounts, "registry"+uuid.NewString()[:8], object{"kind": "StorageV2", "sku": object{"name": "Standard_LRS"}, "tags": owned})

	router := h.address(v.ResourceGroup, id+"-router", object{"k8s-azure-cluster-name": id})
	balancer := h.get(h.idOf(v.ResourceGroup, network+"loadBalancers", id))
	balancer.Append(object{"name": "router", "properties": object{"publicIPAddress": ref(router)}}, "properties", "frontendIPConfigurations")
	balancer.Append(object{"name": "https", "properties": object{
		"protocol": "Tcp", "frontendPort": 443, "backendPort": 443, "frontendIPConfiguration": ref(balancer.ID() + "/frontendIPConfigurations/router"),
	}}, "properties", "loadBalancingRules")
	must(h.Put(balancer.ID(), balancer))
	for i, name := range []string{"k8s-azure-lb_allow_IPv4_1", "a0123456789abcdef0123456789abcde-TCP-80"} {
		h.rule(v.SecurityGroupID, name, 500+i, h.get(router).Text("properties", "ipAddress"))
	}
	h.record(dns.PublicZoneID, strings.TrimSuffix("*.apps."+path.Base(dns.PrivateZoneID), "."+path.Base(dns.PublicZoneID)))
	must(h.Put(dns.PrivateZoneID+"/A/*.apps", object{"properties": object{"ttl": 30, "aRecords": []any{object{"ipv4Address": "192.0.2.1"}}}}))
}

// kidOf is how Kubernetes names a key.
func kidOf(key *rsa.PublicKey) string {
	sum := sha256.Sum256(must(x509.MarshalPKIXPublicKey(key)))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// publishedKeys follows an issuer's documents as Entra ID does.
func (s *site) publishedKeys(issuer string) (kids []string) {
	var about, set object
	must(about, json.Unmarshal(must(s.ReadBlob(issuer+"/.well-known/openid-configuration")), &about))
	equal(s.t, "issuer", about.Text("issuer"), issuer)
	must(set, json.Unmarshal(must(s.ReadBlob(about.Text("jwks_uri"))), &set))
	for _, key := range set.Objects("keys") {
		kids = append(kids, key.Text("kid"))
	}
	return kids
}

// issuer publishes a key as ccoctl does.
func (s *site) issuer(key *rsa.PublicKey) string {
	account := s.put("oidc", accounts, "oidc"+s.ID[:8], object{"kind": "StorageV2", "sku": object{"name": "Standard_LRS"}, "properties": object{"allowBlobPublicAccess": true}})
	must(s.Put(account+"/blobServices/default/containers/issuer", object{"properties": object{"publicAccess": "Container"}}))
	url := s.get(account).Text("properties", "primaryEndpoints", "blob") + "issuer"
	for name, document := range map[string]object{
		".well-known/openid-configuration": {"issuer": url, "jwks_uri": url + "/openid/v1/jwks"},
		"openid/v1/jwks":                   {"keys": []any{object{"kty": "RSA", "kid": kidOf(key), "e": "AQAB", "n": base64.RawURLEncoding.EncodeToString(key.N.Bytes())}}},
	} {
		must(name, s.PutBlob(url+"/"+name, must(json.Marshal(document))))
	}
	return url
}

// cliIdentities is what "hypershift create iam azure" and "create infra azure" give each identity:
// its component, its role and the groups for that, its namespace, then each credential's name and service account.
var cliIdentities = map[string]string{
	"disk": "azure-disk 5b7237c5-45e1-49d6-bc18-a1f62f400748 main openshift-cluster-csi-drivers disk-fed-id-node=azure-disk-csi-driver-node-sa " +
		"disk-fed-id-operator=azure-disk-csi-driver-operator disk-fed-id-controller=azure-disk-csi-driver-controller-sa",
	"file": "azure-file 0d7aedc0-15fd-4a67-a412-efad370c947e main,nsg,vnet openshift-cluster-csi-drivers file-fed-id-node=azure-file-csi-driver-node-sa " +
		"file-fed-id-operator=azure-file-csi-driver-operator file-fed-id-controller=azure-file-csi-driver-controller-sa",
	"image-registry": "ciro 8b32b316-c2f5-4ddf-b05b-83dacd2d08b5 main openshift-image-registry image-registry-fed-id-registry=registry " +
		"image-registry-fed-id-operator=cluster-image-registry-operator",
	"ingress":                "ingress 0336e1d3-7a87-462b-b6db-342b63f7802c main,vnet,dns openshift-ingress-operator ingress-fed-id=ingress-operator",
	"cloud-provider":         "cloud-provider a1f96423-95ce-4224-ab27-4e3dc72facd4 main,nsg,vnet kube-system cloud-provider-fed-id=azure-cloud-provider",
	"node-pool-mgmt":         "capz " + contributor + " main,vnet kube-system node-pool-mgmt-fed-id=capi-provider",
	"network":                "cncc be7a6435-15ae-4171-8f30-4a343eff9e8f main,vnet openshift-cloud-network-config-controller network-fed-id=cloud-network-config-controller",
	"control-plane-operator": "cpo " + contributor + " main,nsg,vnet kube-system cpo-fed-id=control-plane-operator",
}

// cli holds the hypershift CLI's options. It takes no endpoint, so its work is done here.
type cli struct {
	name, id, issuer string
	// group, if set, is the user's, and so is vnet, with its security group.
	group, vnet, securityGroup string
}

func (s *site) runCLI(c cli) (subnet string) {
	n := c.name + "-" + c.id
	groups := map[string]string{"main": n, "nsg": c.name + "-nsg-" + c.id, "vnet": c.name + "-vnet-" + c.id, "dns": "dns"}
	if c.group != "" {
		groups["main"], groups["nsg"], groups["vnet"] = c.group, c.group, c.group
	}
	if c.vnet == "" {
		c.securityGroup = s.put(groups["nsg"], network+"networkSecurityGroups", n+"-nsg", object{})
		c.vnet, subnet = s.vnet(groups["vnet"], n, "default", "10.0", c.securityGroup)
	}
	groups["vnet"], groups["nsg"] = strings.Split(c.vnet, "/")[4], strings.Split(c.securityGroup, "/")[4]
	zone := s.put(groups["main"], network+"privateDnsZones", c.name+".example.com", object{"location": "global"})
	must(s.Put(zone+"/virtualNetworkLinks/"+n, object{"location": "global", "properties": object{"virtualNetwork": ref(c.vnet), "registrationEnabled": false}}))
	part := func(properties object) []any { return []any{object{"name": c.id, "properties": properties}} }
	balancer := s.idOf(groups["main"], network+"loadBalancers", c.id)
	s.put(groups["main"], network+"loadBalancers", c.id, object{"sku": standard(), "properties": object{
		"frontendIPConfigurations": part(object{"publicIPAddress": ref(s.address(groups["main"], c.id, nil))}),
		"backendAddressPools":      part(object{}),
		"probes":                   part(object{"protocol": "Http", "port": 30595, "requestPath": "/healthz"}),
		"outboundRules": part(object{
			"protocol": "All", "allocatedOutboundPorts": 1024, "backendAddressPool": ref(balancer + "/backendAddressPools/" + c.id),
			"frontendIPConfigurations": []any{ref(balancer + "/frontendIPConfigurations/" + c.id)},
		}),
	}})
	for suffix, identity := range s.runIAM(c) {
		facts := strings.Fields(cliIdentities[suffix])
		for scope := range strings.SplitSeq(facts[2], ",") {
			s.assign(groups[scope], uuid.NewSHA1(uuid.NameSpaceDNS, []byte(c.id+"-"+facts[0]+"-"+s.GroupID(groups[scope]))).String(), identity, facts[1])
		}
	}
	return subnet
}

// runIAM returns the IDs of the identities that it makes in the group "identities", by suffix.
func (s *site) runIAM(c cli) map[string]string {
	ids := map[string]string{}
	for suffix, line := range cliIdentities {
		facts := strings.Fields(line)
		ids[suffix] = s.put("identities", identities, c.name+"-"+suffix+"-"+c.id, object{})
		for _, pair := range facts[4:] {
			tail, account, _ := strings.Cut(pair, "=")
			s.federate(ids[suffix], c.name+"-"+tail, c.issuer, "system:serviceaccount:"+facts[3]+":"+account)
		}
	}
	return ids
}
