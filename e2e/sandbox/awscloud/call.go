package awscloud

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Call is one entry of an account's call log.
type Call struct {
	Service   string // ec2, elb, elbv2, iam, route53, s3, servicequotas or sts
	Action    string // "ListBuckets"
	IAMAction string // "s3:ListAllMyBuckets"
	// AlsoNeeds are the further permissions that AWS asks of this call, such as
	// ec2:CreateTags for tags on a new resource.
	AlsoNeeds []string
	Region    string
	// Params are the form or query values. Route53 and S3 add "Path", and the
	// services that take XML or JSON add "Body".
	Params url.Values
	Write  bool
	Time   time.Time
	Error  string // the code that it was refused with, if any
}

// request is a Call in flight.
type request struct {
	Call
	http      *http.Request
	body      []byte
	signature signature
	dialect   *dialect
}

var readAction = regexp.MustCompile(`^(Describe|Get|List|Head|Simulate|AssumeRole)`)

func parseRequest(h *http.Request) (*request, error) {
	sig, ok := parseSignature(h)
	if !ok {
		return nil, errors.New("the request has no Signature Version 4 Authorization header")
	}
	r := &request{Call: Call{Service: sig.service, Region: sig.region}, http: h, signature: sig, dialect: dialects[sig.service]}
	if r.dialect == nil {
		return nil, errors.New("the emulator does not serve " + sig.service)
	}
	var err error
	if r.body, err = io.ReadAll(h.Body); err != nil {
		return nil, err
	}
	if err := r.dialect.identify(r); err != nil {
		return nil, err
	}
	r.Write = !readAction.MatchString(r.Action)
	r.IAMAction, r.AlsoNeeds = permissionsFor(r)
	return r, nil
}

func identifyQuery(r *request) (err error) {
	r.Params, err = url.ParseQuery(string(r.body))
	r.Action = r.Params.Get("Action")
	if r.Service == "elasticloadbalancing" {
		r.Service = "elbv2"
		if r.Params.Get("Version") == "2012-06-01" {
			r.Service = "elb"
		}
	}
	return err
}

func identifyJSON(r *request) error {
	_, r.Action, _ = strings.Cut(r.http.Header.Get("X-Amz-Target"), ".")
	r.Params = url.Values{"Body": {string(r.body)}}
	return nil
}

// is reports whether a pattern such as "CreateVpc", "ec2:Describe*" or "*" names the call.
func (c Call) is(pattern string) bool {
	return matches(pattern, c.Action) || matches(pattern, c.Service+":"+c.Action) || matches(pattern, c.IAMAction)
}

// matches compares as IAM does: without case, and with * and ? as wildcards.
func matches(pattern, action string) bool {
	ok, _ := path.Match(strings.ToLower(pattern), strings.ToLower(action))
	return ok
}

func matchesAny(patterns []string, action string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return matches(p, action) })
}
