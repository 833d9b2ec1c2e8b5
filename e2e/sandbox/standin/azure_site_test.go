package standin_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
	"github.com/berth-hcp/berth/e2e/sandbox/hub"
)

type object = azurecloud.Object

const drivers = "openshift-cluster-csi-drivers:azure-"

// workloads are each identity's role, and then its service accounts.
var workloads = map[string][]string{
	"cloudProvider":      {"a1f96423-95ce-4224-ab27-4e3dc72facd4", "kube-system:azure-cloud-provider"},
	"ingress":            {"0336e1d3-7a87-462b-b6db-342b63f7802c", "openshift-ingress-operator:ingress-operator"},
	"network":            {"be7a6435-15ae-4171-8f30-4a343eff9e8f", "openshift-cloud-network-config-controller:cloud-network-config-controller"},
	"nodePoolManagement": {"b24988ac-6180-42a0-ab88-20f7382dd24c", "kube-system:capi-provider"},
	"imageRegistry": {
		"8b32b316-c2f5-4ddf-b05b-83dacd2d08b5", "openshift-image-registry:registry", "openshift-image-registry:cluster-image-registry-operator",
	},
	"file": {
		"0d7aedc0-15fd-4a67-a412-efad370c947e",
		drivers + "file-csi-driver-node-sa", drivers + "file-csi-driver-operator", drivers + "file-csi-driver-controller-sa",
	},
	"disk": {
		"5b7237c5-45e1-49d6-bc18-a1f62f400748",
		drivers + "disk-csi-driver-node-sa", drivers + "disk-csi-driver-operator", drivers + "disk-csi-driver-controller-sa",
	},
}

// azureSite is the values of testdata/azure.yaml, all built in the group "main" of one subscription.
type azureSite struct {
	*site
	Subscription                 *azurecloud.Subscription
	Cloud, VNet, SecurityGroup   string
	Size, Encryption, SigningKey string
	ClientIDs                    map[string]string

	key *rsa.PrivateKey
}

func builtAzureSite(t *testing.T) *azureSite {
	s := &azureSite{
		site: madeUpSite(t), Subscription: azure.NewSubscription(),
		Cloud: azurecloud.PublicCloud, Size: "Standard_D4s_v5", Encryption: "Disabled", ClientIDs: map[string]string{},
	}
	s.Release, s.Zone = hub.Release, "1"
	t.Cleanup(func() { standIns.Retire(s.Subscription.ID) })
	s.ok(s.Subscription.CreateGroup("main", "westus2"))
	s.buildVNet()
	s.buildBalancer()
	s.buildZones()
	s.buildIssuer()
	for name, workload := range workloads {
		s.buildIdentity(name, workload[0], workload[1:])
	}
	return s
}

func (s *azureSite) launch() *hyperv1.HostedCluster { return s.apply("testdata/azure.yaml", s) }

func (s *azureSite) id(path string) string {
	return s.Subscription.GroupID("main") + "/providers/Microsoft." + path
}

func (s *azureSite) put(id string, body object) object {
	s.t.Helper()
	made, err := s.Subscription.Put(id, body)
	s.ok(made, err)
	return made
}

func (s *azureSite) putRegional(path string, properties object) (id string) {
	s.t.Helper()
	body := object{"location": "westus2", "properties": properties}
	if strings.Contains(path, "publicIP") || strings.Contains(path, "loadBalancers") {
		body["sku"] = object{"name": "Standard"}
	}
	s.put(s.id(path), body)
	return s.id(path)
}

func (s *azureSite) delete(id string) {
	s.t.Helper()
	sandbox.Must(s.t, s.Subscription.Delete(id))
}

func part(name string, properties object) []any {
	return []any{object{"name": name, "properties": properties}}
}

func (s *azureSite) buildVNet() {
	s.SecurityGroup = s.putRegional("Network/networkSecurityGroups/nodes", object{})
	s.VNet = s.putRegional("Network/virtualNetworks/main", object{
		"addressSpace": object{"addressPrefixes": []any{"10.0.0.0/16"}},
		"subnets":      part("default", object{"addressPrefix": "10.0.0.0/24", "networkSecurityGroup": object{"id": s.SecurityGroup}}),
	})
	s.Subnet = s.VNet + "/subnets/default"
}

func (s *azureSite) balancer() string { return s.id("Network/loadBalancers/" + s.Name) }

