package api

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Cluster is a hosted cluster as one user may see it.
type Cluster struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Infrastructure is the HCI that it holds or asks for, as namespace/name.
	Infrastructure string    `json:"infrastructure,omitempty"`
	InfraID        string    `json:"infraID,omitempty"`
	Platform       string    `json:"platform"`
	Region         string    `json:"region,omitempty"`
	Created        time.Time `json:"created"`
	RequestedBy    string    `json:"requestedBy,omitempty"`

	// Phase is Waiting, Provisioning, Importing, Ready, Failing or Deleting.
	Phase   string `json:"phase"`
	Message string `json:"message,omitempty"`
	Warning string `json:"warning,omitempty"`

	ReleaseImage string `json:"releaseImage"`
	// Version is the one that runs, else the one that is being installed.
	Version string `json:"version,omitempty"`
	// APIURL and ConsoleURL are absent until they can work.
	APIURL        string     `json:"apiURL,omitempty"`
	ConsoleURL    string     `json:"consoleURL,omitempty"`
	HasKubeconfig bool       `json:"hasKubeconfig"`
	Networks      Networks   `json:"networks"`
	NodePools     []NodePool `json:"nodePools"`
	// Conditions are those of the HostedCluster.
	Conditions []metav1.Condition `json:"conditions"`
	Timeline   []Milestone        `json:"timeline"`
	Can        ClusterRights      `json:"can"`
}

// ClusterRights is what the user may do with a cluster.
type ClusterRights struct {
	Kubeconfig bool `json:"kubeconfig"`
	Delete     bool `json:"delete"`
}

// Networks holds a cluster's address ranges.
type Networks struct {
	MachineCIDRs []string `json:"machineCIDRs"`
	ClusterCIDR  string   `json:"clusterCIDR,omitempty"`
	ServiceCIDR  string   `json:"serviceCIDR,omitempty"`
}

// NodePool is a node pool of a cluster.
type NodePool struct {
	Name    string `json:"name"`
	Zone    string `json:"zone,omitempty"`
	Size    string `json:"size,omitempty"`
	DiskGiB int    `json:"diskGiB,omitempty"`
	// Replicas is how many nodes are wanted; with autoscaling, the least.
	Replicas   int32  `json:"replicas"`
	ReadyNodes int32  `json:"readyNodes"`
	Ready      bool   `json:"ready"`
	Version    string `json:"version,omitempty"`
	Message    string `json:"message,omitempty"`
}

// Milestone is one step from request to imported, or of a deletion.
type Milestone struct {
	Name string `json:"name"`
	// State is pending, active, done, failed or skipped.
	State  string    `json:"state"`
	At     time.Time `json:"at,omitzero"`
	Detail string    `json:"detail,omitempty"`
}
