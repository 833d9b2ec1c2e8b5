package awscloud_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

var cloud *awscloud.Cloud

func TestMain(m *testing.M) { os.Exit(awscloud.Main(m, &cloud)) }

// site is an account with clients that never retry.
type site struct {
	*awscloud.Account
	t       testing.TB
	ctx     context.Context
	region  string
	subnets int

	ec2    *ec2.Client
	elb    *elb.Client
	elbv2  *elbv2.Client
	iam    *iam.Client
	dns    *route53.Client
	s3     *s3.Client
	quotas *servicequotas.Client
	sts    *sts.Client
}

func newSite(t testing.TB) *site {
	a := cloud.NewAccount()
	return (&site{Account: a, t: t, ctx: t.Context()}).as(a.Key, "us-east-1")
}

func (s *site) as(key awscloud.Key, region string) *site {
	cfg := cloud.Config(key, region)
	cfg.RetryMaxAttempts = 1
	return &site{
		Account: s.Account, t: s.t, ctx: s.ctx, region: region,
		ec2: ec2.NewFromConfig(cfg), elb: elb.NewFromConfig(cfg), elbv2: elbv2.NewFromConfig(cfg), iam: iam.NewFromConfig(cfg),
		dns: route53.NewFromConfig(cfg), s3: s3.NewFromConfig(cfg), quotas: servicequotas.NewFromConfig(cfg), sts: sts.NewFromConfig(cfg),
	}
}

type cases map[string]func(*site)

// run gives each case an account of its own.
func (c cases) run(t *testing.T) {
	t.Parallel()
	for name, test := range c {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			defer func() {
				if failure := recover(); failure != nil {
					t.Fatalf("%v\n%s", failure, debug.Stack())
				}
			}()
			test(newSite(t))
		})
	}
}

// must ends the case, through run, if a call fails.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const cut = "the connection was cut"

// code is a call's error code, or "" if it succeeded.
func code[T any](_ T, err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	if _, ok := errors.AsType[interface {
		error
		ConnectionError() bool
	}](err); ok {
		return cut
	}
	if err != nil {
		panic(err)
	}
	return ""
}

func (s *site) want(got, want any) {
	s.t.Helper()
	if !reflect.DeepEqual(got, want) {
		s.t.Errorf("got %#v, want %#v", got, want)
	}
}

func (s *site) count(kind string) int { return must(s.Counts(s.ctx))[kind] }

func (s *site) unique(name string) *string { return aws.String(fmt.Sprint(name, "-", s.ID)) }
