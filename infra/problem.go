package infra

// Problem is a failure in words for a person. Every field but Err is safe to show and to store.
type Problem struct {
	Reason string // stable condition reason: "QuotaExceeded"
	Cause  string // "The account has no Elastic IPs left in us-east-1."
	Remedy string // "Release an address or raise the quota."

	// Passing says that it should mend itself, as throttling does, so it shows as waiting.
	Passing bool
	// Field is the path in the HCI that would mend it, and Choices are values that would do.
	Field   string
	Choices []string

	Step       string // "delete subnet"
	BlockerID  string // the resource that is in the way
	CloudError string // the cloud's code and message
	RequestID  string

	Err error // logged, never displayed
}

// Message is the cause followed by the remedy.
func (p *Problem) Message() string {
	if p.Remedy == "" {
		return p.Cause
	}
	return p.Cause + " " + p.Remedy
}

func (p *Problem) Error() string {
	if p.Err == nil {
		return p.Reason + ": " + p.Cause
	}
	return p.Reason + ": " + p.Err.Error()
}

func (p *Problem) Unwrap() error { return p.Err }
