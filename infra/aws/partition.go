package aws

import (
	"fmt"
	"regexp"
	"strings"
)

// partition is one of AWS's separate worlds.
type partition struct {
	id, dnsSuffix string
	regionPrefix  string
	// home is the region that answers for the global services.
	home string
}

var partitions = []partition{
	{"aws-us-gov", "amazonaws.com", "us-gov-", "us-gov-west-1"},
	{"aws-cn", "amazonaws.com.cn", "cn-", "cn-north-1"},
	{"aws-eusc", "amazonaws.eu", "eusc-", "eusc-de-east-1"},
	{"aws-iso", "c2s.ic.gov", "us-iso-", "us-iso-east-1"},
	{"aws-iso-b", "sc2s.sgov.gov", "us-isob-", "us-isob-east-1"},
	{"aws-iso-e", "cloud.adc-e.uk", "eu-isoe-", "eu-isoe-west-1"},
	{"aws-iso-f", "csp.hci.ic.gov", "us-isof-", "us-isof-south-1"},
}

func partitionOf(region string) partition {
	for _, p := range partitions {
		if strings.HasPrefix(region, p.regionPrefix) {
			return p
		}
	}
	return partition{id: "aws", dnsSuffix: "amazonaws.com", home: "us-east-1"}
}

// arn makes the ARN of a resource of a global service.
func (p partition) arn(service, account, resource string) string {
	return fmt.Sprintf("arn:%s:%s::%s:%s", p.id, service, account, resource)
}

func (p partition) ec2Principal() string {
	if p.id == "aws-eusc" {
		return "ec2.amazonaws.com"
	}
	return "ec2." + p.dnsSuffix
}

func issuerURL(bucket, region, infraID string) string {
	return fmt.Sprintf("https://%s.s3.%s.%s/%s", bucket, region, partitionOf(region).dnsSuffix, infraID)
}

var bucketIssuer = regexp.MustCompile(`^https://([^/]+)\.s3\.([a-z]{2,}(?:-[a-z]+)+-\d+)\.[^/]+/[^/]+$`)

// issuerBucket undoes issuerURL. It returns nothing for an issuer that is served some other way.
func issuerBucket(url string) (bucket, region string) {
	if m := bucketIssuer.FindStringSubmatch(url); m != nil {
		return m[1], m[2]
	}
	return "", ""
}
