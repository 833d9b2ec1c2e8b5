package aws

import (
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/infra"
)

func (l *look) readDHCP(ctx context.Context) error {
	list, err := pages(ctx, ec2.NewDescribeDhcpOptionsPaginator(l.ec2, &ec2.DescribeDhcpOptionsInput{}),
		func(p *ec2.DescribeDhcpOptionsOutput) []ec2types.DhcpOptions { return p.DhcpOptions })
	l.dhcp, err = identified(list, err, func(d ec2types.DhcpOptions) (*string, []ec2types.Tag) { return d.DhcpOptionsId, d.Tags })
	return err
}

// drawDHCP compares no content, because a set of options cannot be changed.
func (l *look) drawDHCP() {
	inUse := sdk.ToString(l.vpc.is.DhcpOptionsId)
	if l.vpcNode.Supplied {
		if inUse != "" {
			l.suppliedIDs[inUse] = true // it cannot go while the VPC stays
		}
	} else {
		options := pick(l, kindDHCP, claimed(l, l.dhcp), func(d found[ec2types.DhcpOptions]) bool { return d.id == inUse }, anyOne)
		n := l.placeEC2(options.item, l.networkTags(""), &infra.Node{Kind: kindDHCP, Name: l.id, Create: l.createDHCP, Delete: l.deleteDHCP(options.id)})
		l.require(n, options.id != "" && options.id == inUse, "The VPC uses other options.", func(ctx context.Context) error {
			return done(l.ec2.AssociateDhcpOptions(ctx, &ec2.AssociateDhcpOptionsInput{DhcpOptionsId: &n.ID, VpcId: &l.vpcNode.ID}))
		}, l.vpcNode)
		l.holding[l.vpcNode] = []string{inUse}
	}
	for _, options := range spare(l, l.dhcp) {
		l.placeSpare(kindDHCP, options.item, l.deleteDHCP(options.id))
	}
	for _, vpc := range strangers(l, l.vpcs) {
		l.obstacle(kindVPC, vpc.item, sdk.ToString(vpc.is.DhcpOptionsId))
	}
}

func (l *look) createDHCP(ctx context.Context) (string, error) {
	domain := l.region + ".compute.internal"
	if l.region == "us-east-1" {
		domain = "ec2.internal"
	}
	out, err := l.ec2.CreateDhcpOptions(ctx, &ec2.CreateDhcpOptionsInput{
		DhcpConfigurations: []ec2types.NewDhcpConfiguration{
			{Key: new("domain-name"), Values: []string{domain}},
			{Key: new("domain-name-servers"), Values: []string{"AmazonProvidedDNS"}},
		},
		TagSpecifications: l.tagged(ec2types.ResourceTypeDhcpOptions, l.networkTags("")),
	})
	if err != nil {
		return "", err
	}
	return sdk.ToString(out.DhcpOptions.DhcpOptionsId), nil
}

func (l *look) deleteDHCP(id string) func(context.Context) error {
	return func(ctx context.Context) error {
		return gone(l.ec2.DeleteDhcpOptions(ctx, &ec2.DeleteDhcpOptionsInput{DhcpOptionsId: &id}))
	}
}
