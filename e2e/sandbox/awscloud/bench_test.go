package awscloud_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
)

// BenchmarkCall shows what the emulator adds to a call that has no delay.
func BenchmarkCall(b *testing.B) {
	s := newSite(b)
	vpc, zone := s.vpc(), s.publicZone("example.com")
	for range 6 {
		s.subnet(vpc)
	}
	must(s.role("worker"))
	for name, call := range map[string]func(){
		"DescribeSubnets":        func() { must(s.ec2.DescribeSubnets(s.ctx, nil)) },
		"AllocateAndRelease":     func() { s.release(s.address()) },
		"GetRole":                func() { must(s.iam.GetRole(s.ctx, &iam.GetRoleInput{RoleName: new("worker")})) },
		"ListResourceRecordSets": func() { s.records(zone) },
		"FirstInAnAccount":       func() { newSite(b).vpc() },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call()
			}
		})
	}
}
