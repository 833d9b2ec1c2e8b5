package cluster

import (
	"cmp"
	"context"
	"net"
	"strconv"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	clusterv1 "open-cluster-management.io/api/cluster/v1"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/k8s/hub"
)

const besideCredentialWarning = "This namespace also holds the cloud credential, and a HostedCluster can name any Secret beside it. " +
	"Let only administrators create clusters here."

// facts is what the hub knows about one cluster.
type facts struct {
	hc *hyperv1.HostedCluster
	// asks says that it holds an HCI or asks for one. Then it has a lease, an objection, or is about to get the lease.
	asks      bool
	lease     *v1alpha1.Lease
	objection *Objection
	// imports says that the hub can import. Managed is nil until it has; importBlocked says that it never will.
	imports       bool
	managed       *clusterv1.ManagedCluster
	importBlocked bool
	pools         []NodePool
}

func (s *Service) describe(ctx context.Context, viewer *access.Viewer, hc *hyperv1.HostedCluster) (Cluster, error) {
	hci, err := Infrastructure(ctx, s.Hub, hc)
	if err != nil {
		return Cluster{}, err
	}
	f, err := s.gather(ctx, hci, hc)
	if err != nil {
		return Cluster{}, err
	}
	c := outline(hc)
	if f.lease == nil {
		hci = nil // naming an HCI tells nothing about it
	} else {
		c.Infrastructure = hci.Key()
		if at, err := s.site(hci); err == nil {
			c.Region = at.cloud.Region(hci)
		}
		if besideCredential(hci, hc.Namespace) {
			c.Warning = besideCredentialWarning
		}
	}
	if f.pools, err = s.describePools(ctx, viewer, hci, hc); err != nil {
		return Cluster{}, err
	}
	c.NodePools, c.Timeline = f.pools, f.timeline()
	c.Phase, c.Message = f.phase(c.Timeline)
	c.Can = Rights{
		Kubeconfig: viewer.May(access.To(access.Update, access.HostedClusters).On(hc.Namespace, hc.Name)),
		Delete:     viewer.May(access.To(access.Delete, access.HostedClusters).On(hc.Namespace, hc.Name)),
	}
	return c, viewer.Err()
}

func (s *Service) gather(ctx context.Context, hci *catalog.HCI, hc *hyperv1.HostedCluster) (facts, error) {
	f := facts{hc: hc, imports: s.Hub.APIs.ManagedClusters}
	if hci != nil {
		if lease, _ := hci.Lease(); catalog.Holds(hci, lease, hc) {
			f.lease = lease
		}
	}
	f.asks = f.lease != nil || hc.Annotations[v1alpha1.AnnotationInfrastructure] != ""
	var err error
	if f.asks && f.lease == nil {
		if f.objection, err = Object(ctx, s.Hub, hci, hc); err != nil {
			return f, err
		}
	}
	managed, own, err := FindImport(ctx, s.Hub, s.Hub, hc)
	if own {
		f.managed = managed
	} else if err == nil {
		f.importBlocked, err = takenByImport(ctx, s.Hub, hc)
	}
	return f, err
}

// outline is what the HostedCluster alone tells.
func outline(hc *hyperv1.HostedCluster) Cluster {
	c := Cluster{
		Namespace: hc.Namespace, Name: hc.Name, Created: hc.CreationTimestamp.Time,
		Infrastructure: hc.Annotations[v1alpha1.AnnotationInfrastructure], RequestedBy: hc.Annotations[v1alpha1.AnnotationRequestedBy],
		InfraID: hc.Spec.InfraID, Platform: string(hc.Spec.Platform.Type),
		ReleaseImage: hc.Spec.Release.Image, Version: version(hc),
		HasKubeconfig: hc.Status.KubeConfig != nil, Networks: networksOf(hc.Spec.Networking), Conditions: hc.Status.Conditions,
	}
	if endpoint := hc.Status.ControlPlaneEndpoint; endpoint.Host != "" {
		c.APIURL = "https://" + net.JoinHostPort(endpoint.Host, strconv.Itoa(int(endpoint.Port)))
	}
	if dns := hc.Spec.DNS; completed(hc) != nil && dns.BaseDomain != "" {
		domain := strings.TrimPrefix(*cmp.Or(dns.BaseDomainPrefix, &hc.Name)+"."+dns.BaseDomain, ".")
		c.ConsoleURL = "https://console-openshift-console.apps." + domain
	}
	return c
}

// completed returns the newest release that was rolled out whole, or nil.
func completed(hc *hyperv1.HostedCluster) *configv1.UpdateHistory {
	if hc.Status.Version != nil {
		for i, update := range hc.Status.Version.History {
			if update.State == configv1.CompletedUpdate {
				return &hc.Status.Version.History[i]
			}
		}
	}
	return nil
}

func version(hc *hyperv1.HostedCluster) string {
	if update := completed(hc); update != nil {
		return update.Version
	}
	if hc.Status.Version != nil && hc.Status.Version.Desired.Version != "" {
		return hc.Status.Version.Desired.Version
	}
	return hub.ImageVersion(hc.Spec.Release.Image)
}

func networksOf(spec hyperv1.ClusterNetworking) Networks {
	var n Networks
	for _, entry := range spec.MachineNetwork {
		n.Machine = append(n.Machine, entry.CIDR.String())
	}
	if len(spec.ClusterNetwork) > 0 {
		n.Cluster = spec.ClusterNetwork[0].CIDR.String()
	}
	if len(spec.ServiceNetwork) > 0 {
		n.Service = spec.ServiceNetwork[0].CIDR.String()
	}
	return n
}

func (s *Service) describePools(ctx context.Context, viewer *access.Viewer, hci *catalog.HCI, hc *hyperv1.HostedCluster) ([]NodePool, error) {
	all, err := s.Hub.NodePools(ctx, hc.Namespace, hc.Name)
	cloud := s.Hub.Cloud(v1alpha1.PlatformType(hc.Spec.Platform.Type))
	var pools []NodePool
	for i := range all {
		if !viewer.Sees(access.NodePools, hc.Namespace, all[i].Name) {
			continue
		}
		pool := describePool(&all[i])
		if cloud != nil {
			machines := cloud.MachinesOf(hci, &all[i])
			pool.Zone, pool.Size, pool.DiskGiB = machines.Zone, machines.Size, machines.DiskGiB
		}
		pools = append(pools, pool)
	}
	return pools, err
}

func describePool(np *hyperv1.NodePool) NodePool {
	pool := NodePool{Name: np.Name, ReadyNodes: np.Status.Replicas, Version: np.Status.Version}
	if np.Spec.Replicas != nil {
		pool.Replicas = *np.Spec.Replicas
	} else if np.Spec.AutoScaling != nil {
		pool.Replicas = np.Spec.AutoScaling.Min
	}
	pool.Ready = pool.ReadyNodes >= pool.Replicas
	for _, condition := range np.Status.Conditions {
		telling := strings.HasPrefix(condition.Type, "Valid") || condition.Type == hyperv1.NodePoolAllMachinesReadyConditionType
		if !pool.Ready && telling && condition.Status == corev1.ConditionFalse {
			pool.Message = cmp.Or(pool.Message, condition.Message)
		}
	}
	return pool
}
