package azurecloud

import (
	"regexp"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"
	"github.com/google/uuid"
)

const (
	typeIdentity   = "Microsoft.ManagedIdentity/userAssignedIdentities"
	maxCredentials = 20
	// credentialWriteTime lets writes that are sent together overlap even with no delay.
	credentialWriteTime = 10 * time.Millisecond
)

func identityKinds() []*kind {
	return []*kind{
		{
			typ: typeIdentity, label: "identity", version: "2024-11-30", model: model[armmsi.Identity],
			names: regexp.MustCompile(`^[a-zA-Z0-9][-\w]{2,127}$`), spell: lowerKeyword, place: regional, admit: admitIdentity,
		},
		{
			typ: typeIdentity + "/federatedIdentityCredentials", label: "federated-credential", parent: typeIdentity,
			model: model[armmsi.FederatedIdentityCredential], names: regexp.MustCompile(`^[a-zA-Z0-9][-\w]{2,119}$`),
			gate: holdIdentity, admit: admitCredential,
		},
	}
}

func admitIdentity(t *turn, r, old *resource) *Error {
	r.keep(old, "clientId", uuid.NewString())
	r.keep(old, "principalId", uuid.NewString())
	r.set(t.s.TenantID, "tenantId")
	return nil
}

// holdIdentity keeps other writers of an identity's credentials out until this call is answered.
func holdIdentity(t *turn, identity *resource) *Error {
	if t.own {
		return nil
	}
	if t.Time.Before(identity.heldUntil) {
		return conflict(concurrentCredentialWrites, "Concurrent writes of federated credentials under identity '%s' are not supported.", identity.name())
	}
	t.linger = max(credentialWriteTime, t.s.delay/2)
	identity.heldUntil = t.Time.Add(t.linger)
	return nil
}

func admitCredential(t *turn, r, _ *resource) *Error {
	if r.text("issuer") == "" || r.text("subject") == "" {
		return invalid("BadRequest", "Federated identity credentials must have an issuer and a subject.")
	}
	if len(r.body.Texts("properties", "audiences")) != 1 {
		return invalid("BadRequest", "Federated identity credentials must have exactly one audience.")
	}
	others := t.s.siblings(r)
	if len(others) >= maxCredentials {
		return invalid("BadRequest", "An identity can have at most %d federated identity credentials.", maxCredentials)
	}
	for _, other := range others {
		if other.text("issuer") == r.text("issuer") && other.text("subject") == r.text("subject") {
			return invalid("BadRequest", "Issuer and subject combination already exists for this Managed Identity.")
		}
	}
	return nil
}
