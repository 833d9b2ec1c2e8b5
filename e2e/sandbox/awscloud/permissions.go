package awscloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Deny refuses IAM actions, such as "ec2:CreateVpc" or "iam:*", in place of
// those denied before.
func (a *Account) Deny(actions ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.denied = slices.Clone(actions)
}

// AllowOnly refuses every IAM action but these. With none, it allows all again.
func (a *Account) AllowOnly(actions ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.allowed = slices.Clone(actions)
}

// decide answers in the words of IAM's policy simulator. The caller holds a.mu.
func (a *Account) decide(action string) string {
	switch {
	case action == "sts:GetCallerIdentity": // no policy can refuse it
		return "allowed"
	case matchesAny(a.denied, action):
		return "explicitDeny"
	case len(a.allowed) > 0 && !matchesAny(a.allowed, action):
		return "implicitDeny"
	}
	return "allowed"
}

// authorize returns nil if the call may go ahead. The caller holds a.mu.
func (a *Account) authorize(r *request, who identity) *refusal {
	for _, action := range append([]string{r.IAMAction}, r.AlsoNeeds...) {
		if a.decide(action) != "allowed" {
			return r.dialect.denial(who.arn(r.Region), action)
		}
	}
	return nil
}

func (d *dialect) denial(principal, action string) *refusal {
	denied := d.denied
	denied.Message += fmt.Sprintf("User: %s is not authorized to perform: %s because no identity-based policy allows the %[2]s action",
		principal, action)
	return &denied
}

// s3Permissions are the S3 calls whose permission has another name.
var s3Permissions = map[string]string{
	"ListBuckets":             "ListAllMyBuckets",
	"HeadBucket":              "ListBucket",
	"ListObjects":             "ListBucket",
	"ListObjectsV2":           "ListBucket",
	"ListObjectVersions":      "ListBucketVersions",
	"ListMultipartUploads":    "ListBucketMultipartUploads",
	"HeadObject":              "GetObject",
	"DeleteObjects":           "DeleteObject",
	"DeleteBucketTagging":     "PutBucketTagging",
	"GetPublicAccessBlock":    "GetBucketPublicAccessBlock",
	"PutPublicAccessBlock":    "PutBucketPublicAccessBlock",
	"DeletePublicAccessBlock": "PutBucketPublicAccessBlock",
	"CreateMultipartUpload":   "PutObject",
	"UploadPart":              "PutObject",
	"CompleteMultipartUpload": "PutObject",
}

func permissionsFor(r *request) (action string, also []string) {
	action = r.signature.service + ":" + r.Action
	if r.Service == "s3" {
		action = "s3:" + cmp.Or(s3Permissions[r.Action], r.Action)
	}
	switch {
	case r.Service == "ec2" && r.Params.Has("TagSpecification.1.Tag.1.Key"):
		also = []string{"ec2:CreateTags"}
	case r.Service == "iam" && strings.HasPrefix(r.Action, "Create") && r.Params.Has("Tags.member.1.Key"):
		also = []string{"iam:Tag" + strings.TrimPrefix(r.Action, "Create")}
	case r.Action == "AddRoleToInstanceProfile":
		also = []string{"iam:PassRole"}
	case r.Action == "ListHostedZonesByVPC", r.Service == "route53" && r.Write && strings.Contains(r.Params.Get("Body"), "<VPCId>"):
		also = []string{"ec2:DescribeVpcs"}
	case action == "s3:DeleteObject" && (r.Params.Has("versionId") || strings.Contains(r.Params.Get("Body"), "<VersionId>")):
		action = "s3:DeleteObjectVersion"
	}
	return action, also
}
