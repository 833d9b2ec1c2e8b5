package cluster

import (
	"context"
	"fmt"
	"slices"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/hub"
)

// maxNameLength leaves room for the import's namespace, "klusterlet-<name>".
const maxNameLength = validation.DNS1123LabelMaxLength - len("klusterlet-")

func pullSecret(cluster string) string       { return cluster + "-pull-secret" }
func sshKeySecret(cluster string) string     { return cluster + "-ssh-key" }
func etcdKeySecret(cluster string) string    { return cluster + "-etcd-encryption-key" }
func signingKeySecret(cluster string) string { return cluster + "-sa-token-issuer-key" }
func kubeconfigSecret(cluster string) string { return cluster + "-admin-kubeconfig" }
func passwordSecret(cluster string) string   { return cluster + "-kubeadmin-password" }

// lengthObjection says which limit a cluster's name breaks, or is empty.
func lengthObjection(namespace, name string) string {
	if n := len(hub.ControlPlaneNamespace(namespace, name)); n > validation.DNS1123LabelMaxLength {
		return fmt.Sprintf("the namespace, a hyphen and the name make the control plane's namespace, which may have %d characters and would have %d",
			validation.DNS1123LabelMaxLength, n)
	}
	if len(name) > maxNameLength {
		return fmt.Sprintf("a cluster's name may have %d characters and this has %d", maxNameLength, len(name))
	}
	return ""
}

// nameObjection says why a cluster may not have its name, or is empty. The cluster need not exist yet.
// It does not say what has the name, which the user may have no right to see.
func nameObjection(ctx context.Context, h *hub.Hub, hc *hyperv1.HostedCluster) (string, error) {
	if why := lengthObjection(hc.Namespace, hc.Name); why != "" {
		return why, nil
	}
	for _, taken := range []func(context.Context, *hub.Hub, *hyperv1.HostedCluster) (bool, error){takenByCluster, takenByLease, takenByImport} {
		if is, err := taken(ctx, h, hc); is || err != nil {
			return nameTaken(hc.Name), err
		}
	}
	return "", nil
}

func nameTaken(name string) string {
	return fmt.Sprintf("the name %q is taken on this hub, where clusters and namespaces share their names; choose another", name)
}

// takenByCluster finds an older cluster with the same name or control plane namespace.
func takenByCluster(ctx context.Context, h *hub.Hub, hc *hyperv1.HostedCluster) (bool, error) {
	for key, value := range map[string]string{hub.ByClusterName: hc.Name, hub.ByControlPlane: hub.ControlPlaneNamespace(hc.Namespace, hc.Name)} {
		rivals, err := h.Clusters(ctx, key, value)
		if err != nil || len(rivals) > 0 && rivals[0].UID != hc.UID {
			return true, err
		}
	}
	return false, nil
}

// takenByLease finds another HCI that is reserved for the name, or still has Secrets and an import to remove under it.
func takenByLease(ctx context.Context, h *hub.Hub, hc *hyperv1.HostedCluster) (bool, error) {
	leased, err := h.HCIs(ctx, hub.ByClusterName, hc.Name)
	return slices.ContainsFunc(leased, func(hci v1alpha1.HostedClusterInfrastructure) bool {
		lease, _ := hci.Lease()
		return lease.Phase != v1alpha1.LeaseSweeping && hci.Key() != hc.Annotations[v1alpha1.AnnotationInfrastructure]
	}), err
}

// takenByImport finds someone else's ManagedCluster, or a namespace that ACM would take over and later delete.
func takenByImport(ctx context.Context, h *hub.Hub, hc *hyperv1.HostedCluster) (bool, error) {
	managed, own, err := FindImport(ctx, h, h, hc)
	if err != nil || managed != nil {
		return !own, err
	}
	return hub.Find(ctx, h, "", hc.Name, hub.Metadata(hub.NamespaceKind))
}

// takenAtLaunch finds what HyperShift would take over for a new cluster: the control plane's namespace, and
// Secrets, which the user has no right to. For a cluster that exists these are its own.
func takenAtLaunch(ctx context.Context, h *hub.Hub, namespace, name string) (bool, error) {
	for _, other := range []string{name, hub.ControlPlaneNamespace(namespace, name)} {
		if found, err := hub.Find(ctx, h.Live, "", other, hub.Metadata(hub.NamespaceKind)); found || err != nil {
			return found, err
		}
	}
	for _, secret := range []func(string) string{pullSecret, sshKeySecret, etcdKeySecret, signingKeySecret, kubeconfigSecret, passwordSecret} {
		if found, err := hub.Find(ctx, h.Live, namespace, secret(name), hub.Metadata(hub.SecretKind)); found || err != nil {
			return found, err
		}
	}
	return false, nil
}
