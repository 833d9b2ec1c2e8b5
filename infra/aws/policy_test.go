package aws_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/infra/aws"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// publishedPolicy returns all of the policy's actions, and those that it grants on every resource.
func publishedPolicy() (all, unscoped []string) {
	var policy struct {
		Statement []struct {
			Action   []string
			Resource string
		}
	}
	must(0, json.Unmarshal(must(os.ReadFile("../../docs/aws-policy.json")), &policy))
	for _, s := range policy.Statement {
		if all = append(all, s.Action...); s.Resource == "*" {
			unscoped = append(unscoped, s.Action...)
		}
	}
	return all, unscoped
}

func TestPreflightSimulatesThePublishedPolicy(t *testing.T) {
	t.Parallel()
	_, unscoped := publishedPolicy()
	same(t, "actions", unscoped, aws.SimulatedActions())
}

// connectFromElsewhere gives the cluster's endpoint service a user in another VPC.
func (h *hci) connectFromElsewhere() (remove func()) {
	service := must(h.ec2.DescribeVpcEndpointServiceConfigurations(h.ctx, nil)).ServiceConfigurations[0].ServiceName
	vpc := h.vpc("10.1.0.0/16")
	id := must(h.ec2.CreateVpcEndpoint(h.ctx, &ec2.CreateVpcEndpointInput{VpcId: vpc, ServiceName: service, VpcEndpointType: "Interface"})).VpcEndpoint.VpcEndpointId
	return func() {
		must(h.ec2.DeleteVpcEndpoints(h.ctx, &ec2.DeleteVpcEndpointsInput{VpcEndpointIds: []string{*id}}))
		must(h.ec2.DeleteVpc(h.ctx, &ec2.DeleteVpcInput{VpcId: vpc}))
	}
}

func TestThePublishedPolicyIsEnoughForAWholeLifeAndHasNothingToSpare(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	granted, _ := publishedPolicy()
	h.AllowOnly(granted...)
	boundary := h.managedPolicy("boundary")
	before := h.inventory()

	h.spec.ManageDNS, h.aws.ResourceTags = true, []v1alpha1.AWSTag{{Key: "team", Value: "a"}}
	h.apply().loseVPC()
	h.apply()
	for _, d := range drifts {
		d.cause(h)
	}
	h.aws.Zones, h.aws.ResourceTags, h.aws.PermissionsBoundary = append(h.aws.Zones, "us-east-1b"), nil, boundary
	h.apply()
	h.aws.PermissionsBoundary = ""
	h.apply().runCluster()
	remove := h.connectFromElsewhere()
	h.sweep()
	remove()
	h.survey(h.region)
	h.burdenRole(boundary)
	must(infra.PlanDestroy(h.ctx, h.cloud, h.Request))
	h.destroy().wantInventory(before)
	h.wantNoEmptyParameters()

	for _, call := range h.Calls() {
		if slices.Contains([]string{"AccessDenied", "AccessDeniedException", "UnauthorizedOperation"}, call.Error) {
			t.Errorf("the policy lacks something for %s", call.Action)
		}
		granted = slices.DeleteFunc(granted, func(action string) bool { return action == call.IAMAction || slices.Contains(call.AlsoNeeds, action) })
	}
	same(t, "granted for what the emulator does not bring about", granted, []string{
		"route53:GetAccountLimit",                 // an account with 500 zones
		"servicequotas:GetAWSDefaultServiceQuota", // a quota that was never applied to the account
		"s3:DeleteObject",                         // a bucket without versions
	})
}
