package standin_test

import (
	"crypto/x509"
	"encoding/pem"
	"testing"

	"github.com/google/uuid"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
	"github.com/berth-hcp/berth/e2e/sandbox/hub"
)

func (s *azureSite) wantMoreThan(before, want map[string]int) {
	s.t.Helper()
	for kind, n := range want {
		if got := s.Subscription.Counts()[kind] - before[kind]; got != n {
			s.t.Errorf("the subscription has %d more of kind %s, want %d", got, kind, n)
		}
	}
}

func TestASoundAzureClusterRunsAndLeavesThingsBehind(t *testing.T) {
	t.Parallel()
	s := builtAzureSite(t)
	before := s.Subscription.Counts()
	hc := s.launch()
	s.await(hc, "ClusterVersionAvailable", "True", "")
	s.wantMoreThan(before, map[string]int{"vm": 2, "network-interface": 2, "disk": 3})

	s.remove(hc)
	if !standIns.TeardownOf(s.Name).IAMIntact {
		t.Error("the identities were taken for broken")
	}
	s.wantMoreThan(before, map[string]int{
		"vm": 1, "network-interface": 1, "disk": 2, "public-ip": 1, "frontend": 1, "security-rule": 1,
		"record": 1, "private-record": 1, "storage-account": 1, "federated-credential": 1,
	})
}

func TestOneWrongValueKeepsAnAzureClusterUnavailable(t *testing.T) {
	t.Parallel()
	const network, issuer, identity = "ValidHostedControlPlaneConfiguration", "ValidOIDCConfiguration", "PlatformCredentialsFound"
	for name, tc := range map[string]struct {
		spoil              func(*azureSite)
		condition, mention string
	}{
		"unknown subnet": {func(s *azureSite) { s.Subnet += "2" }, network, "default2"},
		"another security group": {
			func(s *azureSite) { s.SecurityGroup = s.putRegional("Network/networkSecurityGroups/other", object{}) }, network, "does not have the security group",
		},
		"no load balancer":       {func(s *azureSite) { s.delete(s.balancer()) }, network, "loadBalancers"},
		"unlinked private zone":  {func(s *azureSite) { s.delete(s.PrivateZone + "/virtualNetworkLinks/main") }, network, "not linked"},
		"private zone as public": {func(s *azureSite) { s.PublicZone = s.PrivateZone }, "ValidConfiguration", "not an ID of dnsZones"},
		"another cloud":          {func(s *azureSite) { s.Cloud = azurecloud.ChinaCloud }, identity, "not AzureChinaCloud"},
		"unknown client ID":      {func(s *azureSite) { s.ClientIDs["file"] = uuid.NewString() }, identity, "no identity has"},
		"swapped identities":     {func(s *azureSite) { s.ClientIDs["file"] = s.ClientIDs["disk"] }, identity, "does not trust"},
		"the usual audience":     {func(s *azureSite) { s.federate("disk", 2, s.Issuer, "api://AzureADTokenExchange") }, identity, "controller-sa"},
		"a trailing slash":       {func(s *azureSite) { s.federate("ingress", 0, s.Issuer+"/", "openshift") }, identity, "ingress-operator"},
		"no role":                {func(s *azureSite) { s.delete(s.assignment("network")) }, identity, "network lacks the role"},
		"a private container":    {func(s *azureSite) { s.setContainerAccess("None") }, issuer, "cannot read"},
		"an unpublished key":     {(*azureSite).newSigningKey, issuer, "does not publish the key"},
		"a key as PKCS#8": {func(s *azureSite) {
			der, err := x509.MarshalPKCS8PrivateKey(s.key)
			s.ok(der, err)
			s.SigningKey = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
		}, "ReconciliationSucceeded", "PKCS#1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := builtAzureSite(t)
			tc.spoil(s)
			hc := s.launch()
			s.await(hc, tc.condition, "False", tc.mention)
			s.await(hc, "Available", "False", "")
		})
	}
}

func TestOneWrongValueKeepsAnAzurePoolEmpty(t *testing.T) {
	t.Parallel()
	for mention, spoil := range map[string]func(*azureSite){
		"does not offer Standard_X1": func(s *azureSite) { s.Size = "Standard_X1" },
		"zone 3 of westus2":          func(s *azureSite) { s.Zone = "3" },
		"cannot run an amd64 image":  func(s *azureSite) { s.Size = "Standard_D4ps_v5" },
		"names no marketplace image": func(s *azureSite) { s.Release = hub.OlderRelease },
		"is not registered":          func(s *azureSite) { s.Encryption = "Enabled" },
	} {
		t.Run(mention, func(t *testing.T) {
			t.Parallel()
			s := builtAzureSite(t)
			spoil(s)
			s.launch()
			s.await(s.pool(), "AllMachinesReady", "False", mention)
			s.wantMoreThan(nil, map[string]int{"vm": 0})
		})
	}
}

func TestAnIssuerThatGoesBeforeItsClusterIsRecorded(t *testing.T) {
	t.Parallel()
	s := builtAzureSite(t)
	hc := s.launch()
	s.await(hc, "Available", "True", "")
	s.delete(s.storage())
	if s.remove(hc); standIns.TeardownOf(s.Name).IAMIntact {
		t.Error("the issuer was taken for intact")
	}
}
