package awscloud

import (
	"fmt"
	"strings"
)

// Route53 and S3 name no action in a request: the method and the path imply it.

var route53Actions = map[string]string{
	"POST hostedzone":                   "CreateHostedZone",
	"GET hostedzone":                    "ListHostedZones",
	"GET hostedzone/*":                  "GetHostedZone",
	"POST hostedzone/*":                 "UpdateHostedZoneComment",
	"DELETE hostedzone/*":               "DeleteHostedZone",
	"GET hostedzone/*/rrset":            "ListResourceRecordSets",
	"POST hostedzone/*/rrset":           "ChangeResourceRecordSets",
	"POST hostedzone/*/associatevpc":    "AssociateVPCWithHostedZone",
	"POST hostedzone/*/disassociatevpc": "DisassociateVPCFromHostedZone",
	"GET hostedzonesbyname":             "ListHostedZonesByName",
	"GET hostedzonesbyvpc":              "ListHostedZonesByVPC",
	"GET hostedzonecount":               "GetHostedZoneCount",
	"GET accountlimit/*":                "GetAccountLimit",
	"GET change/*":                      "GetChange",
	"GET tags/hostedzone/*":             "ListTagsForResource",
	"POST tags/hostedzone/*":            "ChangeTagsForResource",
	"POST tags/hostedzone":              "ListTagsForResources",
}

func identifyRoute53(r *request) error {
	r.Params = r.http.URL.Query()
	r.Params.Set("Path", r.http.URL.Path)
	if len(r.body) > 0 {
		r.Params.Set("Body", string(r.body))
	}
	route := r.http.Method + " " + strings.Trim(strings.TrimPrefix(r.http.URL.EscapedPath(), "/2013-04-01"), "/")
	for pattern, action := range route53Actions {
		if matches(pattern, route) {
			r.Action = action
			return nil
		}
	}
	return fmt.Errorf("the emulator does not serve Route53's %s", route)
}

var s3Actions = map[string]string{
	"GET /":                            "ListBuckets",
	"PUT /bucket":                      "CreateBucket",
	"HEAD /bucket":                     "HeadBucket",
	"DELETE /bucket":                   "DeleteBucket",
	"GET /bucket":                      "ListObjects",
	"GET /bucket?list-type":            "ListObjectsV2",
	"GET /bucket?versions":             "ListObjectVersions",
	"GET /bucket?uploads":              "ListMultipartUploads",
	"POST /bucket?delete":              "DeleteObjects",
	"GET /bucket?location":             "GetBucketLocation",
	"GET /bucket?tagging":              "GetBucketTagging",
	"PUT /bucket?tagging":              "PutBucketTagging",
	"DELETE /bucket?tagging":           "DeleteBucketTagging",
	"GET /bucket?versioning":           "GetBucketVersioning",
	"PUT /bucket?versioning":           "PutBucketVersioning",
	"GET /bucket?policy":               "GetBucketPolicy",
	"PUT /bucket?policy":               "PutBucketPolicy",
	"DELETE /bucket?policy":            "DeleteBucketPolicy",
	"GET /bucket?policyStatus":         "GetBucketPolicyStatus",
	"GET /bucket?publicAccessBlock":    "GetPublicAccessBlock",
	"PUT /bucket?publicAccessBlock":    "PutPublicAccessBlock",
	"DELETE /bucket?publicAccessBlock": "DeletePublicAccessBlock",
	"GET /bucket/key":                  "GetObject",
	"HEAD /bucket/key":                 "HeadObject",
	"PUT /bucket/key":                  "PutObject",
	"DELETE /bucket/key":               "DeleteObject",
	"POST /bucket/key?uploads":         "CreateMultipartUpload",
	"PUT /bucket/key?uploadId":         "UploadPart",
	"POST /bucket/key?uploadId":        "CompleteMultipartUpload",
	"DELETE /bucket/key?uploadId":      "AbortMultipartUpload",
}

func identifyS3(r *request) error {
	route := r.http.Method + " /"
	switch bucket, key, _ := strings.Cut(strings.TrimPrefix(r.http.URL.Path, "/"), "/"); {
	case key != "":
		route += "bucket/key"
	case bucket != "":
		route += "bucket"
	}
	r.Params = r.http.URL.Query()
	r.Action = s3Actions[route]
	for name := range r.Params {
		if action, ok := s3Actions[route+"?"+name]; ok {
			r.Action = action
		}
	}
	if r.Action == "" {
		return fmt.Errorf("the emulator does not serve S3's %s", route)
	}
	r.Params.Set("Path", r.http.URL.Path)
	if r.Action == "DeleteObjects" {
		r.Params.Set("Body", string(r.body))
	}
	return nil
}
