package v1alpha1

// Record is what cannot be found again in the cloud: the account and the resolved defaults.
// It is stored before the first cloud write, so an HCI without one has made nothing.
//
// +kubebuilder:object:generate=false
type Record struct {
	// Owner is the Key of the HCI. A record copied to another HCI along with its YAML does not count there.
	Owner string `json:"owner"`

	Account      string `json:"account"`
	BaseDomain   string `json:"baseDomain"`
	SubDomain    string `json:"subDomain"`
	IssuerURL    string `json:"issuerURL"`
	PublicZoneID string `json:"publicZoneID"`

	AWS *AWSRecord `json:"aws,omitempty"`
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
