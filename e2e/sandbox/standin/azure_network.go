package standin

import (
	"errors"
	"slices"
	"strings"
)

func (c *azureCluster) checkNetwork() error {
	azure := c.azure()
	errs := []error{c.checkSubnet(azure.SubnetID)}
	for _, id := range []string{c.group(), azure.VnetID, azure.SecurityGroupID} {
		resource, err := c.get(id)
		if err == nil {
			err = need(resource.Text("location") == azure.Location, "%s is in %s, not %s", id, resource.Text("location"), azure.Location)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// checkSubnet makes sure that the cluster's nodes could run in a subnet.
func (c *azureCluster) checkSubnet(id string) error {
	subnet, err := c.get(id)
	if err != nil {
		return err
	}
	group := c.azure().SecurityGroupID
	return errors.Join(
		checkApart(append(c.innerRanges(), subnet.Text("properties", "addressPrefix"))),
		need(strings.EqualFold(subnet.Text("properties", "networkSecurityGroup", "id"), group), "subnet %s does not have the security group %s", id, group))
}

// balancer and outboundPool are named for the infra ID: no field of the cluster can say otherwise.
func (c *azureCluster) balancer() string {
	return c.inGroup("Microsoft.Network/loadBalancers", c.Spec.InfraID)
}

func (c *azureCluster) outboundPool() string {
	return c.balancer() + "/backendAddressPools/" + c.Spec.InfraID
}

func (c *azureCluster) checkOutbound() error {
	balancer, err := c.get(c.balancer())
	if err != nil {
		return err
	}
	servesPool := func(rule object) bool {
		return strings.EqualFold(rule.Text("properties", "backendAddressPool", "id"), c.outboundPool())
	}
	return need(slices.ContainsFunc(balancer.Objects("properties", "outboundRules"), servesPool),
		"nodes have no way out: no outbound rule serves %s", c.outboundPool())
}

func (c *azureCluster) checkPublicZone() error {
	zone, err := c.get(c.Spec.DNS.PublicZoneID)
	if err != nil {
		return err
	}
	return need(strings.HasSuffix("."+c.domain(), "."+zone.Name()), "public zone %s cannot hold %s", zone.Name(), c.domain())
}

func (c *azureCluster) checkPrivateZone() error {
	id, vnet := c.Spec.DNS.PrivateZoneID, c.azure().VnetID
	zone, err := c.get(id)
	if err != nil {
		return err
	}
	links, err := c.subscription.List(id + "/virtualNetworkLinks")
	toVNet := func(link object) bool {
		return strings.EqualFold(link.Text("properties", "virtualNetwork", "id"), vnet)
	}
	return errors.Join(err,
		need(zone.Name() == c.domain(), "the private zone is named %s, not %s", zone.Name(), c.domain()),
		need(slices.ContainsFunc(links, toVNet), "private zone %s is not linked to %s", zone.Name(), vnet))
}
