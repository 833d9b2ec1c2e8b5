package aws

import (
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/infra"
)

func (l *look) readAddresses(ctx context.Context) error {
	out, err := l.ec2.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{})
	if err != nil {
		return err
	}
	l.addresses, err = identified(out.Addresses, nil, func(a ec2types.Address) (*string, []ec2types.Tag) { return a.AllocationId, a.Tags })
	return err
}

// drawAddress adds the address of a zone's NAT gateway: the one that it has, else one that waits for it.
func (l *look) drawAddress(zone, inUse string) *infra.Node {
	name := l.id + "-eip-" + zone
	own := l.networkTags(name)
	address := item{id: inUse, tags: byID(l.addresses, inUse).tags}
	if inUse == "" {
		address = pick(l, "address "+name, claimed(l, l.addresses), named[ec2types.Address](name)).item
	}
	return l.placeEC2(address, own, &infra.Node{
		Kind: kindAddress, Name: name, Zone: zone, Delete: l.releaseAddress(address.id),
		Supplied: address.tags != nil && !l.claims(address),
		Create: func(ctx context.Context) (string, error) {
			out, err := l.ec2.AllocateAddress(ctx, &ec2.AllocateAddressInput{
				Domain: ec2types.DomainTypeVpc, TagSpecifications: l.tagged(ec2types.ResourceTypeElasticIp, own),
			})
			if err != nil {
				return "", err
			}
			return sdk.ToString(out.AllocationId), nil
		},
	})
}

func (l *look) releaseAddress(id string) func(context.Context) error {
	return func(ctx context.Context) error {
		return gone(l.ec2.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: &id}))
	}
}
