package standin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

type object = azurecloud.Object

// azureCluster is the platform of a cluster on Azure and, once connected, its cloud.
type azureCluster struct {
	*cluster
	emulator *azurecloud.Cloud
	hub      client.Reader
	// lenient takes a subscription without the cluster's group for another of the same made-up ID.
	lenient bool

	subscription *azurecloud.Subscription
}

func (*azureCluster) fillIn()       {}
func (*azureCluster) fillInStatus() {}

func (*azureCluster) validations() map[hyperv1.ConditionType]string {
	return map[hyperv1.ConditionType]string{hyperv1.PlatformCredentialsFound: hyperv1.InvalidAzureCredentialsReason}
}

func (c *azureCluster) azure() *hyperv1.AzurePlatformSpec { return c.Spec.Platform.Azure }

func (c *azureCluster) checkShape() error {
	azure := c.azure()
	if azure == nil || azure.AzureAuthenticationConfig.WorkloadIdentities == nil {
		return errors.New("platform.azure must name the workload identities")
	}
	return errors.Join(
		need(c.Spec.ServiceAccountSigningKey != nil, "serviceAccountSigningKey is unset, and nothing would publish the cluster's own key"),
		c.checkID(azure.VnetID, "virtualNetworks"),
		c.checkID(azure.SecurityGroupID, "networkSecurityGroups"),
		c.checkID(c.Spec.DNS.PublicZoneID, "dnsZones"),
		c.checkID(c.Spec.DNS.PrivateZoneID, "privateDnsZones"),
		c.checkInVNet(azure.SubnetID))
}

// checkID wants the ID of a network resource in the cluster's subscription.
func (c *azureCluster) checkID(id, kind string) error {
	parts := strings.Split(id, "/")
	ok := len(parts) == 9 && within(id, c.subscriptionPath()+"/resourceGroups/"+parts[4]+"/providers/Microsoft.Network/"+kind)
	return need(ok, "%q is not an ID of %s in subscription %s", id, kind, c.accountID())
}

func (c *azureCluster) checkInVNet(subnet string) error {
	return need(within(subnet, c.azure().VnetID+"/subnets"), "subnet %s is not in %s", subnet, c.azure().VnetID)
}

func (c *azureCluster) accountID() string { return strings.ToLower(c.azure().SubscriptionID) }

func (c *azureCluster) connect() cloud {
	if c.subscription = c.emulator.Subscription(c.accountID()); c.subscription == nil {
		return nil
	}
	if _, err := c.subscription.Get(c.group()); c.lenient && azurecloud.IsNotFound(err) {
		return nil
	}
	return c
}

func (c *azureCluster) check(ctx context.Context) findings {
	found := findings{}
	found.add(hyperv1.ValidOIDCConfiguration, c.checkIssuer(ctx))
	found.add(hyperv1.PlatformCredentialsFound, c.checkSignIn(), c.checkWorkloads())
	found.add(hyperv1.ValidHostedControlPlaneConfiguration, c.checkNetwork(), c.checkOutbound(), c.checkPublicZone(), c.checkPrivateZone())
	return found
}

func (c *azureCluster) checkIdentities(ctx context.Context) error {
	return errors.Join(c.checkIssuer(ctx), c.checkWorkloads())
}

func (c *azureCluster) checkSignIn() error {
	azure, actual := c.azure(), c.subscription
	return errors.Join(
		need(azure.Cloud == actual.CloudName(), "the subscription is in %s, not %s", actual.CloudName(), azure.Cloud),
		need(strings.EqualFold(azure.TenantID, actual.TenantID), "the subscription is in tenant %s, not %s", actual.TenantID, azure.TenantID))
}

func (c *azureCluster) subscriptionPath() string { return "/subscriptions/" + c.accountID() }

func (c *azureCluster) group() string { return c.subscription.GroupID(c.azure().ResourceGroupName) }

// inGroup is the ID of a resource in the cluster's own group.
func (c *azureCluster) inGroup(kind, name string) string {
	return c.group() + "/providers/" + kind + "/" + name
}

// get returns a resource unless it is missing or has failed.
func (c *azureCluster) get(id string) (object, error) {
	resource, err := c.subscription.Get(id)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	return resource, need(resource.Text("properties", "provisioningState") != "Failed", "%s has failed", id)
}

func (c *azureCluster) put(id string, body object) error {
	_, err := c.subscription.Put(id, body)
	return err
}

// within reports whether id is scope or lies under it. Azure ignores case.
func within(id, scope string) bool {
	return strings.HasPrefix(strings.ToLower(id)+"/", strings.ToLower(scope)+"/")
}
