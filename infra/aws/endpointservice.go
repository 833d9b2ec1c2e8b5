package aws

import (
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

func (l *look) readServices(ctx context.Context) error {
	in := &ec2.DescribeVpcEndpointServiceConfigurationsInput{Filters: l.withClusterTag()}
	list, err := pages(ctx, ec2.NewDescribeVpcEndpointServiceConfigurationsPaginator(l.ec2, in),
		func(p *ec2.DescribeVpcEndpointServiceConfigurationsOutput) []ec2types.ServiceConfiguration {
			return where(p.ServiceConfigurations, func(s ec2types.ServiceConfiguration) bool { return !inState(s.ServiceState, "deleted") })
		})
	services, err := identified(list, err, func(s ec2types.ServiceConfiguration) (*string, []ec2types.Tag) { return s.ServiceId, s.Tags })
	l.services = ofCluster(l, services)
	return err
}

func (l *look) deleteService(id string) func(context.Context) error {
	return func(ctx context.Context) error {
		in := &ec2.DescribeVpcEndpointConnectionsInput{Filters: filter("service-id", id)}
		connections, err := pages(ctx, ec2.NewDescribeVpcEndpointConnectionsPaginator(l.ec2, in),
			func(p *ec2.DescribeVpcEndpointConnectionsOutput) []ec2types.VpcEndpointConnection {
				return where(p.VpcEndpointConnections, func(c ec2types.VpcEndpointConnection) bool {
					return inState(c.VpcEndpointState, "pendingacceptance", "pending", "available")
				})
			})
		if err == nil && len(connections) > 0 {
			err = gone(l.ec2.RejectVpcEndpointConnections(ctx, &ec2.RejectVpcEndpointConnectionsInput{
				ServiceId:      &id,
				VpcEndpointIds: mapped(connections, func(c ec2types.VpcEndpointConnection) string { return sdk.ToString(c.VpcEndpointId) }),
			}))
		}
		if err != nil {
			return err
		}
		out, err := l.ec2.DeleteVpcEndpointServiceConfigurations(ctx, &ec2.DeleteVpcEndpointServiceConfigurationsInput{ServiceIds: []string{id}})
		if err == nil {
			err = l.unsuccessful("DeleteVpcEndpointServiceConfigurations", out.Unsuccessful)
		}
		return ignoreNotFound(err)
	}
}
