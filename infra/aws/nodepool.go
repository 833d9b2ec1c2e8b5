package aws

import (
	"cmp"
	"fmt"
	"regexp"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

const (
	defaultMachineSize = "m5.large"
	defaultDiskGiB     = 120
	minDiskGiB         = 16 // the size of the machine image
	maxDiskGiB         = 16384
)

var (
	instanceType = regexp.MustCompile(`^[a-z][a-z0-9-]{1,20}\.[a-z0-9-]{3,20}$`)
	// Graviton families have a "g" right after their generation, as in m6g and c7gn.
	graviton = regexp.MustCompile(`^(a1|[a-z]+\d+g[a-z]*(-flex)?)\.`)
)

func (platform) MachineSizes() []infra.MachineSize {
	var sizes []infra.MachineSize
	add := func(family string, gibPerCPU int, names ...string) {
		cpus := map[string]int{"large": 2, "xlarge": 4, "2xlarge": 8, "4xlarge": 16}
		for _, name := range names {
			sizes = append(sizes, infra.MachineSize{Name: family + "." + name, CPUs: cpus[name], MemoryGiB: gibPerCPU * cpus[name]})
		}
	}
	add("m5", 4, "large", "xlarge", "2xlarge", "4xlarge")
	add("m6i", 4, "large", "xlarge", "2xlarge")
	add("m6g", 4, "large", "xlarge", "2xlarge")
	add("m4", 4, "large", "xlarge") // all that some old zones have
	add("c5", 2, "2xlarge", "4xlarge")
	add("r5", 8, "xlarge", "2xlarge")
	return sizes
}

func (platform) ValidateMachines(m infra.Machines, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if m.Size != "" && !instanceType.MatchString(m.Size) {
		errs = append(errs, field.Invalid(path.Child("size"), m.Size, "must be an EC2 instance type, such as "+defaultMachineSize))
	}
	if m.DiskGiB != 0 && (m.DiskGiB < minDiskGiB || m.DiskGiB > maxDiskGiB) {
		errs = append(errs, field.Invalid(path.Child("diskGiB"), m.DiskGiB, fmt.Sprintf("must be from %d to %d", minDiskGiB, maxDiskGiB)))
	}
	return errs
}

func (platform) RenderNodePool(h *v1alpha1.HostedClusterInfrastructure, m infra.Machines, pool *hyperv1.NodePool) {
	values, size := valuesOf(h.Status.Infrastructure), cmp.Or(m.Size, defaultMachineSize)
	pool.Spec.Arch = hyperv1.ArchitectureAMD64
	if graviton.MatchString(size) {
		pool.Spec.Arch = hyperv1.ArchitectureARM64
	}
	pool.Spec.Platform.Type = hyperv1.AWSPlatform
	pool.Spec.Platform.AWS = &hyperv1.AWSNodePoolPlatform{
		InstanceType:    size,
		InstanceProfile: values.InstanceProfile,
		RootVolume:      &hyperv1.Volume{Size: int64(cmp.Or(m.DiskGiB, defaultDiskGiB)), Type: "gp3"},
	}
	for _, zone := range values.Zones {
		if zone.Zone == m.Zone || m.Zone == "" {
			pool.Spec.Platform.AWS.Subnet.ID = &zone.Subnet.ID
			break
		}
	}
}

func (platform) MachinesOf(h *v1alpha1.HostedClusterInfrastructure, pool *hyperv1.NodePool) infra.Machines {
	spec := pool.Spec.Platform.AWS
	if spec == nil {
		return infra.Machines{}
	}
	m := infra.Machines{Size: spec.InstanceType}
	if spec.RootVolume != nil {
		m.DiskGiB = int(spec.RootVolume.Size)
	}
	if h != nil {
		for _, zone := range valuesOf(h.Status.Infrastructure).Zones {
			if zone.Subnet.ID == sdk.ToString(spec.Subnet.ID) {
				m.Zone = zone.Zone
			}
		}
	}
	return m
}
