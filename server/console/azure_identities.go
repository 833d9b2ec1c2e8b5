package console

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// An azureIdentity is one of the workload identities.
type azureIdentity struct {
	// field is its name in the API, and suffix is what names it in Azure.
	label, field, suffix string
	optional             bool
	in                   func(*azureClientIDs) *v1alpha1.AzureIdentity
}

type azureClientIDs = v1alpha1.AzureWorkloadIdentities

var azureIdentities = []azureIdentity{
	{"Cloud provider", "cloudProvider", "cloud-provider", false, func(w *azureClientIDs) *v1alpha1.AzureIdentity { return &w.CloudProvider }},
	{"Node pools", "nodePoolManagement", "node-pool-mgmt", false, func(w *azureClientIDs) *v1alpha1.AzureIdentity { return &w.NodePoolManagement }},
	{"Ingress", "ingress", "ingress", false, func(w *azureClientIDs) *v1alpha1.AzureIdentity { return &w.Ingress }},
	{"Network", "network", "network", false, func(w *azureClientIDs) *v1alpha1.AzureIdentity { return &w.Network }},
	{"Disk storage", "disk", "disk", false, func(w *azureClientIDs) *v1alpha1.AzureIdentity { return &w.Disk }},
	{"File storage", "file", "file", false, func(w *azureClientIDs) *v1alpha1.AzureIdentity { return &w.File }},
	{"Image registry", "imageRegistry", "image-registry", false, func(w *azureClientIDs) *v1alpha1.AzureIdentity { return &w.ImageRegistry }},
	{"Control plane", "controlPlaneOperator", "control-plane-operator", true, func(w *azureClientIDs) *v1alpha1.AzureIdentity { return &w.ControlPlaneOperator }},
}

var azureCredentialTail = regexp.MustCompile(`-fed-id(-[a-z]+)?$`)

// azureIdentityOf returns the label of the identity that a resource is or belongs to, if any.
// It goes by names, since a resource has no ID until it exists.
func azureIdentityOf(infraID string, r v1alpha1.Resource) string {
	var stem string
	switch r.Kind {
	case azureManagedIdentity:
		stem = strings.TrimSuffix(r.Name, "-"+infraID)
	case azureFederatedCredential:
		stem = azureCredentialTail.ReplaceAllString(r.Name, "")
		if strings.HasSuffix(stem, "-cpo") {
			stem = "control-plane-operator"
		}
	case azureRoleAssignment:
		stem, _, _ = strings.Cut(r.Name, " on ")
	}
	if i := slices.IndexFunc(azureIdentities, func(known azureIdentity) bool { return strings.HasSuffix("-"+stem, "-"+known.suffix) }); i >= 0 {
		return azureIdentities[i].label
	}
	return cmp.Or(stem, r.Name)
}
