package v1alpha1

// Record is what cannot be found again in the cloud: the account and the resolved defaults.
// It is stored before the first cloud write, so an HCI without one has made nothing.
//
// +kubebuilder:object:generate=false
type Record struct {
	// Owner is the Key of the HCI. A record copied to another HCI along with its YAML does not count there.
	Owner string `json:"owner"`

	Account    string `json:"account"`
	BaseDomain string `json:"baseDomain"`
	SubDomain  string `json:"subDomain"`
	IssuerURL  string `json:"issuerURL"`
	// PublicZoneID is the base domain's zone, even where the HCI has a public zone of its own.
	PublicZoneID string `json:"publicZoneID"`

	// Origins holds, by ID, every resource that the HCI has had. Nothing leaves it, and
	// what was once supplied stays supplied.
	Origins map[string]Origin `json:"origins,omitempty"`
	// Built lists the parts of the spec that were built or adopted. From then on a difference is drift.
	Built []string `json:"built,omitempty"`
	// Unseen lists the resources that may have been created since the last look. A cloud can be slow to list them.
	Unseen []string `json:"unseen,omitempty"`

	// Supplied is what spec.infrastructure has held. A value that leaves the spec stays in use.
	Supplied *Infrastructure `json:"supplied,omitempty"`

	AWS   *AWSRecord   `json:"aws,omitempty"`
	Azure *AzureRecord `json:"azure,omitempty"`
}

// Record returns the HCI's record, or nil if it has none.
func (h *HostedClusterInfrastructure) Record() (*Record, error) {
	r, err := decodeAnnotation[Record](h, AnnotationRecord)
	if r == nil || r.Owner != h.Key() {
		return nil, err
	}
	return r, nil
}

// SetRecord stores r in the HCI's annotation.
func (h *HostedClusterInfrastructure) SetRecord(r Record) {
	r.Owner = h.Key()
	encodeAnnotation(h, AnnotationRecord, r)
}
