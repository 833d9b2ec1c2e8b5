package standin

import (
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

// cloud is one account in one region. Its calls meet no injected fault and are not counted.
type cloud struct {
	ec2     *ec2.Client
	elb     *elb.Client
	elbv2   *elbv2.Client
	iam     *iam.Client
	route53 *route53.Client
	s3      *s3.Client
}

func newCloud(account *awscloud.Account, region string) *cloud {
	config := account.Config(region)
	return &cloud{
		ec2:     ec2.NewFromConfig(config),
		elb:     elb.NewFromConfig(config),
		elbv2:   elbv2.NewFromConfig(config),
		iam:     iam.NewFromConfig(config),
		route53: route53.NewFromConfig(config),
		s3:      s3.NewFromConfig(config),
	}
}

// refused puts a failed call into words that stay the same from one look to the next.
func refused(what string, err error) error {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return fmt.Errorf("%s: %s", what, api.ErrorCode())
	}
	return fmt.Errorf("%s: %w", what, err)
}
