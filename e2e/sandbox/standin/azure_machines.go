package standin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

const (
	machineKind   = "Microsoft.Compute/virtualMachines"
	diskKind      = "Microsoft.Compute/disks"
	interfaceKind = "Microsoft.Network/networkInterfaces"
)

func (c *azureCluster) checkPoolShape(p *pool) error {
	platform := p.Spec.Platform.Azure
	if platform == nil {
		return errors.New("platform.azure is missing")
	}
	return errors.Join(c.checkInVNet(platform.SubnetID), checkImage(platform.Image, versionOf(p.Spec.Release.Image)))
}

func checkImage(image hyperv1.AzureVMImage, release string) error {
	if image.ImageID != nil || image.AzureMarketplace != nil && image.AzureMarketplace.Publisher != "" {
		return nil
	}
	parsed, err := version.ParseGeneric(release)
	return need(err == nil && parsed.AtLeast(version.MajorMinor(4, 20)), "release %s names no marketplace image, so the pool must", release)
}

func (c *azureCluster) checkPool(_ context.Context, p *pool) error {
	return errors.Join(c.checkSubnet(p.Spec.Platform.Azure.SubnetID), c.checkSize(p), c.checkEncryption(p))
}

func (c *azureCluster) checkSize(p *pool) error {
	platform, location := p.Spec.Platform.Azure, c.azure().Location
	sizes, err := c.subscription.List(c.subscriptionPath() + "/providers/Microsoft.Compute/skus")
	if err != nil {
		return err
	}
	i := slices.IndexFunc(sizes, func(size object) bool {
		return size.Name() == platform.VMSize && strings.EqualFold(size.Texts("locations")[0], location)
	})
	if i < 0 {
		return fmt.Errorf("%s does not offer %s", location, platform.VMSize)
	}
	zone := platform.AvailabilityZone
	arm := slices.ContainsFunc(sizes[i].Objects("capabilities"), func(capability object) bool { return capability.Text("value") == "Arm64" })
	return errors.Join(
		need(zone == "" || offeredIn(sizes[i], zone), "zone %s of %s does not offer %s", zone, location, platform.VMSize),
		need(arm == (p.Spec.Arch == hyperv1.ArchitectureARM64), "%s cannot run an %s image", platform.VMSize, p.Spec.Arch))
}

func offeredIn(size object, zone string) bool {
	listed := func(place object) bool { return slices.Contains(place.Texts("zones"), zone) }
	barred := func(restriction object) bool {
		return slices.Contains(restriction.Texts("restrictionInfo", "zones"), zone)
	}
	return slices.ContainsFunc(size.Objects("locationInfo"), listed) && !slices.ContainsFunc(size.Objects("restrictions"), barred)
}

// checkEncryption matters because the CRD turns encryption on for a pool that does not mention it.
func (c *azureCluster) checkEncryption(p *pool) error {
	if p.Spec.Platform.Azure.EncryptionAtHost != "Enabled" {
		return nil
	}
	feature, err := c.subscription.Get(c.subscriptionPath() + "/providers/Microsoft.Features/providers/Microsoft.Compute/features/EncryptionAtHost")
	return errors.Join(err, need(feature.Text("properties", "state") == "Registered", "the feature %s is not registered", azurecloud.EncryptionAtHost))
}

// launch names and tags a machine's three resources as CAPZ does.
func (c *azureCluster) launch(_ context.Context, p *pool, name string) (string, error) {
	platform, nic := p.Spec.Platform.Azure, c.inGroup(interfaceKind, name+"-nic")
	tags := object{"Name": name, "sigs.k8s.io_cluster-api-provider-azure_cluster_" + c.Spec.InfraID: "owned"}
	err := c.put(nic, object{"location": c.azure().Location, "tags": tags, "properties": object{
		"ipConfigurations": []any{object{"name": "pipConfig", "properties": object{
			"subnet": object{"id": platform.SubnetID}, "loadBalancerBackendAddressPools": []any{object{"id": c.outboundPool()}},
		}}},
	}})
	if err != nil {
		return "", err
	}
	machine := object{"location": c.azure().Location, "tags": tags, "properties": object{
		"hardwareProfile": object{"vmSize": platform.VMSize},
		"networkProfile":  object{"networkInterfaces": []any{object{"id": nic}}},
		"storageProfile": object{
			"imageReference": object{"publisher": "azureopenshift", "offer": "aro4", "sku": "rhcos", "version": "latest"},
			"osDisk":         object{"name": name + "_OSDisk", "createOption": "FromImage", "diskSizeGB": platform.OSDisk.SizeGiB},
		},
	}}
	if platform.AvailabilityZone != "" {
		machine["zones"] = []any{platform.AvailabilityZone}
	}
	return name, c.put(c.inGroup(machineKind, name), machine)
}

func (c *azureCluster) terminate(_ context.Context, name string) error {
	for _, id := range []string{c.inGroup(machineKind, name), c.inGroup(interfaceKind, name+"-nic"), c.inGroup(diskKind, name+"_OSDisk")} {
		if err := c.subscription.Delete(id); err != nil && !azurecloud.IsNotFound(err) {
			return err
		}
	}
	return nil
}
