package cluster

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Cluster is a hosted cluster as one user may see it.
type Cluster struct {
	Namespace, Name string
	// Infrastructure is the HCI that it holds or asks for, as "namespace/name", or empty.
	Infrastructure string
	InfraID        string
	Platform       string
	Region         string
	Created        time.Time
	RequestedBy    string

	// Phase and Message say where it stands, and the one thing that matters most.
	Phase   Phase
	Message string
	// Warning is set where the cluster lives beside the cloud credential.
	Warning string

	ReleaseImage string
	// Version is the one that runs, else the one that is being installed.
	Version string
	// APIURL and ConsoleURL are empty until they can work.
	APIURL, ConsoleURL string
	HasKubeconfig      bool
	Networks           Networks
	// NodePools holds those that the user may see.
	NodePools  []NodePool
	Conditions []metav1.Condition
	// Timeline runs from request to imported; once deletion has begun, it has the steps of that.
	Timeline []Milestone
	Can      Rights
}

// Rights is what a user may do with a cluster.
type Rights struct {
	Kubeconfig, Delete bool
}

// Phase is a cluster's state in one word.
type Phase string

// The phases.
const (
	Waiting      Phase = "Waiting" // for its infrastructure
	Provisioning Phase = "Provisioning"
	Importing    Phase = "Importing"
	Ready        Phase = "Ready"
	Failing      Phase = "Failing" // nothing will move until a person acts
	Deleting     Phase = "Deleting"
)

// NodePool is a node pool of a running cluster.
type NodePool struct {
	Name, Zone, Size string
	DiskGiB          int
	// Replicas is how many nodes are wanted; with autoscaling, the least.
	Replicas   int32
	ReadyNodes int32
	Ready      bool
	Version    string
	// Message says why it is not ready, where the operator tells.
	Message string
}

// Milestone is one step of a timeline.
type Milestone struct {
	Name  string
	State StepState
	// At is when a step that is done was done, where that is known.
	At     time.Time
	Detail string
}

// StepState is how far a milestone is.
type StepState string

// The states of a milestone.
const (
	StepPending StepState = "pending"
	StepActive  StepState = "active"
	StepDone    StepState = "done"
	StepFailed  StepState = "failed"
	StepSkipped StepState = "skipped"
)
