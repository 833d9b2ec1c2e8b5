package awscloud

import (
	"context"
	"crypto/rand"
	"fmt"
	"path"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// CreatePublicZone makes a public hosted zone and returns its bare ID. An
// account's zones are seen from every region, in any partition.
func (a *Account) CreatePublicZone(ctx context.Context, name string) (string, error) {
	out, err := route53.NewFromConfig(a.Config("us-east-1")).CreateHostedZone(ctx,
		&route53.CreateHostedZoneInput{Name: &name, CallerReference: aws.String(rand.Text())})
	if err != nil {
		return "", fmt.Errorf("create zone %s: %w", name, err)
	}
	return path.Base(*out.HostedZone.Id), nil
}

// CreateBucket makes an S3 bucket. As on AWS, no two accounts can have the same name.
func (a *Account) CreateBucket(ctx context.Context, region, name string) error {
	in := &s3.CreateBucketInput{Bucket: &name}
	if region != "us-east-1" {
		in.CreateBucketConfiguration = &s3types.CreateBucketConfiguration{LocationConstraint: s3types.BucketLocationConstraint(region)}
	}
	if _, err := s3.NewFromConfig(a.Config(region)).CreateBucket(ctx, in); err != nil {
		return fmt.Errorf("create bucket %s: %w", name, err)
	}
	return nil
}
