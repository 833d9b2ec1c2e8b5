package azure

import (
	"cmp"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func (platform) RenderCluster(h *v1alpha1.HostedClusterInfrastructure, cluster *hyperv1.HostedCluster) {
	values, dns := valuesOf(h.Status.Infrastructure), &cluster.Spec.DNS
	ids := values.WorkloadIdentities
	as := func(identity v1alpha1.AzureIdentity) hyperv1.WorkloadIdentity {
		return hyperv1.WorkloadIdentity{ClientID: hyperv1.AzureClientID(identity.ClientID)}
	}
	dns.PublicZoneID, dns.PrivateZoneID = normal(dns.PublicZoneID, typePublicZone), normal(dns.PrivateZoneID, typePrivateZone)
	cluster.Spec.Platform.Type = hyperv1.AzurePlatform
	cluster.Spec.Platform.Azure = &hyperv1.AzurePlatformSpec{
		Cloud:             cmp.Or(values.Cloud, cloudAt(specOf(h).Location)),
		Location:          specOf(h).Location,
		SubscriptionID:    strings.ToLower(values.SubscriptionID),
		TenantID:          values.TenantID,
		ResourceGroupName: values.ResourceGroup,
		VnetID:            normal(values.VNetID, typeVNet),
		SubnetID:          normal(values.SubnetID, typeSubnet),
		SecurityGroupID:   normal(values.SecurityGroupID, typeSecurityGroup),
		AzureAuthenticationConfig: hyperv1.AzureAuthenticationConfiguration{
			AzureAuthenticationConfigType: hyperv1.AzureAuthenticationTypeWorkloadIdentities,
			WorkloadIdentities: &hyperv1.AzureWorkloadIdentities{
				CloudProvider: as(ids.CloudProvider), Disk: as(ids.Disk), File: as(ids.File), ImageRegistry: as(ids.ImageRegistry),
				Ingress: as(ids.Ingress), Network: as(ids.Network), NodePoolManagement: as(ids.NodePoolManagement),
			},
		},
	}
}

// cloudAt names the cloud that a location is in, for an HCI with no credential to tell.
func cloudAt(location string) string {
	switch {
	case strings.HasPrefix(location, "usgov"), strings.HasPrefix(location, "usdod"):
		return governmentCloud
	case strings.HasPrefix(location, "china"):
		return chinaCloud
	}
	return publicCloud
}
