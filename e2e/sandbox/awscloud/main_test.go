package awscloud_test

import (
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

var cloud *awscloud.Cloud

func TestMain(m *testing.M) { os.Exit(awscloud.Main(m, &cloud)) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestInventoryListsWhatWasMade(t *testing.T) {
	a, ctx := cloud.NewAccount(), t.Context()
	cfg := cloud.Config(a.Key, "us-east-1")
	must(sts.NewFromConfig(cfg).GetCallerIdentity(ctx, nil))
	must(ec2.NewFromConfig(cfg).CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: aws.String("10.0.0.0/16")}))
	must(iam.NewFromConfig(cfg).CreateInstanceProfile(ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: aws.String("worker")}))
	must(a.CreatePublicZone(ctx, "example.com"))
	must(0, a.CreateBucket(ctx, "us-east-2", "bucket-"+a.ID))
	if got := must(a.Inventory(ctx)); len(got) != 4 {
		t.Errorf("got %q, want a VPC, a profile, a zone and a bucket", got)
	}
}
