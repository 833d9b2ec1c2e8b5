package standin

import (
	"context"
	"errors"
	"path"
	"strings"
)

func (c *azureCluster) footprint() []func(context.Context) error {
	return []func(context.Context) error{
		c.createVolume, c.createRouterAddress, c.createRouterRule, c.openSecurityGroup,
		c.createWildcards, c.createRegistry, c.addTeamsCredential,
	}
}

func (*azureCluster) leave(context.Context) error { return nil }

// clusterTag is how OpenShift's operators spell the tag where a key may hold no slash.
func (c *azureCluster) clusterTag() string { return "kubernetes.io_cluster." + c.Spec.InfraID }

func (c *azureCluster) createVolume(context.Context) error {
	name := "pvc-" + string(c.UID)
	return c.put(c.inGroup(diskKind, name), object{
		"location": c.azure().Location, "sku": object{"name": "Premium_LRS"},
		"tags":       object{c.clusterTag(): "owned", "k8s-azure-created-by": "kubernetes-azure-dd", "kubernetes.io-created-for-pv-name": name},
		"properties": object{"diskSizeGB": 10, "creationData": object{"createOption": "Empty"}},
	})
}

func (c *azureCluster) routerAddress() string {
	return c.inGroup("Microsoft.Network/publicIPAddresses", c.Spec.InfraID+"-"+c.routerName())
}

func (c *azureCluster) createRouterAddress(context.Context) error {
	return c.put(c.routerAddress(), object{
		"location": c.azure().Location, "sku": object{"name": "Standard"},
		"tags":       object{"k8s-azure-cluster-name": c.Spec.InfraID, "k8s-azure-service": "openshift-ingress/router-default"},
		"properties": object{"publicIPAllocationMethod": "Static"},
	})
}

// createRouterRule adds to the HCI's own load balancer, as the cloud provider does for every Service.
func (c *azureCluster) createRouterRule(context.Context) error {
	balancer, err := c.get(c.balancer())
	if err != nil {
		return err
	}
	add := func(part, name string, properties object) (reference object) {
		balancer.Append(object{"name": name, "properties": properties}, "properties", part)
		return object{"id": c.balancer() + "/" + part + "/" + name}
	}
	rule := c.routerName() + "-TCP-443"
	frontend := add("frontendIPConfigurations", c.routerName(), object{"publicIPAddress": object{"id": c.routerAddress()}})
	probe := add("probes", rule, object{"protocol": "Tcp", "port": 30443})
	add("loadBalancingRules", rule, object{
		"protocol": "Tcp", "frontendPort": 443, "backendPort": 443, "enableFloatingIP": true, "disableOutboundSnat": true,
		"frontendIPConfiguration": frontend, "probe": probe, "backendAddressPool": object{"id": c.outboundPool()},
	})
	return c.put(c.balancer(), balancer)
}

func (c *azureCluster) openSecurityGroup(context.Context) error {
	group, err := c.get(c.azure().SecurityGroupID)
	if err != nil {
		return err
	}
	address, err := c.get(c.routerAddress())
	if err != nil {
		return err
	}
	return c.put(group.ID()+"/securityRules/k8s-azure-lb_allow_IPv4_"+c.unique(), object{"properties": object{
		"priority": 500 + len(group.Objects("properties", "securityRules")), "direction": "Inbound", "access": "Allow", "protocol": "Tcp",
		"sourceAddressPrefix": "Internet", "sourcePortRange": "*",
		"destinationAddressPrefix": address.Text("properties", "ipAddress"), "destinationPortRange": "443",
	}})
}

func (c *azureCluster) createWildcards(context.Context) error {
	address, err := c.get(c.routerAddress())
	if err != nil {
		return err
	}
	records := []any{object{"ipv4Address": address.Text("properties", "ipAddress")}}
	wildcardIn := func(zone string) string {
		return zone + "/A/" + strings.TrimSuffix("*.apps."+c.domain(), "."+path.Base(zone))
	}
	return errors.Join(
		c.put(wildcardIn(c.Spec.DNS.PublicZoneID), object{"properties": object{"TTL": 30, "ARecords": records}}),
		c.put(wildcardIn(c.Spec.DNS.PrivateZoneID), object{"properties": object{"ttl": 30, "aRecords": records}}))
}

// createRegistry names the account as the registry operator does: the infra ID is cut short.
func (c *azureCluster) createRegistry(context.Context) error {
	name := "imageregistry" + strings.ReplaceAll(c.Spec.InfraID, "-", "")
	account := c.inGroup("Microsoft.Storage/storageAccounts", name[:min(len(name), 19)]+c.unique()[:5])
	err := c.put(account, object{
		"location": c.azure().Location, "kind": "StorageV2", "sku": object{"name": "Standard_LRS"}, "tags": object{c.clusterTag(): "owned"},
	})
	if err != nil {
		return err
	}
	return c.put(account+"/blobServices/default/containers/image-registry-"+c.unique(), object{"properties": object{}})
}

// addTeamsCredential is how a team could keep an identity's rights after its cluster is gone.
func (c *azureCluster) addTeamsCredential(context.Context) error {
	identity, err := c.findIdentity(c.azure().AzureAuthenticationConfig.WorkloadIdentities.NodePoolManagement)
	if err != nil {
		return err
	}
	return c.put(identity.ID()+"/federatedIdentityCredentials/pipeline-of-"+c.Name, object{"properties": object{
		"issuer": "https://ci.sandbox.invalid", "subject": "pipeline:" + c.Name, "audiences": []any{"api://AzureADTokenExchange"},
	}})
}
