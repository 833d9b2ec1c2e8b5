package aws

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/infra"
)

type endpoint = found[ec2types.VpcEndpoint]

func (l *look) readEndpoints(ctx context.Context) (err error) {
	l.endpoints, err = l.describeEndpoints(ctx, l.inVPC())
	return err
}

func (s *session) describeEndpoints(ctx context.Context, filters []ec2types.Filter) ([]endpoint, error) {
	list, err := pages(ctx, ec2.NewDescribeVpcEndpointsPaginator(s.ec2, &ec2.DescribeVpcEndpointsInput{Filters: filters}),
		func(p *ec2.DescribeVpcEndpointsOutput) []ec2types.VpcEndpoint {
			return where(p.VpcEndpoints, func(e ec2types.VpcEndpoint) bool { return !inState(e.State, "deleted") })
		})
	return identified(list, err, func(e ec2types.VpcEndpoint) (*string, []ec2types.Tag) { return e.VpcEndpointId, e.Tags })
}

// inState ignores case, on which the SDK and the service disagree for endpoints.
func inState[T ~string](state T, states ...string) bool {
	return slices.Contains(states, strings.ToLower(string(state)))
}

func isGatewayEndpoint(e endpoint) bool {
	return e.is.VpcEndpointType == ec2types.VpcEndpointTypeGateway
}

func (l *look) drawS3Endpoint(tables []*infra.Node) {
	service := "com.amazonaws." + l.region + ".s3"
	own := l.networkTags("")
	s3 := pick(l, kindS3Endpoint, claimed(l, l.endpoints), func(e endpoint) bool {
		return isGatewayEndpoint(e) && sdk.ToString(e.is.ServiceName) == service && !inState(e.is.State, "deleting")
	})
	n := l.placeEC2(s3.item, own, &infra.Node{
		Kind: kindS3Endpoint, Name: l.id + "-s3", Needs: tables, Delete: l.deleteEndpoint(s3),
		Create: func(ctx context.Context) (string, error) {
			out, err := l.ec2.CreateVpcEndpoint(ctx, &ec2.CreateVpcEndpointInput{
				VpcId: &l.vpcNode.ID, ServiceName: &service, VpcEndpointType: ec2types.VpcEndpointTypeGateway, ClientToken: new(rand.Text()),
				RouteTableIds:     mapped(tables, func(t *infra.Node) string { return t.ID }),
				TagSpecifications: l.tagged(ec2types.ResourceTypeVpcEndpoint, own),
			})
			if err != nil {
				return "", err
			}
			return sdk.ToString(out.VpcEndpoint.VpcEndpointId), nil
		},
	})
	for _, table := range tables {
		serves := s3.id == "" || slices.Contains(s3.is.RouteTableIds, table.ID)
		l.require(n, serves, "It does not serve the "+table.String()+".", func(ctx context.Context) error {
			return done(l.ec2.ModifyVpcEndpoint(ctx, &ec2.ModifyVpcEndpointInput{VpcEndpointId: &n.ID, AddRouteTableIds: []string{table.ID}}))
		}, table).Intent = table.Intent
	}
}

func (l *look) drawSpareEndpoints() {
	for _, e := range spare(l, where(l.endpoints, isGatewayEndpoint)) {
		l.placeSpare(kindEndpoint, e.item, l.deleteEndpoint(e), l.endpointHolds(e)...)
	}
}

func (l *look) endpointHolds(e endpoint) []string {
	service := sdk.ToString(e.is.ServiceName)
	groups := mapped(e.is.Groups, func(g ec2types.SecurityGroupIdentifier) string { return sdk.ToString(g.GroupId) })
	return slices.Concat(e.is.SubnetIds, e.is.RouteTableIds, groups, []string{l.vpc.id, service[strings.LastIndex(service, ".")+1:]})
}

// drawEndpoints adds the interface endpoints and services by which a private cluster reached its control plane.
func (l *look) drawEndpoints() {
	for _, e := range strangers(l, l.endpoints) {
		if l.hasClusterTag(e.item) && !isGatewayEndpoint(e) {
			l.leftover(kindEndpoint, e.item, l.deleteEndpoint(e), l.endpointHolds(e)...)
		} else {
			l.obstacle(kindEndpoint, e.item, l.endpointHolds(e)...)
		}
	}
	for _, service := range l.services {
		l.leftover(kindService, service.item, l.deleteService(service.id), service.is.NetworkLoadBalancerArns...)
	}
}

func (l *look) deleteEndpoint(e endpoint) func(context.Context) error {
	return func(ctx context.Context) error {
		out, err := l.ec2.DeleteVpcEndpoints(ctx, &ec2.DeleteVpcEndpointsInput{VpcEndpointIds: []string{e.id}})
		if err == nil {
			err = l.unsuccessful("DeleteVpcEndpoints", out.Unsuccessful)
		}
		if err != nil || isGatewayEndpoint(e) {
			return ignoreNotFound(err)
		}
		return l.poll(ctx, "AWS is deleting it.", func() (bool, error) {
			left, err := l.describeEndpoints(ctx, l.inVPC())
			return byID(left, e.id).id == "", err
		})
	}
}

// unsuccessful returns the failure that a call on several resources reports in its output.
func (s *session) unsuccessful(action string, items []ec2types.UnsuccessfulItem) error {
	if len(items) == 0 || items[0].Error == nil {
		return nil
	}
	return s.problem(action, sdk.ToString(items[0].Error.Code), sdk.ToString(items[0].Error.Message), 0)
}
