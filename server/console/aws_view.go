package console

import (
	"cmp"
	"strings"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/ui"
)

var awsFigures = map[string]figure{
	"Internet gateway":    {icon: "globe", place: atEdge},
	"VPC":                 {icon: "network", place: asNetwork},
	"DHCP options":        {icon: "settings"},
	"S3 endpoint":         {icon: "storage"},
	"Public route table":  {icon: "route"},
	"Public subnet":       {icon: "subnet", place: asPublicSubnet},
	"NAT gateway":         {icon: "gateway", place: inPublicSubnet},
	"Elastic IP":          {icon: "address", place: inPublicSubnet},
	"Private subnet":      {icon: "lock", place: asPrivateSubnet},
	"Private route table": {icon: "route", place: inPrivateSubnet, label: "Route table"},
	"Public zone":         {icon: "globe"},
	"Private zone":        {icon: "dns"},
	"Local zone":          {icon: "dns"},
	"Delegation":          {icon: "route"},
	"OIDC provider":       {icon: "key"},
	"Role":                {icon: "shield"},
	"Instance profile":    {icon: "machine"},
}

// awsRoleLabels names a role by what follows the infra ID in its name.
var awsRoleLabels = map[string]string{
	"openshift-ingress":               "Ingress",
	"openshift-image-registry":        "Image registry",
	"aws-ebs-csi-driver-controller":   "Storage",
	"cloud-network-config-controller": "Network",
	"cloud-controller":                "Cloud controller",
	"node-pool":                       "Node pools",
	"control-plane-operator":          "Control plane",
	"worker-role":                     "Workers",
}

func (aws) figure(infraID string, resource v1alpha1.Resource) figure {
	f := awsFigures[resource.Kind]
	if resource.Kind == "Role" {
		purpose := strings.TrimPrefix(resource.Name, infraID+"-")
		f.label = cmp.Or(awsRoleLabels[purpose], purpose)
	}
	return f
}

func (aws) facts(hci *catalog.HCI) []ui.Fact {
	spec := hci.Spec.Platform.AWS
	facts := []ui.Fact{
		fact("Tags", strings.Join(each(spec.ResourceTags, awsFormatTag), ", ")),
		identifier("Role boundary", spec.PermissionsBoundary),
	}
	if spec.RolePolicy == v1alpha1.RolesScoped {
		facts = append(facts, fact("Roles", "Scoped to the cluster's own names"))
	}
	return facts
}
