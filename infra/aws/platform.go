package aws

import (
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// platform is what is known of AWS without a call.
type platform struct{}

func (platform) Type() v1alpha1.PlatformType { return v1alpha1.PlatformAWS }

func (platform) CredentialType() string { return "aws" }

func (platform) Regions() []string {
	return []string{
		"us-east-1", "us-east-2", "us-west-1", "us-west-2", "ca-central-1", "ca-west-1", "mx-central-1", "sa-east-1",
		"eu-central-1", "eu-central-2", "eu-north-1", "eu-south-1", "eu-south-2", "eu-west-1", "eu-west-2", "eu-west-3",
		"af-south-1", "il-central-1", "me-central-1", "me-south-1",
		"ap-east-1", "ap-northeast-1", "ap-northeast-2", "ap-northeast-3", "ap-south-1", "ap-south-2",
		"ap-southeast-1", "ap-southeast-2", "ap-southeast-3", "ap-southeast-4", "ap-southeast-5",
		"us-gov-east-1", "us-gov-west-1", "cn-north-1", "cn-northwest-1",
	}
}

func (platform) Region(h *v1alpha1.HostedClusterInfrastructure) string { return specOf(h).Region }

func (platform) InRegion(region string) v1alpha1.Platform {
	return v1alpha1.Platform{Type: v1alpha1.PlatformAWS, AWS: &v1alpha1.AWSPlatform{Region: region}}
}

func (platform) Zones(h *v1alpha1.HostedClusterInfrastructure) []string {
	return zoneNames(valuesOf(h.Status.Infrastructure).Zones)
}

func zoneNames(zones []v1alpha1.AWSZone) []string {
	return mapped(zones, func(z v1alpha1.AWSZone) string { return z.Zone })
}

func specOf(h *v1alpha1.HostedClusterInfrastructure) v1alpha1.AWSPlatform {
	if h.Spec.Platform.AWS == nil {
		return v1alpha1.AWSPlatform{}
	}
	return *h.Spec.Platform.AWS
}

func valuesOf(i *v1alpha1.Infrastructure) v1alpha1.AWSInfrastructure {
	if i == nil || i.Platform.AWS == nil {
		return v1alpha1.AWSInfrastructure{}
	}
	return *i.Platform.AWS
}

func (platform) NeedsSigningKey() bool { return false }

// CheckRelease has nothing to refuse: every release names its own AMIs.
func (platform) CheckRelease(*v1alpha1.HostedClusterInfrastructure, string) error { return nil }
