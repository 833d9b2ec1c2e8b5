package azure_test

import (
	"testing"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestAdoptionDoesNotLockOutAClusterOnAnotherHub(t *testing.T) {
	s := newSite(t)
	former := s.hci("ibis").do(infra.Apply)
	former.runCluster()
	issuer, h := former.report.Infrastructure.IssuerURL, s.adopter("ibis")
	h.IssuerKey = secondKey
	h.fails(infra.Apply, v1alpha1.ReasonDrifted, "another key", "serviceAccountSigningKey")
	equal(t, "keys under the cluster", h.publishedKeys(issuer), []string{kidOf(firstKey)})

	for _, row := range h.report.Leftovers {
		h.Confirmed = append(h.Confirmed, row.ID)
	}
	h.do(infra.Sweep, infra.Apply)
	equal(t, "keys once it is given up", h.publishedKeys(issuer), []string{kidOf(secondKey)})
}

func TestALostKeyCanBeNamedUnderItsCluster(t *testing.T) {
	t.Parallel()
	for name, withIssuer := range map[string]bool{"alone": false, "with its issuer": true} {
		t.Run(name, func(t *testing.T) {
			h := newSite(t).hci("ibis").do(infra.Apply).verify()
			issuer := h.report.Infrastructure.IssuerURL
			if h.supplyIssuer(""); withIssuer {
				h.supplyIssuer(issuer)
			}
			h.InUse, h.IssuerKey = true, secondKey
			h.refuses(infra.Apply, v1alpha1.ReasonDrifted, "another key")
			h.IssuerKey = firstKey
			equal(t, "issuer", h.verify().report.Infrastructure.IssuerURL, issuer)
			h.InUse = false
			h.do(infra.Destroy).holds(h.bare)
		})
	}
}

func TestAnIssuerTakenOutOfTheSpecGivesWayToBerthsOwn(t *testing.T) {
	h := newSite(t).hci("ibis")
	theirs := h.issuer(firstKey)
	users := h.Inventory()
	h.supplyIssuer(theirs)
	h.do(infra.Apply)

	h.spec.Infrastructure, h.InUse = nil, true
	equal(t, "issuer under a cluster", h.verify().report.Infrastructure.IssuerURL, theirs)
	h.InUse, h.IssuerKey = false, secondKey
	own := h.do(infra.Apply).verify().report.Infrastructure.IssuerURL
	equal(t, "trusted issuer", h.get(h.id("Federated credential", "ingress")).Text("properties", "issuer"), own)
	equal(t, "keys", [][]string{h.publishedKeys(theirs), h.publishedKeys(own)}, [][]string{{kidOf(firstKey)}, {kidOf(secondKey)}})
	h.do(infra.Destroy).holds(users)
}

func TestSuppliedIdentitiesKeepNeedingTheirIssuersKey(t *testing.T) {
	h := newSite(t).hci("ibis")
	issuer := h.issuer(firstKey)
	h.supplyIssuer(issuer)
	disk := h.runIAM(cli{name: "their", id: "own", issuer: issuer})["disk"]
	h.supply().WorkloadIdentities.Disk.ClientID = h.get(disk).Text("properties", "clientId")
	h.do(infra.Apply)
	h.spec.Infrastructure, h.IssuerKey = nil, secondKey
	h.refuses(infra.Apply, v1alpha1.ReasonInvalidSpec, issuer, "serviceAccountSigningKey")
}
