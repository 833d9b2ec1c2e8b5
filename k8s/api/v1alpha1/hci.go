package v1alpha1

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// HostedClusterInfrastructure (HCI) is the network, DNS and identities that one
// hosted cluster at a time runs on.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=hostedclusterinfrastructure,singular=hostedclusterinfrastructure,shortName=hci;hcis
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Platform",type=string,JSONPath=`.spec.platform.type`
// +kubebuilder:printcolumn:name="Infra ID",type=string,JSONPath=`.status.infraID`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Available",type=string,JSONPath=`.status.conditions[?(@.type=="Available")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Available")].reason`
// +kubebuilder:printcolumn:name="Cluster",type=string,JSONPath=`.status.cluster.name`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Available")].message`
type HostedClusterInfrastructure struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec Spec `json:"spec"`
	// +optional
	Status Status `json:"status,omitzero"`
}

// HostedClusterInfrastructureList is a list of HCIs.
//
// +kubebuilder:object:root=true
type HostedClusterInfrastructureList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []HostedClusterInfrastructure `json:"items"`
}

// MaxInfraIDLength keeps the longest role name within IAM's 64 characters.
const MaxInfraIDLength = 32

// AnyNamespace in spec.allowedNamespaces allows clusters in every namespace.
const AnyNamespace = "*"

// Key is "namespace/name", as clusters and cloud tags refer to the HCI.
func (h *HostedClusterInfrastructure) Key() string { return h.Namespace + "/" + h.Name }

// InfraID is spec.infraID, else the name, else a short form of a name that is
// too long or has dots. It depends on immutable fields alone, so it never changes.
func (h *HostedClusterInfrastructure) InfraID() string {
	if h.Spec.InfraID != "" {
		return h.Spec.InfraID
	}
	if len(h.Name) <= MaxInfraIDLength && !strings.Contains(h.Name, ".") {
		return h.Name
	}
	sum := sha256.Sum256([]byte(h.Key()))
	suffix := "-" + hex.EncodeToString(sum[:4])
	stem := strings.ReplaceAll(h.Name, ".", "-")
	stem = stem[:min(len(stem), MaxInfraIDLength-len(suffix))]
	return strings.TrimRight(stem, "-") + suffix
}

// ValuesOnly reports whether the HCI names no credential, so that no cloud is ever called for it.
func (h *HostedClusterInfrastructure) ValuesOnly() bool { return h.Spec.CloudProvider == nil }

// Allows reports whether clusters in the namespace may use the HCI.
func (h *HostedClusterInfrastructure) Allows(namespace string) bool {
	allowed := h.Spec.AllowedNamespaces
	return namespace == h.Namespace || slices.Contains(allowed, namespace) || slices.Contains(allowed, AnyNamespace)
}
