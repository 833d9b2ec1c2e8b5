package azure

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

const (
	defaultSize    = "Standard_D4s_v5"
	defaultDiskGiB = 120
	minDiskGiB     = 16
	maxDiskGiB     = 4095 // Azure's limit for an OS disk
)

// sizeName has a size's family, then its features: "p" is an Arm processor, and "s" premium storage.
var sizeName = regexp.MustCompile(`^Standard_([A-Z]+)\d+(?:-\d+)?([a-z]*)(?:_[0-9A-Za-z]{1,12}){0,3}$`)

func featuresOf(size string) (arm, premium bool) {
	parts := sizeName.FindStringSubmatch(size)
	if parts == nil {
		return false, false
	}
	return strings.Contains(parts[2], "p"), strings.Contains(parts[2], "s") || parts[1] == "DS" || parts[1] == "GS"
}

func (platform) MachineSizes() (sizes []infra.MachineSize) {
	for _, series := range []struct {
		name      string
		gibPerCPU int
		cpus      []int
	}{
		{"D%ds_v5", 4, []int{4, 2, 8, 16}},
		{"D%das_v5", 4, []int{4, 8}},
		{"D%dps_v5", 4, []int{4, 8}},
		{"D%ds_v3", 4, []int{4, 8}},
		{"E%ds_v5", 8, []int{4, 8}},
		{"F%ds_v2", 2, []int{8, 16}},
	} {
		for _, cpus := range series.cpus {
			sizes = append(sizes, infra.MachineSize{Name: "Standard_" + fmt.Sprintf(series.name, cpus), CPUs: cpus, MemoryGiB: cpus * series.gibPerCPU})
		}
	}
	return sizes
}

func (platform) ValidateMachines(m infra.Machines, path *field.Path) (errs field.ErrorList) {
	refuse := func(name string, value any, why string) {
		errs = append(errs, field.Invalid(path.Child(name), value, why))
	}
	if !slices.Contains([]string{"", "1", "2", "3"}, m.Zone) {
		refuse("zone", m.Zone, "must be 1, 2 or 3, or be left out")
	}
	if m.Size != "" && !sizeName.MatchString(m.Size) {
		refuse("size", m.Size, "must be an Azure VM size, such as "+defaultSize)
	}
	if disk := cmp.Or(m.DiskGiB, defaultDiskGiB); disk < minDiskGiB || disk > maxDiskGiB {
		refuse("diskGiB", disk, fmt.Sprintf("must be from %d to %d", minDiskGiB, maxDiskGiB))
	}
	return errs
}

func (platform) RenderNodePool(h *v1alpha1.HostedClusterInfrastructure, m infra.Machines, pool *hyperv1.NodePool) {
	image := val(specOf(h).MarketplaceImage)
	spec := &hyperv1.AzureNodePoolPlatform{
		VMSize:           cmp.Or(m.Size, defaultSize),
		AvailabilityZone: m.Zone,
		SubnetID:         normal(valuesOf(h.Status.Infrastructure).SubnetID, typeSubnet),
		OSDisk: hyperv1.AzureNodePoolOSDisk{
			SizeGiB:                int32(cmp.Or(m.DiskGiB, defaultDiskGiB)), //nolint:gosec // ValidateMachines bounds it
			DiskStorageAccountType: hyperv1.DiskStorageAccountTypesPremiumLRS,
		},
		Image: hyperv1.AzureVMImage{Type: hyperv1.AzureMarketplace, AzureMarketplace: &hyperv1.AzureMarketplaceImage{
			Publisher: image.Publisher, Offer: image.Offer, SKU: image.SKU, Version: image.Version,
			ImageGeneration: new(cmp.Or(hyperv1.AzureVMImageGeneration(image.ImageGeneration), hyperv1.Gen2)),
		}},
	}
	pool.Spec.Platform.Type, pool.Spec.Platform.Azure, pool.Spec.Arch = hyperv1.AzurePlatform, spec, hyperv1.ArchitectureAMD64
	arm, premium := featuresOf(spec.VMSize)
	if arm {
		pool.Spec.Arch = hyperv1.ArchitectureARM64
	}
	if !premium {
		spec.OSDisk.DiskStorageAccountType = hyperv1.DiskStorageAccountTypesStandardSSDLRS
	}
}

func (platform) MachinesOf(_ *v1alpha1.HostedClusterInfrastructure, pool *hyperv1.NodePool) infra.Machines {
	spec := val(pool.Spec.Platform.Azure)
	return infra.Machines{Zone: spec.AvailabilityZone, Size: spec.VMSize, DiskGiB: int(spec.OSDisk.SizeGiB)}
}