func (s *azureSite) buildBalancer() {
	address := s.putRegional("Network/publicIPAddresses/out", object{"publicIPAllocationMethod": "Static"})
	s.putRegional("Network/loadBalancers/"+s.Name, object{
		"frontendIPConfigurations": part("out", object{"publicIPAddress": object{"id": address}}),
		"backendAddressPools":      part(s.Name, object{}),
		"outboundRules": part("out", object{
			"protocol":                 "All",
			"backendAddressPool":       object{"id": s.balancer() + "/backendAddressPools/" + s.Name},
			"frontendIPConfigurations": []any{object{"id": s.balancer() + "/frontendIPConfigurations/out"}},
		}),
	})
}

func (s *azureSite) buildZones() {
	var err error
	s.PublicZone, err = s.Subscription.CreatePublicZone("main", "example.com")
	sandbox.Must(s.t, err)
	s.PrivateZone = s.put(s.id("Network/privateDnsZones/"+s.Name+".example.com"), object{"location": "global"}).ID()
	s.put(s.PrivateZone+"/virtualNetworkLinks/main", object{
		"location": "global", "properties": object{"virtualNetwork": object{"id": s.VNet}, "registrationEnabled": false},
	})
}

func (s *azureSite) newSigningKey() {
	var err error
	s.key, err = rsa.GenerateKey(rand.Reader, 1024) // quick, and nothing is signed
	sandbox.Must(s.t, err)
	s.SigningKey = string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(s.key)}))
}

func (s *azureSite) storage() string {
	return s.id("Storage/storageAccounts/" + strings.ReplaceAll(s.Name, "-", ""))
}

func (s *azureSite) setContainerAccess(access string) {
	s.put(s.storage()+"/blobServices/default/containers/oidc", object{"properties": object{"publicAccess": access}})
}

func (s *azureSite) buildIssuer() {
	account := s.put(s.storage(), object{
		"location": "westus2", "kind": "StorageV2", "sku": object{"name": "Standard_LRS"}, "properties": object{"allowBlobPublicAccess": true},
	})
	s.setContainerAccess("Blob")
	s.Issuer = account.Text("properties", "primaryEndpoints", "blob") + "oidc"
	s.newSigningKey()
	der, err := x509.MarshalPKIXPublicKey(&s.key.PublicKey)
	sandbox.Must(s.t, err)
	id, encode := sha256.Sum256(der), base64.RawURLEncoding.EncodeToString
	for path, document := range map[string]string{
		"/.well-known/openid-configuration": fmt.Sprintf(`{"issuer":%q,"jwks_uri":%q,"id_token_signing_alg_values_supported":["RS256"]}`, s.Issuer, s.Issuer+"/keys"),
		"/keys":                             fmt.Sprintf(`{"keys":[{"kty":"RSA","kid":%q,"n":%q,"e":"AQAB"}]}`, encode(id[:]), encode(s.key.N.Bytes())),
	} {
		sandbox.Must(s.t, s.Subscription.PutBlob(s.Issuer+path, []byte(document)))
	}
}

func (s *azureSite) identity(name string) string {
	return s.id("ManagedIdentity/userAssignedIdentities/" + name)
}

func (s *azureSite) buildIdentity(name, role string, accounts []string) {
	identity := s.put(s.identity(name), object{"location": "westus2"})
	s.ClientIDs[name] = identity.Text("properties", "clientId")
	for i := range accounts {
		s.federate(name, i, s.Issuer, "openshift")
	}
	s.put(s.assignment(name), object{"properties": object{
		"principalId": identity.Text("properties", "principalId"), "principalType": "ServicePrincipal",
		"roleDefinitionId": "/subscriptions/" + s.Subscription.ID + "/providers/Microsoft.Authorization/roleDefinitions/" + role,
	}})
}

func (s *azureSite) assignment(identity string) string {
	return s.id("Authorization/roleAssignments/" + uuid.NewSHA1(uuid.Nil, []byte(identity)).String())
}

// federate has an identity trust the nth of its service accounts.
func (s *azureSite) federate(identity string, n int, issuer, audience string) {
	s.put(fmt.Sprint(s.identity(identity), "/federatedIdentityCredentials/account", n), object{"properties": object{
		"issuer": issuer, "subject": "system:serviceaccount:" + workloads[identity][1+n], "audiences": []any{audience},
	}})
}
