package v1alpha1

// Prefix begins every label, annotation, finalizer and cloud tag of Berth's.
const Prefix = "hci.hypershift.openshift.io/"

// Annotations that people set on an HCI.
const (
	// AnnotationVerifyRequestedAt starts a verify, or retries stuck work, whenever its value changes.
	AnnotationVerifyRequestedAt = Prefix + "verify-requested-at"
	// AnnotationPaused, when "true", stops all cloud calls and new leases.
	AnnotationPaused = Prefix + "paused"
	// AnnotationConfirmRemoval lists, with commas, the IDs of unexplained machines and volumes that may be removed.
	AnnotationConfirmRemoval = Prefix + "confirm-removal"
	// AnnotationAbandon, when "true" on a deleted HCI, lets it go with what remains left in the cloud.
	AnnotationAbandon = Prefix + "abandon"
)

// Annotations that Berth keeps on an HCI, because status can be lost.
const (
	// AnnotationRecord holds a Record as JSON.
	AnnotationRecord = Prefix + "record"
	// AnnotationLease holds a Lease as JSON.
	AnnotationLease = Prefix + "lease"
)

// Annotations on clusters and on what Berth makes for them.
const (
	// AnnotationInfrastructure on a HostedCluster asks for the HCI "namespace/name".
	AnnotationInfrastructure = Prefix + "infrastructure"
	// AnnotationCluster marks a Secret or ManagedCluster as Berth's for the cluster "namespace/name".
	AnnotationCluster = Prefix + "cluster"
	// AnnotationRequestedBy names the user for whom Berth created an object.
	AnnotationRequestedBy = Prefix + "requested-by"
)

const (
	// Finalizer holds an HCI until its cluster is gone and its cloud resources are dealt with.
	Finalizer = Prefix + "finalizer"
	// CredentialInUse is both a finalizer and a label on a credential that an HCI names.
	CredentialInUse = Prefix + "in-use"
	// LabelSigningKeyOf marks a Secret as the signing key that Berth made for an infra ID.
	// Once a cluster has been given that key, the Secret also has AnnotationCluster.
	LabelSigningKeyOf = Prefix + "signing-key-of"
)

// Paused reports whether an admin has paused the HCI.
func (h *HostedClusterInfrastructure) Paused() bool { return h.Annotations[AnnotationPaused] == "true" }
